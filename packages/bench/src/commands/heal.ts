import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { LpError, readTextFile } from '@lp/core/base';
import { interruption, list, wholeNumber } from '@lp/core/frontend';
import type { Command } from 'commander';
import { casesOf } from '../heal/cases.js';
import { MUTATIONS } from '../heal/mutations.js';
import { HELD_OUT, TUNING } from '../heal/pages.js';
import { renderTallies, tally } from '../heal/table.js';
import { startTrials, type Trial } from '../heal/trial.js';
import { progress } from '../measure/report.js';

interface Flags {
  sets?: string[];
  pages?: string;
  targets?: number;
  fingerprints: boolean;
  misses?: boolean;
  json?: boolean;
}

const BUNDLED: Record<string, Record<string, string>> = { tuning: TUNING, 'held-out': HELD_OUT };
const TARGETS_ON_A_SAVED_PAGE = 5;

async function pagesIn(folder: string): Promise<Record<string, string>> {
  const names = (await readdir(folder)).filter((name) => /\.html?$/i.test(name)).sort();
  if (names.length === 0)
    throw new LpError('usage', `${folder} holds no .html files.`, { hint: 'Give a folder of saved pages.' });
  const read = async (name: string) => [name, (await readTextFile(join(folder, name), { what: 'page' })).text];
  return Object.fromEntries(await Promise.all(names.map(read)));
}

async function setsOf({ sets, pages }: Flags): Promise<[string, Record<string, string>][]> {
  const bundled = (sets ?? (pages ? [] : Object.keys(BUNDLED))).map((name): [string, Record<string, string>] => {
    if (Object.hasOwn(BUNDLED, name)) return [name, BUNDLED[name] ?? {}];
    throw new LpError('usage', `"${name}" is not a set of pages.`, { hint: 'Choose from tuning, held-out.' });
  });
  return pages ? [...bundled, [pages, await pagesIn(pages)]] : bundled;
}

async function measure(flags: Flags): Promise<void> {
  const sets = await setsOf(flags);
  const results: [string, Trial[]][] = [];
  const trials = await startTrials(flags);
  try {
    for (const [name, pages] of sets) {
      const played: Trial[] = [];
      results.push([name, played]);
      for (const [page, html] of Object.entries(pages)) {
        progress(`${name}: ${page}`);
        for (const each of casesOf(
          page,
          html,
          flags.targets ?? (name === flags.pages ? TARGETS_ON_A_SAVED_PAGE : undefined),
        )) {
          interruption.throwIfAborted();
          const trial = await trials.play(each);
          if (trial) played.push(trial);
        }
      }
    }
  } finally {
    await trials.close();
  }

  const all = results.flatMap(([, played]) => played);
  const listed = all.filter(
    ({ outcome, survives }) => outcome === 'wrong' || (flags.misses && survives && outcome === 'refused'),
  );
  const byMutation = Object.keys(MUTATIONS).map((name): [string, Trial[]] => [
    name,
    all.filter(({ mutation }) => mutation === name),
  ]);
  const lines = listed.map(
    ({ outcome, page, mutation, step, detail }) => `- ${outcome}: ${page}, ${mutation}: ${step} → ${detail}\n`,
  );
  const report = flags.json
    ? `${JSON.stringify({ total: tally(all), sets: Object.fromEntries(results.map(([name, played]) => [name, tally(played)])), listed })}\n`
    : [renderTallies('Pages', [...results, ['all', all]]), renderTallies('Change', byMutation), lines.join('')].join(
        '\n',
      );
  process.stdout.write(report);
  if (tally(all).wrong > 0) process.exitCode = 1;
}

export function define(command: Command): void {
  command
    .option('--sets <list>', 'bundled pages to use: tuning, held-out (default both)', list)
    .option('--pages <folder>', 'use saved .html pages')
    .option(
      '--targets <n>',
      `controls on each page (default all, or ${TARGETS_ON_A_SAVED_PAGE} on a saved page)`,
      wholeNumber('--targets'),
    )
    .option('--no-fingerprints', 'heal from the selector alone')
    .option('--misses', 'list each target that was still there and was not healed')
    .option('--json', 'print JSON')
    .action(measure);
}
