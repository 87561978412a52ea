import { LpError } from '@lp/core/base';
import { interruption } from '@lp/core/frontend';
import type { Command } from 'commander';
import { findCases } from '../fidelity/cases.js';
import { type Judgement, judge } from '../fidelity/judge.js';
import { formatJudgement, formatSummary } from '../fidelity/report.js';
import { progress } from '../measure/report.js';

interface Flags {
  only?: string[];
  cache?: string;
  chrome?: string;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .argument('<source...>', 'a folder of pages and apps, an HTML file, a file of URLs, or a URL')
    .option('--only <text...>', 'play only the cases whose name holds one of these')
    .option('--cache <folder>', "keep Chromium's answers here, and use them on later runs")
    .option('--chrome <path>', 'the browser to compare with')
    .option('--json', 'print one line of JSON for each case')
    .action(async (sources: string[], { only, cache, chrome, json }: Flags) => {
      const cases = (await findCases(sources)).filter(({ name }) => only?.some((text) => name.includes(text)) ?? true);
      if (cases.length === 0)
        throw new LpError('usage', `No case is named like ${only?.join(' or ')}.`, {
          hint: 'Run it without --only to see the names.',
        });
      const judgements: Judgement[] = [];
      for (const testCase of cases) {
        interruption.throwIfAborted();
        const judgement = await judge(testCase, { browser: { chrome }, cache });
        judgements.push(judgement);
        if (json) process.stdout.write(`${JSON.stringify(judgement)}\n`);
        else progress(formatJudgement(judgement));
      }
      if (!json) process.stdout.write(formatSummary(judgements));
      const outcomes = judgements.map(({ outcome }) => outcome);
      if (outcomes.includes('silent') || outcomes.every((outcome) => outcome === 'unplayable')) process.exitCode = 1;
    });
}
