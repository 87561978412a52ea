// Finds and reads the file of a cached run.
import { createHash } from 'node:crypto';
import { readdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { readTextFile } from '@lp/core/base';
import type { Clause } from '../steps/clause.js';

export const HEADER = '# lp cached run, version ';
const MAX_BYTES = 4 * 1024 * 1024;
const DIGEST_AND_EXTENSION = /[\da-f]{16}\.lp$/;
/** Words that splitting a text into clauses drops, or repeats. */
const JOINING = /^(?:and|then|first|next|now|finally|verify|assert|ensure|store|type|enter|fill|in)$/i;

export const digestOf = (value: unknown): string =>
  createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 16);

export const readCache = async (path: string): Promise<string> =>
  (await readTextFile(path, { what: 'cached run', maxBytes: MAX_BYTES })).text;

/** What is left of a text however it is split into clauses. */
export const wordsOf = (text: string): string =>
  text
    .split(/[,.;]*(?:\s+|$)/)
    .filter((word) => word && !JOINING.test(word))
    .join(' ');

/** The clauses of a cached run, as it lists them. */
const clausesIn = (file: string): string[] =>
  file
    .replace(/^# \[model step \d+\] ?([^\n]*)\n.*?^# \[end\]$/gms, '$1')
    .split('\n')
    .slice(1)
    .filter(Boolean);

/** Version 1 named a file by its clauses as the grammar of its day split them, so the file has to be known by its words. */
export async function findVersion1(
  path: string,
  clauses: readonly Clause[],
  viewport: unknown,
): Promise<string | undefined> {
  const stem = (name: string) => name.replace(DIGEST_AND_EXTENSION, '');
  const names = (await readdir(dirname(path)).catch(() => [])).filter((name) => stem(name) === stem(basename(path)));
  const wanted = wordsOf(
    clauses.map((clause) => (clause.verb === 'open' ? `GOTO ${clause.url}` : clause.text)).join(' '),
  );
  const fitting: string[] = [];
  for (const name of names) {
    const file = join(dirname(path), name);
    const text = await readCache(file);
    if (!text.startsWith(`${HEADER}1\n`) || wordsOf(clausesIn(text).join(' ')) !== wanted) continue;
    // One objective has a file for each viewport, which only the digest tells apart.
    const opens = clauses.filter(({ verb }) => verb === 'open');
    const texts = clausesIn(text).map((line) => (line.startsWith('GOTO ') ? opens.shift()?.text : line));
    if (name.endsWith(`${digestOf([texts, viewport])}.lp`)) return file;
    fitting.push(file);
  }
  return fitting[0];
}
