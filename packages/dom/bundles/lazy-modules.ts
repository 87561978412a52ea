// A `require` in the bindings delays a module until a page needs it. For each such module esbuild would still build
// an object of getters as the bundle starts, in every document. This has it build a plain one, on first use.
import { readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Plugin } from 'esbuild';

const NAMESPACE = 'lazy';

export const lazyModules: Plugin = {
  name: 'lazy-modules',
  setup(build) {
    build.onResolve({ filter: /^(\..*\.js|@lp\/.*)$/ }, async ({ kind, importer, path, resolveDir }) => {
      if (kind !== 'require-call' || importer.includes('node_modules')) return undefined;
      const found = await build.resolve(path, { kind: 'import-statement', resolveDir });
      return { namespace: NAMESPACE, path: found.path, errors: found.errors };
    });
    build.onLoad({ filter: /./, namespace: NAMESPACE }, async ({ path }) => {
      // Only a bundle tells the names behind `export *`.
      const bundle = (await readFile(path, 'utf8')).includes('export *');
      const options = {
        entryPoints: [path],
        bundle,
        format: 'esm',
        write: false,
        metafile: true,
        logLevel: 'error',
      } as const;
      const { metafile } = await build.esbuild.build(options);
      const names = Object.values(metafile.outputs).flatMap(({ exports }) => exports);
      return {
        contents: `import { ${names} } from ${JSON.stringify(path)}; module.exports = { ${names} };`,
        resolveDir: dirname(path),
      };
    });
  },
};
