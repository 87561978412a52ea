import { addCommonFlags, wholeNumber } from '@lp/core/frontend';
import type { Command } from 'commander';
import type { FetchFlags } from '../fetch/job.js';
import { addReadFlags } from '../fetch/read-flags.js';

export function define(command: Command): void {
  command
    .argument('[urls...]', 'pages to read; several imply --json')
    .option('--input <file>', 'read more URLs from a file, one a line, or from stdin with -');
  addReadFlags(command)
    .option('--screenshot <file>', 'save a PNG; with several URLs the files are numbered')
    .option('--full-page', 'make the screenshot cover the whole page')
    .option('--pdf <file>', 'save a PDF')
    .option('--concurrency <n>', 'pages to load at once (default 16)', wholeNumber('--concurrency'))
    .option('--json', 'print one line of JSON for each URL, as it finishes');
  addCommonFlags(command, { timeout: 'each page (default 30)' })
    .addHelpText(
      'after',
      `
Examples:
  lp fetch https://example.com
  lp fetch https://example.com --extract '{"title": "h1", "links": [{"selector": "a", "attr": "href"}]}'
  lp fetch --input urls.txt --main > pages.ndjson`,
    )
    .action(async (urls: string[], flags: FetchFlags) => (await import('../fetch/run.js')).runFetch(urls, flags));
}
