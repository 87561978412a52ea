import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { LpError, readTextFile } from '@lp/core/base';

/** The HTML of each page in a folder, by its file's name. */
export async function pagesIn(folder: string): Promise<Record<string, string>> {
  const names = (await readdir(folder)).filter((name) => /\.html?$/i.test(name)).sort();
  if (names.length === 0)
    throw new LpError('usage', `${folder} holds no .html files.`, { hint: 'Give a folder of saved pages.' });
  const read = async (name: string) => [name, (await readTextFile(join(folder, name), { what: 'page' })).text];
  return Object.fromEntries(await Promise.all(names.map(read)));
}

/** What a report calls the user's pages, beside the bundled ones that lp was tuned on. */
export const HELD_OUT = 'held out';
