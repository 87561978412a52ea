import { statSync } from 'node:fs';
import { extname } from 'node:path';
import type { BrowserOptions } from '@lp/core';
import { LpError } from '@lp/core/base';
import type { Crawling, CrawlPolicy, PageReading } from '@lp/core/crawler';
import { fetchOptionsOf } from '../fetch/job.js';
import { columnNames } from './csv.js';
import type { CrawlFlags, FormatName } from './flags.js';

/** The browser options that are stored and sent to workers. Credentials, paths and proxies stay where they were given. */
const SHARED_OPTIONS = [
  'engine',
  'viewport',
  'learn',
  'limits',
  'userAgent',
  'allowHosts',
  'blockUrls',
  'blockPrivateNetworks',
  'obeyRobots',
  'loadTrackers',
  'readOnly',
] as const;

export type SharedOptions = Pick<BrowserOptions, (typeof SHARED_OPTIONS)[number]>;

export const sharedOptions = (options: BrowserOptions): SharedOptions =>
  Object.fromEntries(SHARED_OPTIONS.flatMap((name) => (options[name] === undefined ? [] : [[name, options[name]]])));

/** What `--resume` remembers. It is plain JSON, with nothing for a flag that was not given. */
export interface Settings {
  format: FormatName;
  policy: CrawlPolicy;
  reading: PageReading;
  browser: SharedOptions;
  /** The list that has a CSV record for each item. */
  each?: string;
  /** The columns of a CSV file. */
  columns?: string[];
  /** The kinds of credentials that the crawl was given, and never their values. */
  credentials?: string[];
}

const usage = (message: string, hint: string) => new LpError('usage', message, { hint });

export function formatOf({ format, output }: CrawlFlags): FormatName {
  if (format || output === undefined) return format ?? 'ndjson';
  if (/[\\/]$/.test(output) || statSync(output, { throwIfNoEntry: false })?.isDirectory()) return 'markdown';
  return extname(output).toLowerCase() === '.csv' ? 'csv' : 'ndjson';
}

function checkEach(each: string, format: FormatName, { extract = {} }: PageReading): void {
  if (format !== 'csv') throw usage('--each is for CSV.', 'Add --output FILE.csv or --format csv.');
  const lists = Object.entries(extract).flatMap(([name, spec]) => (Array.isArray(spec) ? name : []));
  if (!lists.includes(each))
    throw usage(
      `--extract has no list named "${each}".`,
      lists.length > 0 ? `Its lists are ${lists.join(', ')}.` : `Give it one, as in {"${each}": ["li"]}.`,
    );
}

export async function settingsOf(
  flags: CrawlFlags,
  browser: BrowserOptions,
  { readingOf }: Crawling,
): Promise<Settings> {
  const { scope, include, exclude, maxPages, concurrency, hostConcurrency, retries, depth = flags.maxDepth } = flags;
  const format = formatOf(flags);
  const reading = readingOf({ ...(await fetchOptionsOf(flags)), links: flags.links });
  if (format === 'markdown' && flags.output === undefined)
    throw usage('A folder of Markdown needs a name.', 'Add --output FOLDER.');
  if (format === 'markdown' && (reading.dump ?? 'markdown') !== 'markdown')
    throw usage(`A folder holds Markdown, not ${reading.dump}.`, 'Leave out --dump, or give --output FILE.ndjson.');
  if (format === 'markdown' && reading.extract) reading.dump = 'markdown';
  const { each } = flags;
  if (each !== undefined && !flags.resume) checkEach(each, format, reading);
  const columns = format === 'csv' ? columnNames(reading, each) : undefined;
  const delay = flags.delay === undefined ? undefined : flags.delay * 1000;
  const policy = { scope, include, exclude, maxDepth: depth, maxPages, concurrency, hostConcurrency, retries, delay };
  return JSON.parse(JSON.stringify({ format, policy, reading, each, columns, browser: sharedOptions(browser) }));
}

/** Flags that are given again win, unless the new rows would then not fit the old ones. */
export function resumed(past: Settings, given: Settings, flags: CrawlFlags): Settings {
  const reading = { ...past.reading, ...given.reading };
  const changed = (['dump', 'extract', 'main', 'select', 'omit', 'links'] as const).find(
    (name) => JSON.stringify(reading[name]) !== JSON.stringify(past.reading[name]),
  );
  const changedOutput = (['format', 'each'] as const).find((name) => flags[name] && flags[name] !== past[name]);
  if (changed || changedOutput)
    throw usage(
      `This crawl began with another --${changed ?? changedOutput}.`,
      'Leave that flag out, or start a new crawl with another --output.',
    );
  return {
    ...past,
    reading,
    policy: { ...past.policy, ...given.policy },
    browser: { ...past.browser, ...given.browser },
  };
}
