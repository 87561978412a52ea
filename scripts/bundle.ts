// Build settings that every package shares.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { Options } from 'tsup';

type Plugin = NonNullable<Options['esbuildPlugins']>[number];

/** Node prints the whole line that an uncaught error came from. */
const LONGEST_LINE = 200;

const notices = new Map<string, string>();

function noticeOf(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  return `${name} ${version} (${license})\n\n${file ? readFileSync(join(folder, file), 'utf8').trim() : ''}`;
}

/** Development dependencies are bundled, so their licences ship in dist/LICENSES.txt. */
const licences: Plugin = {
  name: 'licences',
  setup(build) {
    build.initialOptions.metafile = true;
    build.onEnd(({ metafile }) => {
      for (const input of Object.keys(metafile?.inputs ?? {})) {
        const folder = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input)?.[0];
        if (folder && !notices.has(folder) && existsSync(folder)) notices.set(folder, noticeOf(folder));
      }
      const texts = [readFileSync('../../LICENSE', 'utf8').trim(), ...new Set([...notices.values()].sort())];
      mkdirSync('dist', { recursive: true });
      writeFileSync('dist/LICENSES.txt', `${texts.join(`\n\n${'-'.repeat(80)}\n\n`)}\n`);
    });
  },
};

/** css-tree builds its grammar from 600 KB of JSON. It also ships the result, in a sixth of that. */
const cssTree: Plugin = {
  name: 'css-tree',
  setup(build) {
    const path = join(createRequire(import.meta.url).resolve('css-tree/package.json'), '../dist/data.cjs');
    build.onResolve({ filter: /^css-tree\/definition-syntax-data$/ }, () => ({ path }));
  },
};

/** Their types go into core's declarations. A published package is read from its own, which are built by then. */
const PRIVATE_PACKAGES = ['base', 'net', 'web', 'layout', 'dom'];

/** tsup would resolve `paths` from the package. Type errors are for `npm run typecheck` to find. */
const DECLARATIONS = {
  baseUrl: '../..',
  paths: Object.fromEntries(PRIVATE_PACKAGES.map((name) => [`@lp/${name}/*`, [`./packages/${name}/src/*.ts`]])),
  noCheck: true,
};

/** The tsup config of one package, from its bundles. LP_BUILD_JS_ONLY=1 skips the slow type declarations. */
export function bundles(...list: Options[]): Options[] {
  // tsup's own `clean` would let one bundle delete the output of another.
  rmSync('dist', { recursive: true, force: true });
  return list.map((options) => ({
    format: 'esm',
    target: 'node20',
    removeNodeProtocol: false,
    silent: true,
    // Comments and indentation are a third of what Node would scan at each start. Names stay, for stack traces.
    minifyWhitespace: true,
    esbuildOptions: (settings) => Object.assign(settings, { lineLimit: LONGEST_LINE }),
    ...options,
    // tsconfig.json maps sibling packages to their source for the type checker; a build leaves the published ones as imports.
    external: [/^@lp\/(core|pandascript|mcp)\b/, ...(options.external ?? [])],
    dts: !process.env.LP_BUILD_JS_ONLY && options.dts && { ...Object(options.dts), compilerOptions: DECLARATIONS },
    esbuildPlugins: [...(options.esbuildPlugins ?? []), cssTree, licences],
  }));
}

/**
 * Bundled CommonJS libraries call `require` for Node's own modules, which an ES module lacks. It needs no path of
 * its own, and a user's CommonJS bundle would have no `import.meta` to give one.
 */
export const requireBanner = {
  js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire('/');",
};
