import { once } from 'node:events';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { LpError } from '@lp/core/base';
import type { Crawler, Step } from '@lp/core/crawler';
import { interruption } from '@lp/core/frontend';
import type { CrawlFlags } from './flags.js';
import { Journal, type Past } from './journal.js';
import type { Settings } from './settings.js';

export interface Output {
  /** The run that `--resume` goes on with. */
  past?: Past<Settings>;
  open(settings: Settings, seeds: ReturnType<Crawler['seed']>, head: string): void;
  record(step: Step, text: string): unknown;
  close(finished: boolean): void;
}

const standardOutput: Output = {
  open: (_settings, _seeds, head) => void process.stdout.write(head),
  record: (_step, text) => process.stdout.write(text) || once(process.stdout, 'drain', { signal: interruption }),
  close() {},
};

export async function openOutput({ output, resume, workdir }: CrawlFlags, { format }: Settings): Promise<Output> {
  const refuse = (message: string, hint: string) => new LpError('usage', message, { hint });
  if (output === undefined) {
    if (resume)
      throw refuse('--resume needs --output.', 'Only a crawl that writes to --output can go on where it stopped.');
    return standardOutput;
  }
  const file = format === 'markdown' ? join(output, 'index.ndjson') : output;
  if (statSync(file, { throwIfNoEntry: false })?.isFile() === false)
    throw refuse(`${file} is not a regular file.`, 'Name a file, or leave out --output to write to stdout.');
  const journal = new Journal<Settings>(file, workdir);
  try {
    if (!resume && journal.isUnfinished)
      throw refuse(
        `${output} holds a crawl that has not finished.`,
        `Add --resume to go on with it, or delete ${file} to start again.`,
      );
    if (resume && !(await journal.read()) && journal.hasRows)
      throw refuse(
        `There is no record of the crawl that wrote ${output}.`,
        'Resume from the folder where it ran, or name that folder with --workdir.',
      );
    return journal;
  } catch (error) {
    journal.close(false);
    throw error;
  }
}
