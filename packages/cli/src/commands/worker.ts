import { addCommonFlags, seconds, wholeNumber } from '@lp/core/frontend';
import type { Command } from 'commander';
import type { WorkerFlags } from '../crawl/queue/serve-crawls.js';

export function define(command: Command): void {
  command
    .requiredOption('--queue <redis-url>', 'the Redis that lp crawl --queue uses')
    .option('--concurrency <n>', 'pages at once for each crawl (default 16)', wholeNumber('--concurrency'))
    .option(
      '--lease <seconds>',
      'if this worker dies, its pages go to others after this long (default 20)',
      seconds('--lease'),
    );
  addCommonFlags(command, { timeout: "each page (default: the crawl's)" }).action(async (flags: WorkerFlags) =>
    (await import('../crawl/queue/serve-crawls.js')).serveCrawls(flags),
  );
}
