// The entries for runtimes with only web APIs, such as workerd.
import { readFile } from 'node:fs/promises';
import { isBuiltin } from 'node:module';
import { resolve } from 'node:path';
import type { Options } from 'tsup';

/** happy-dom imports Node's modules, though a document with no browser behind it uses few of them. */
const happyDomOnTheWeb: NonNullable<Options['esbuildPlugins']>[number] = {
  name: 'happy-dom-on-the-web',
  setup(build) {
    build.onResolve({ filter: /^[\w:/-]+$/ }, ({ path, importer }) => {
      const needsNode = isBuiltin(path) || path === 'ws' || path === 'buffer-image-size';
      return needsNode && importer.includes('happy-dom') ? { path: resolve('bundles/node-on-the-web.ts') } : undefined;
    });
    // This file uses Node's global without importing it.
    build.onLoad({ filter: /happy-dom.*HTMLImageElement\.js$/ }, async ({ path }) => ({
      contents: `import { Buffer } from 'buffer';\n${await readFile(path, 'utf8')}`,
    }));
  },
};

/** Building for the browser platform makes any other use of Node's modules fail here. */
export const webBundles: Options[] = [
  {
    entry: { index: 'src/web.ts', worker: 'src/worker/web.ts' },
    outDir: 'dist/web',
    platform: 'browser',
    target: 'es2022',
    minify: true,
    noExternal: [/./],
    define: {
      'process.platform': '"linux"',
      'process.arch': '"x64"',
      'globalThis.setImmediate': 'globalThis.setTimeout',
      'globalThis.clearImmediate': 'globalThis.clearTimeout',
    },
    esbuildPlugins: [happyDomOnTheWeb],
  },
];
