import { existsSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { basename, join, relative, resolve, sep } from 'node:path';
import { LpError, readTextFile } from '@lp/core/base';
import { CACHE_HEADER } from '@lp/pandascript/internal';
import type { Cell } from './result.js';

const DEFAULT_FOLDERS = [join('.browserbash', 'tests'), 'tests'];
const NAMED_AS_TEST = /_test\.(?:md|lp|js|ts)$/i;
const RUNNABLE = /\.(?:md|lp|[cm]?[jt]s)$/i;

/** A folder holds other JavaScript too. A PandaScript makes a `Page` that it never imported or declared. */
async function isScript(path: string): Promise<boolean> {
  if (!/\.(lp|js)$/i.test(path)) return false;
  const source = await readTextFile(path, { what: 'script', maxBytes: 2 ** 20 }).catch(() => undefined);
  // --cache-dir may name a folder among the tests.
  if (/\.lp$/i.test(path)) return !source?.text.startsWith(CACHE_HEADER);
  return (
    /\bnew Page\(/.test(source?.text ?? '') &&
    !/^\s*(?:import|export|class Page)\b|\brequire\(/m.test(source?.text ?? '')
  );
}

async function search(folder: string, withScripts: boolean): Promise<string[]> {
  const found: string[] = [];
  const entries = await readdir(folder, { withFileTypes: true });
  // By code unit, so that every machine makes the same shards.
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    if (entry.name.startsWith('.') || entry.name === 'node_modules') continue;
    const path = join(folder, entry.name);
    if (entry.isDirectory()) found.push(...(await search(path, withScripts)));
    else if (NAMED_AS_TEST.test(path) || (withScripts && (await isScript(path)))) found.push(path);
  }
  return found;
}

const slashed = (path: string): string => path.split(sep).join('/');

/** The tests at `paths`, in order, each once and under a name of its own. */
export async function discoverTests(paths: readonly string[]): Promise<Cell[]> {
  const named = paths.length > 0 ? paths : DEFAULT_FOLDERS.filter(existsSync).slice(0, 1);
  const roots = named.length > 0 ? named : ['.'];
  const cells = new Map<string, Cell>();
  for (const root of roots) {
    const stats = await stat(root).catch(() => undefined);
    if (!stats || (!stats.isDirectory() && !RUNNABLE.test(root)))
      throw new LpError('usage', `${root} ${stats ? 'is not a test' : 'does not exist'}.`, {
        hint: 'Give a *_test.md file, a script, or a folder of them.',
      });
    // A script that happens to lie in the project is not run unless its folder was named.
    for (const file of stats.isDirectory() ? await search(root, named.length > 0) : [root]) {
      const name = slashed(stats.isDirectory() ? relative(root, file) : basename(file));
      if (!cells.has(resolve(file))) cells.set(resolve(file), { name, file });
    }
  }
  if (cells.size === 0)
    throw new LpError('usage', `There are no tests in ${roots.join(', ')}.`, {
      hint: 'A test is a *_test.md file or a .lp or .js script. Folders that start with a dot are not searched.',
    });
  const all = [...cells.values()];
  const isUnique = new Set(all.map(({ name }) => name)).size === all.length;
  return isUnique ? all : all.map(({ file }) => ({ name: slashed(relative('.', file)), file }));
}
