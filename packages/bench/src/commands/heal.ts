import { interruption, wholeNumber } from '@lp/core/frontend';
import type { Command } from 'commander';
import { casesOf } from '../heal/cases.js';
import { MUTATIONS } from '../heal/mutations.js';
import { TUNED } from '../heal/pages.js';
import { renderTallies, tally } from '../heal/table.js';
import { startTrials, type Trial } from '../heal/trial.js';
import { progress } from '../measure/report.js';
import { HELD_OUT, pagesIn } from '../measure/saved-pages.js';

interface Flags {
  pages?: string;
  targets?: number;
  fingerprints: boolean;
  misses?: boolean;
  json?: boolean;
}

const TARGETS_ON_A_SAVED_PAGE = 5;

async function setsOf({ pages }: Flags): Promise<[string, Record<string, string>][]> {
  return pages ? [[HELD_OUT, await pagesIn(pages)]] : [['tuned', TUNED]];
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
          flags.targets ?? (name === HELD_OUT ? TARGETS_ON_A_SAVED_PAGE : undefined),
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
    : [renderTallies('Pages', results), renderTallies('Change', byMutation), lines.join('')].join('\n');
  process.stdout.write(report);
  if (tally(all).wrong > 0) process.exitCode = 1;
}

export function define(command: Command): void {
  command
    .option('--pages <folder>', 'use saved .html pages, which healing was not tuned on, in place of the bundled ones')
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
