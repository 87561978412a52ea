import { addCommonFlags, list, wholeNumber } from '@lp/core/frontend';
import type { Command } from 'commander';
import { type CrawlFlags, delayInSeconds, FORMATS, SCOPE_NAMES } from '../crawl/flags.js';
import { addReadFlags } from '../fetch/read-flags.js';

const repeated = (text: string, earlier: string[] = []) => [...earlier, text];

export function define(command: Command): void {
  const choice = (flags: string, description: string, choices: readonly string[]) =>
    command.createOption(flags, description).choices(choices);
  command
    .argument('[urls...]', 'pages to start from')
    .optionsGroup('Which pages:')
    .option('--input <file>', 'read more seeds from a file, or from stdin with -')
    .option('--sitemap <url>', "add a sitemap's pages; a site's root finds its own; repeats", repeated)
    .addOption(choice('--scope <name>', 'how far links are followed from a seed (default host)', SCOPE_NAMES))
    .option('--include <patterns>', 'follow only URLs that match; * matches anything', list)
    .option('--exclude <patterns>', 'never follow URLs that match', list)
    .option('--depth <n>', 'links to follow in a row; 0 reads only the seeds', wholeNumber('--depth', 0))
    .addOption(command.createOption('--max-depth <n>').argParser(wholeNumber('--max-depth', 0)).hideHelp())
    .option('--max-pages <n>', 'stop after this many rows', wholeNumber('--max-pages'))
    .option('--obey-robots', 'obey robots.txt (the default)')
    .option('--no-obey-robots', 'ignore robots.txt')
    .optionsGroup('How fast:')
    .option('--concurrency <n>', 'pages at once (default 16, or 256 with --queue)', wholeNumber('--concurrency'))
    .option('--host-concurrency <n>', 'pages at once on one host (default 6)', wholeNumber('--host-concurrency'))
    .option('--delay <seconds>', 'rest between the pages of one host', delayInSeconds)
    .option('--retries <n>', 'further tries after a passing fault (default 2)', wholeNumber('--retries', 0))
    .option('--queue <redis-url>', 'share the pages with every lp worker on this Redis')
    .option('--no-work', 'with --queue, leave all pages to the workers')
    .optionsGroup('Output:')
    .option('-o, --output <path>', 'a file, or a folder for Markdown (default: stdout)')
    .addOption(choice('--format <name>', 'the default follows the output: .csv, a folder, or else ndjson', FORMATS))
    .option('--each <list>', 'in CSV, write a record for each item of this list of --extract')
    .option('--resume', 'go on with the crawl that was writing --output')
    .option('--links', "add each page's links to its row");
  addReadFlags(command);
  addCommonFlags(command, { timeout: 'each page (default 30)' })
    .addHelpText(
      'after',
      `
Examples:
  lp crawl https://example.com --max-pages 100 > pages.ndjson
  lp crawl https://example.com/docs/ --scope path --main --output docs/
  lp crawl --sitemap https://example.com --depth 0 --extract '{"title": "h1"}' --output titles.csv`,
    )
    .action(async (urls: string[], flags: CrawlFlags) => (await import('../crawl/run.js')).runCrawl(urls, flags));
}
