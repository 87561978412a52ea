import { createHash } from 'node:crypto';
import { open } from 'node:fs/promises';
import type { Answer } from './job.js';

/** For each URL, a digest of each field, so that thousands of large answers fit in memory. */
export type Digests = Map<string, Record<string, string>>;

const tidy = (_key: string, value: unknown) => (typeof value === 'string' ? value.replace(/\s+/g, ' ').trim() : value);

/** Runs of white space count as one space. Every other character must match. */
export const digestOf = (answer: Answer): Record<string, string> =>
  Object.fromEntries(
    Object.entries(answer).map(([name, value]) => [
      name,
      createHash('sha1').update(JSON.stringify(value, tidy)).digest('base64'),
    ]),
  );

/** Reads a contender's output. `engines` counts the rows by the engine that they name. */
export async function readAnswers(path: string): Promise<{ digests: Digests; engines: Record<string, number> }> {
  const digests: Digests = new Map();
  const engines: Record<string, number> = {};
  for await (const line of (await open(path)).readLines()) {
    if (!line.startsWith('{') || !line.endsWith('}')) continue;
    const { input, data, engine } = JSON.parse(line);
    if (data) digests.set(input, digestOf(data));
    if (engine) engines[engine] = (engines[engine] ?? 0) + 1;
  }
  return { digests, engines };
}

/** Says what is wrong with each URL whose answer is missing or differs. */
export function differences(urls: readonly string[], right: Digests, given: Digests): string[] {
  return urls.flatMap((url) => {
    const answer = given.get(url);
    const expected = right.get(url);
    if (!answer || !expected) return `${url}: no answer${answer ? ' to compare with' : ''}`;
    const fields = Object.keys(expected).filter((name) => answer[name] !== expected[name]);
    return fields.length ? `${url}: ${fields.join(', ')}` : [];
  });
}
