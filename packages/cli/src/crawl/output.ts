import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { LpError, stateDir } from '@lp/core/base';
import type { Counts, Crawler, Crawling, Past, Step } from '@lp/core/crawler';
import { interruption, type Logger } from '@lp/core/frontend';
import type { CrawlFlags } from './flags.js';
import type { Settings } from './settings.js';

export interface Output {
  /** The run that `--resume` goes on with. */
  past?: Past<Settings>;
  open(settings: Settings, seeds: ReturnType<Crawler['seed']>, head: string): void;
  record(step: Step, text: string): unknown;
  /** The task with this key is about to send a write. */
  recordWriter(key: string): void;
  /** `counts` are given when the crawl has finished. */
  close(counts?: Counts): void;
}

const standardOutput: Output = {
  open: (_settings, _seeds, head) => void process.stdout.write(head),
  record: (_step, text) => process.stdout.write(text) || once(process.stdout, 'drain', { signal: interruption }),
  recordWriter() {},
  close() {},
};

/** A crawl that would replace an earlier output writes beside it, until it has finished. */
const DRAFT_SUFFIX = '.partial';

export async function openOutput(
  { output, resume, workdir }: CrawlFlags,
  { format }: Settings,
  { Journal }: Crawling,
  log: Logger,
): Promise<Output> {
  const refuse = (message: string, hint: string) => new LpError('usage', message, { hint });
  if (output === undefined) {
    if (resume)
      throw refuse('--resume needs --output.', 'Only a crawl that writes to --output can go on where it stopped.');
    return standardOutput;
  }
  const file = format === 'markdown' ? join(output, 'index.ndjson') : output;
  if (statSync(file, { throwIfNoEntry: false })?.isFile() === false)
    throw refuse(`${file} is not a regular file.`, 'Name a file, or leave out --output to write to stdout.');
  const journalOf = (path: string) => {
    const name = createHash('sha256').update(resolve(path)).digest('hex').slice(0, 16);
    return new Journal<Settings>(join(stateDir(workdir, 'crawl'), name), path);
  };
  const named = journalOf(file);
  let journal = named;
  try {
    const draft = `${file}${DRAFT_SUFFIX}`;
    const replaces = resume ? existsSync(draft) : named.hasRows && !named.isUnfinished;
    if (replaces) journal = journalOf(draft);
    if (!resume && journal.isUnfinished)
      throw refuse(
        `${output} holds a crawl that has not finished.`,
        `Add --resume to go on with it, or delete ${replaces ? draft : file} to start again.`,
      );
    if (resume && !(await journal.read()) && journal.hasRows)
      throw refuse(
        `There is no record of the crawl that wrote ${output}.`,
        'Resume from the folder where it ran, or name that folder with --workdir.',
      );
  } catch (error) {
    for (const each of new Set([journal, named])) each.close(false);
    throw error;
  }
  return {
    past: journal.past,
    open: (settings, seeds, head) => journal.open(settings, seeds, head),
    record: (step, text) => journal.record(step, text),
    recordWriter: (key) => journal.recordWriter(key),
    close(counts) {
      journal.close(counts !== undefined);
      if (journal === named) return;
      if (counts && (counts.rows ?? 0) > (counts.failed ?? 0)) journal.replace(named);
      else if (counts) {
        journal.discard();
        log.warn(`No page could be read, so ${file} is left as it was.`);
      }
      named.close(false);
    },
  };
}
