import { interruption, wholeNumber } from '@lp/core/frontend';
import type { Command } from 'commander';
import { markdownTable, progress } from '../measure/report.js';
import { HELD_OUT, pagesIn } from '../measure/saved-pages.js';
import { BUNDLED } from '../passes/bundled.js';
import type { Claim } from '../passes/claim.js';
import { claimsOf } from '../passes/derived.js';
import { startTrials, type Trial } from '../passes/trial.js';

interface Flags {
  pages?: string;
  each: number;
  misses?: boolean;
  json?: boolean;
}

async function* claimsFor({ pages, each }: Flags): AsyncGenerator<Claim> {
  if (!pages) return yield* BUNDLED;
  for (const [page, html] of Object.entries(await pagesIn(pages))) {
    progress(page);
    yield* claimsOf(page, html, each);
  }
}

async function measure(flags: Flags): Promise<void> {
  const played: Trial[] = [];
  // A saved page has lost the scripts that it loads, so it is read as it stands.
  const trials = await startTrials(flags.pages ? 'static' : 'auto');
  try {
    for await (const claim of claimsFor(flags)) {
      interruption.throwIfAborted();
      played.push(await trials.play(claim));
    }
  } finally {
    await trials.close();
  }

  const total = {
    set: flags.pages ? HELD_OUT : 'tuned',
    objectives: played.length,
    passed: played.filter(({ miss }) => !miss).length,
    changedPages: played.reduce((sum, { tried }) => sum + tried, 0),
    wrong: played.flatMap(({ wrong }) => wrong).length,
  };
  const listed = played.filter(({ miss, wrong }) => wrong.length > 0 || (flags.misses && miss));
  const lines = listed.map(
    ({ page, objective, miss, wrong }) =>
      `- ${miss ? 'missed' : 'wrong'}: ${page}: ${objective} → ${miss ?? wrong.join('; ')}\n`,
  );
  const table = markdownTable(
    ['Pages', 'Objectives', 'Passed', 'Changed pages', 'Wrong passes'],
    [Object.values(total)],
  );
  process.stdout.write(flags.json ? `${JSON.stringify({ total, listed })}\n` : [table, lines.join('')].join('\n'));
  if (total.wrong > 0) process.exitCode = 1;
}

export function define(command: Command): void {
  command
    .option('--pages <folder>', 'make objectives from saved .html pages, in place of the bundled ones')
    .option('--each <n>', 'objectives of each kind on a saved page', wholeNumber('--each'), 2)
    .option('--misses', 'list each objective that did not pass on its own page')
    .option('--json', 'print JSON')
    .action(measure);
}
