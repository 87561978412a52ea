import { LpError } from '@lp/core/base';
import { addCommonFlags, list, wholeNumber } from '@lp/core/frontend';
import type { Command } from 'commander';
import { addRunFlags, type RunFlags } from '../verify/flags.js';

export interface SuiteFlags extends RunFlags {
  agent?: boolean;
  selfHeal?: boolean;
  concurrency?: number;
  retries: number;
  maxFailures?: number;
  stagger?: number;
  shard?: { index: number; count: number };
  matrixViewport?: string[];
  budgetTokens?: number;
  budgetUsd?: number;
  /** In megabytes, like `memoryCap`. */
  memoryBudget?: number;
  memoryCap?: number;
  junit?: string;
  html?: string;
  events?: string;
  resultsDir?: string;
  notify?: string;
}

const refuse = (flag: string, text: string, wanted: string) =>
  new LpError('usage', `${flag} cannot be "${text}".`, { hint: `Give ${wanted}.` });

function shard(text: string): SuiteFlags['shard'] {
  const [index = 0, count = 0] = /^\d+\/\d+$/.test(text) ? text.split('/').map(Number) : [];
  if (index < 1 || index > count) throw refuse('--shard', text, 'a part and the number of parts, such as 2/4');
  return { index, count };
}

function viewports(text: string, earlier?: string[]): string[] {
  const sizes = list(text.toLowerCase(), earlier);
  if (sizes.length > 0 && sizes.every((size) => /^[1-9]\d{1,3}x[1-9]\d{1,3}$/.test(size))) return [...new Set(sizes)];
  throw refuse('--matrix-viewport', text, 'sizes such as 1280x720,390x844');
}

function dollars(text: string): number {
  if (Number(text) > 0) return Number(text);
  throw refuse('--budget-usd', text, 'an amount above zero, such as 2.50');
}

function webhook(text: string): string {
  if (/^https?:\/\//.test(text) && URL.canParse(text)) return text;
  // A webhook's address is its credential, so it is not repeated.
  throw new LpError('usage', '--notify is not a URL.', { hint: 'Give an http or https address.' });
}

export function addSuiteFlags(command: Command): Command {
  command
    .argument('[paths...]', '*_test.md files, scripts, and folders of them (default: tests)')
    .option('--agent', 'print the events as NDJSON')
    .option('-c, --concurrency <n>', 'tests at once (default: one for each processor, up to 8)', (text) =>
      text === 'auto' ? 0 : wholeNumber('--concurrency', 0)(text),
    )
    .option('--retries <n>', 'further tries after an infrastructure error', wholeNumber('--retries', 0), 1)
    .option(
      '--max-failures <n>',
      'start no more tests after this many have not passed',
      wholeNumber('--max-failures', 0),
    )
    .option('--stagger <ms>', 'time between the starts of tests', wholeNumber('--stagger', 0))
    .option('--shard <i/n>', 'run one of n equal parts', shard)
    .option('--matrix-viewport <sizes>', 'run each test at each size, such as 1280x720,390x844', viewports)
    .option('--budget-tokens <n>', 'start no more tests after this many model tokens', wholeNumber('--budget-tokens'))
    .option('--budget-usd <amount>', 'the same in US dollars; needs --price', dollars)
    .option(
      '--memory-budget <MB>',
      'lower the concurrency to leave this much for each test',
      wholeNumber('--memory-budget'),
    )
    .option('--memory-cap <MB>', 'the most memory for one page on the dom engine', wholeNumber('--memory-cap', 0))
    .option('--self-heal', 'find elements again when the selectors of a .lp script drift')
    .option('--results-dir <folder>', 'where Result.md and report.html go (default lp-results)')
    .option('--junit <file>', 'write JUnit XML')
    .option('--html <file>', 'write the HTML report here')
    .option('--events <file>', 'write the events as NDJSON')
    .option('--notify <url>', 'POST the totals to this webhook', webhook)
    // lp keeps no history of runs, so there is none to turn off.
    .addOption(command.createOption('--no-memory').hideHelp());
  return addCommonFlags(addRunFlags(command), { timeout: 'each test' });
}
