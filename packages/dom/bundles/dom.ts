// The `dom` engine's two side bundles. Both are plain scripts, which lp hands to a page process over its pipe.
import { writeFileSync } from 'node:fs';
import { join, parse, resolve } from 'node:path';
import type { Options } from 'tsup';
import { compiledFileOf, packProgram } from '../src/programs.js';
import { KEPT_GLOBALS } from '../src/realm/originals.js';
import { compiledCodeOf } from './compiled-code.js';
import { lazyModules } from './lazy-modules.js';

/** Pages replace these (zone.js, polyfills) or declare a `Map` of their own. The bundle keeps the originals. */
const BUILT_INS = `Array, ArrayBuffer, Boolean, Date, Error, JSON, Map, Math, Number, Object, Promise, Proxy, RangeError, Reflect,
  RegExp, Set, String, Symbol, SyntaxError, TypeError, Uint8Array, WeakMap, WeakRef, WeakSet`;

const script = { format: 'cjs', splitting: false, outExtension: () => ({ js: '.js' }) } as const;

/**
 * Each ships as a module that exports its text, so that a user's bundler takes it along with the rest of lp. It also
 * ships compiled, which spares each page process a third of a second.
 */
const asText: NonNullable<Options['plugins']>[number] = {
  name: 'as-text',
  renderChunk(code, { path }) {
    const { dir, name } = parse(path);
    writeFileSync(join(dir, compiledFileOf(name)), packProgram(code, compiledCodeOf(code)));
    return { code: `export default ${JSON.stringify(code)};` };
  },
};

/** fake-indexeddb would take its tasks from globals that a page can replace. */
const indexedDbTasks: NonNullable<Options['esbuildPlugins']>[number] = {
  name: 'indexed-db-tasks',
  setup: (build) =>
    build.onResolve({ filter: /\/scheduling\.js$/ }, ({ importer }) =>
      importer.includes('fake-indexeddb') ? { path: resolve('../dom/src/realm/apis/indexed-db-tasks.ts') } : undefined,
    ),
};

export const domBundles: Options[] = [
  {
    ...script,
    entry: { 'dom-process': '../dom/src/child/main.ts' },
    minifyWhitespace: true,
    banner: { js: '(function (require, compileNextProgram) {"use strict";' },
    footer: { js: '})' },
    plugins: [asText],
  },
  {
    ...script,
    // It is evaluated for each document, and what a `require` in it names is evaluated only when that runs.
    entry: { 'dom-realm': '../dom/src/realm/index.ts' },
    format: 'iife',
    platform: 'browser',
    target: 'es2022',
    minifyWhitespace: true,
    minifySyntax: true,
    minifyIdentifiers: true,
    banner: { js: `{const {${BUILT_INS}} = globalThis; (() => {` },
    footer: { js: '})()}' },
    inject: ['../dom/src/realm/originals.ts'],
    define: {
      ...Object.fromEntries(KEPT_GLOBALS.map((name) => [name, `originals.${name}`])),
      'Date.now': 'originals.now',
    },
    plugins: [asText],
    esbuildPlugins: [indexedDbTasks, lazyModules],
  },
];
