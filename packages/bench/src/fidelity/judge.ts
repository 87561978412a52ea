import { createHash } from 'node:crypto';
import { mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { BrowserOptions, EngineName } from '@lp/core';
import { writeAtomic } from '@lp/core/base';
import { serveFolder } from '../sites/folder.js';
import type { Case } from './cases.js';
import { type Difference, differences, isNoise } from './compare.js';
import { type Playback, play } from './play.js';

/**
 * `varies`: it differs only where Chromium differs from itself. `warned`: it differs, and lp warned or failed.
 * `unplayable`: Chromium could not finish the case, so it says nothing about lp.
 */
export type Outcome = 'equal' | 'varies' | 'warned' | 'silent' | 'unplayable';

export interface Judgement {
  name: string;
  kind: Case['kind'];
  outcome: Outcome;
  /** The engine that `auto` ended on. */
  engine: EngineName;
  /** Why it moved to Chromium. */
  reasons: string[];
  /** Whether the answer is another with scripts off. */
  scriptsMatter: boolean;
  warnings: string[];
  difference?: Difference;
}

export interface JudgeOptions {
  browser?: BrowserOptions;
  /** A folder that keeps Chromium's answers between runs. */
  cache?: string;
}

const CACHE_VERSION = 1;

/** An entry that is unreadable, or of another version, is played again. */
async function cached(folder: string | undefined, key: unknown, compute: () => Promise<Playback>): Promise<Playback> {
  if (!folder) return compute();
  const path = join(folder, `${createHash('sha256').update(JSON.stringify(key)).digest('hex').slice(0, 24)}.json`);
  const entry = await readFile(path, 'utf8')
    .then(JSON.parse)
    .catch(() => undefined);
  if (entry?.version === CACHE_VERSION) return entry.playback;
  const playback = await compute();
  await mkdir(folder, { recursive: true });
  await writeAtomic(path, JSON.stringify({ version: CACHE_VERSION, playback }));
  return playback;
}

/** Plays a case in Chromium and in `auto`, and with scripts off to learn whether they matter. */
export async function judge(testCase: Case, { browser, cache }: JudgeOptions = {}): Promise<Judgement> {
  const site = testCase.root ? await serveFolder(testCase.root, testCase.kind === 'app') : undefined;
  const run = (engine: EngineName | 'auto') => play(testCase, site?.origin ?? '', { ...browser, engine });
  const oracle = (attempt: number) => cached(cache, [testCase, attempt], () => run('browser'));
  try {
    const { name, kind } = testCase;
    const expected = await oracle(1);
    if (expected.failure)
      return {
        name,
        kind,
        outcome: 'unplayable',
        engine: 'browser',
        reasons: [],
        scriptsMatter: false,
        warnings: [expected.failure],
      };

    const actual = await run('auto');
    const found = differences(expected, actual);
    const noise = found.length > 0 ? differences(expected, await oracle(2)) : [];
    const difference = found.find((one) => !isNoise(one, noise));
    // A warning that Chromium's run gives too says nothing about this difference.
    const warnings = actual.warnings.filter((text) => !expected.warnings.includes(text)).concat(actual.failure ?? []);
    const scriptsMatter = actual.engine !== 'static' && differences(expected, await run('static')).length > 0;

    let outcome: Outcome = found.length > 0 ? 'varies' : 'equal';
    if (difference) outcome = warnings.length > 0 ? 'warned' : 'silent';
    return { name, kind, outcome, engine: actual.engine, reasons: actual.reasons, scriptsMatter, warnings, difference };
  } finally {
    site?.close();
  }
}
