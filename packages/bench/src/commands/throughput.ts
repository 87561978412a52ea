import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { LpError, writeAtomic } from '@lp/core/base';
import { findChrome, interruption, list, wholeNumber } from '@lp/core/frontend';
import type { Command } from 'commander';
import { describeMachine } from '../measure/report.js';
import { listArticles } from '../sites/articles.js';
import { startSites } from '../sites/server.js';
import { renderChart } from '../throughput/chart.js';
import { CONTENDERS, type ContenderName, type Setup } from '../throughput/contenders.js';
import { isSound, race } from '../throughput/race.js';
import { type Report, renderTable } from '../throughput/table.js';
import { WORKLOADS, type Workload, type WorkloadName } from '../throughput/workloads.js';

interface Flags extends Omit<Setup, 'lpFlags'> {
  workloads?: WorkloadName[];
  contenders?: ContenderName[];
  runs: number;
  count?: number;
  memory: boolean;
  json?: boolean;
  out?: string;
  chart?: string;
}

const namesOf = <Name extends string>(table: Record<Name, unknown>) => Object.keys(table) as Name[];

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

async function measure(lpFlags: string[], flags: Flags): Promise<Report> {
  const { runs, count, memory, workloads = namesOf(WORKLOADS) } = flags;
  const pages = flags.pages && resolve(flags.pages);
  if (pages) listArticles(pages);
  const setup = { ...flags, pages, lpFlags, chrome: findChrome(flags) };
  const staticPages = pages ? 'folder' : 'generated';
  const report: Report = { version: 1, machine: describeMachine(), runs, staticPages, races: [], skipped: [] };
  const contenders = pickContenders(flags.contenders, setup, report.skipped);
  const hostsOf = (name: WorkloadName) => (WORKLOADS[name] as Workload).hosts ?? 1;
  const { origins, close } = await startSites('throughput-sites', [
    String(Math.max(...workloads.map(hostsOf))),
    ...(pages ? [pages] : []),
  ]);
  const folder = mkdtempSync(join(tmpdir(), 'lp-bench-'));
  try {
    for (const name of workloads) {
      if (origins.length < hostsOf(name)) report.skipped.push(`${name}, as this system has too few loopback addresses`);
      else
        report.races.push(
          await race(name, { contenders, origins, setup, runs, memory, count, folder, signal: interruption }),
        );
    }
  } finally {
    close();
    rmSync(folder, { recursive: true, force: true });
  }
  return report;
}

export function define(command: Command): void {
  command
    .argument('[lp-flags...]', 'after --, more flags for lp fetch')
    .option('--workloads <list>', `some of ${namesOf(WORKLOADS).join(', ')}`, someOf(WORKLOADS, 'workload'))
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
