import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { DEFAULT_LIMITS, LpError, readTextFile, writeAtomic } from '@lp/core/base';
import { parseUrlList } from '@lp/core/crawler';
import { findChrome, interruption, list, wholeNumber } from '@lp/core/frontend';
import { parseUserUrl } from '@lp/core/net';
import { parseSchema } from '@lp/core/readers';
import type { Command } from 'commander';
import { describeMachine } from '../measure/report.js';
import { listArticles } from '../sites/articles.js';
import { startSites } from '../sites/server.js';
import { renderChart } from '../throughput/chart.js';
import { CONTENDERS, type ContenderName, type Setup } from '../throughput/contenders.js';
import {
  type Course,
  hostsOf,
  installedManuals,
  listCourse,
  MANUAL_PACKAGES,
  ownCourse,
  pagesIn,
  protocolOf,
  type Reading,
  siteCourse,
} from '../throughput/courses.js';
import { isSound, race } from '../throughput/race.js';
import { type Report, renderTable } from '../throughput/table.js';
import { WORKLOADS, type WorkloadName } from '../throughput/workloads.js';

interface Flags extends Omit<Setup, 'lpFlags'> {
  workloads?: (WorkloadName | 'site')[];
  site?: string[];
  input?: string;
  extract?: string;
  waitSelector?: string;
  contenders?: ContenderName[];
  runs: number;
  count?: number;
  memory: boolean;
  json?: boolean;
  out?: string;
  chart?: string;
}

const namesOf = <Name extends string>(table: Record<Name, unknown>) => Object.keys(table) as Name[];

const ALL_WORKLOADS = { site: true, ...WORKLOADS };

const someOf =
  (table: Record<string, unknown>, what: string) =>
  (text: string, earlier?: string[]): string[] => {
    const names = [...new Set(list(text, earlier))];
    const unknown = names.find((name) => !Object.hasOwn(table, name));
    if (names.length && unknown === undefined) return names;
    throw new LpError('usage', `"${unknown ?? text}" is not a ${what}.`, {
      hint: `Choose from ${namesOf(table).join(', ')}.`,
    });
  };

/** Those that were asked for, which must be able to run, or else all that can. */
function pickContenders(asked: ContenderName[] | undefined, setup: Setup, skipped: string[]): ContenderName[] {
  return (asked ?? namesOf(CONTENDERS)).filter((name) => {
    const lack = CONTENDERS[name].lacks(setup);
    if (lack && asked)
      throw new LpError('usage', `${name} cannot run: ${lack}.`, {
        hint: 'See --peers, --chrome and --cdp-endpoint in lp-bench --help.',
      });
    if (lack && name !== 'cdp') skipped.push(`${CONTENDERS[name].title}, as ${lack}`);
    return !lack;
  });
}

async function readingOf({ extract, waitSelector, count }: Flags): Promise<Reading> {
  const text = extract?.startsWith('@')
    ? (await readTextFile(extract.slice(1), { what: 'schema file' })).text
    : extract;
  if (text && /"number"\s*:\s*true/.test(text))
    throw new LpError('usage', 'Only lp can read a schema with "number".', {
      hint: 'Race on the same fields as text.',
    });
  return { schema: text === undefined ? undefined : parseSchema(text, DEFAULT_LIMITS), ready: waitSelector, count };
}

async function readUrls(path: string): Promise<string[]> {
  const urls = (await parseUrlList((await readTextFile(path, { what: 'URL list' })).text)).map(parseUserUrl);
  if (urls.length > 0) return urls;
  throw new LpError('usage', `${path} holds no URL.`, { hint: 'Write one URL on each line.' });
}

async function* farCourse(name: WorkloadName, count: number | undefined, skipped: string[]): AsyncGenerator<Course> {
  const { origins, close } = await startSites('far-site', [protocolOf(name) ?? '']);
  try {
    if (origins.length > 0) yield ownCourse(name, origins, count);
    else skipped.push(`${name}, as openssl is not installed`);
  } finally {
    close();
  }
}

/** Serves each course while it is raced. The user's own pages take the place of the default workloads. */
async function* coursesOf(flags: Flags, { pages }: Setup, skipped: string[]): AsyncGenerator<Course> {
  const { site, input, workloads = site || input ? [] : namesOf(ALL_WORKLOADS) } = flags;
  const reading = await readingOf(flags);
  const folders = site ?? (workloads.includes('site') ? installedManuals() : []);
  // Bad input shows now, and not minutes into the run.
  folders.forEach(pagesIn);
  if (pages) listArticles(pages);
  if (input) yield listCourse(basename(input), await readUrls(input), reading);
  if (folders.length === 0 && workloads.includes('site'))
    skipped.push(`site, as no --site was given and neither of Debian's ${MANUAL_PACKAGES.join(' and ')} is installed`);
  for (const folder of folders) {
    const { origin, close } = await startSites('folder-site', [folder]);
    try {
      yield siteCourse(folder, origin, reading);
    } finally {
      close();
    }
  }
  const own = workloads.filter((name) => name !== 'site');
  if (own.length === 0) return;
  const hosts = String(Math.max(...own.map(hostsOf)));
  const { origins, close } = await startSites('throughput-sites', pages ? [hosts, pages] : [hosts]);
  try {
    for (const name of own) {
      if (protocolOf(name)) yield* farCourse(name, reading.count, skipped);
      else if (origins.length < hostsOf(name)) skipped.push(`${name}, as this system has too few loopback addresses`);
      else yield ownCourse(name, origins, reading.count);
    }
  } finally {
    close();
  }
}

async function measure(lpFlags: string[], flags: Flags): Promise<Report> {
  const { runs, memory } = flags;
  const pages = flags.pages && resolve(flags.pages);
  const setup = { ...flags, pages, lpFlags, chrome: findChrome(flags) };
  const staticPages = pages ? 'folder' : 'generated';
  const report: Report = { version: 1, machine: describeMachine(), runs, staticPages, races: [], skipped: [] };
  const contenders = pickContenders(flags.contenders, setup, report.skipped);
  const folder = mkdtempSync(join(tmpdir(), 'lp-bench-'));
  try {
    for await (const course of coursesOf(flags, setup, report.skipped))
      report.races.push(await race(course, { contenders, setup, runs, memory, folder, signal: interruption }));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
  return report;
}

export function define(command: Command): void {
  command
    .argument('[lp-flags...]', 'after --, more flags for lp fetch')
    .option('--site <folder>', 'race on this folder, served whole; repeats', (folder, earlier: string[] = []) => [
      ...earlier,
      resolve(folder),
    ])
    .option('--input <file>', 'race on the URLs in this file')
    .option('--extract <schema>', 'what to read from a site or a list, as JSON or @FILE')
    .option('--wait-selector <selector>', 'what shows that a page of a site or a list is ready')
    .option('--workloads <list>', `some of ${namesOf(ALL_WORKLOADS).join(', ')}`, someOf(ALL_WORKLOADS, 'workload'))
    .option('--contenders <list>', `some of ${namesOf(CONTENDERS).join(', ')}`, someOf(CONTENDERS, 'contender'))
    .option('--pages <folder>', 'saved HTML pages for the static workloads (default: generated ones)')
    .option('--runs <n>', 'timed runs of each contender', wholeNumber('--runs'), 3)
    .option('--count <n>', 'pages in each workload', wholeNumber('--count'))
    .option('--no-memory', 'leave out the first run, which warms caches and measures memory')
    .option('--chrome <path>', 'the Chromium of the baseline (default: the one that lp finds)')
    .option('--cdp-endpoint <url>', 'add the browser at this endpoint as a contender')
    .option('--peers <folder>', 'where jsdom, @crawlee/playwright and playwright are installed')
    .option('--json', 'print JSON in place of Markdown')
    .option('--out <file>', 'also write the JSON to a file')
    .option('--chart <file>', 'write an SVG chart')
    .action(async (lpFlags: string[], flags: Flags) => {
      const report = await measure(lpFlags, flags);
      const json = `${JSON.stringify(report, null, 2)}\n`;
      process.stdout.write(flags.json ? json : renderTable(report));
      if (flags.out) await writeAtomic(flags.out, json);
      if (flags.chart) await writeAtomic(flags.chart, renderChart(report));
      if (!report.races.every(({ results }) => results.every(isSound))) process.exitCode = 1;
    });
}
