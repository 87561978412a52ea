import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findChrome, interruption, wholeNumber } from '@lp/core/frontend';
import type { Command } from 'commander';
import { type Driver, lp, playwright } from '../mcp/drivers.js';
import { soak } from '../mcp/soak.js';
import { runTrial, TASKS, type Task, type Trial } from '../mcp/trial.js';
import { describeMachine, figure, markdownTable, median, megabytes, progress } from '../measure/report.js';
import { findPeer } from '../paths.js';
import { startSites } from '../sites/server.js';

interface Flags {
  runs: number;
  peers?: string;
  chrome?: string;
  soak?: number;
  json?: boolean;
}

interface Row extends Omit<Trial, 'controls'> {
  task: Task;
  server: string;
  controls: number;
  /** Controls that another server showed and this one did not. */
  missing: string[];
}

async function compare(task: Task, drivers: Driver[], runs: number, origin: string, folder: string): Promise<Row[]> {
  const trials = drivers.map((): Trial[] => []);
  for (let round = 0; round <= runs; round++)
    for (const [index, driver] of drivers.entries()) {
      interruption.throwIfAborted();
      const trial = await runTrial(driver, task, origin, folder, round === 0);
      trials[index]?.push(trial);
      progress(`${task}, ${driver.title}, ${round ? `run ${round} of ${runs}` : 'memory run'}: ${figure(trial.ms)} ms`);
    }
  const everyControl = new Set(trials.flat().flatMap(({ controls }) => controls));
  return trials.map(([first, ...timed], index) => {
    const { controls, ...thorough } = first as Trial;
    return {
      ...{ task, server: drivers[index]?.title ?? '', ...thorough },
      ms: median(timed.map(({ ms }) => ms)),
      callsMs: median(timed.map(({ callsMs }) => callsMs)),
      done: thorough.done && timed.every(({ done }) => done),
      controls: controls.length,
      missing: [...everyControl].filter((label) => !controls.includes(label)),
    };
  });
}

function renderRows(rows: Row[]): string {
  const heading = [
    'Task',
    'Server',
    'ms with start',
    'ms of calls',
    'Peak MB',
    'Tool list tokens',
    'Result tokens',
    'Calls',
    'Controls',
    'Done',
  ];
  const cellsOf = (row: Row) => [
    ...[
      row.task,
      row.server,
      figure(row.ms),
      figure(row.callsMs),
      megabytes(row.peakBytes),
      row.listTokens,
      row.resultTokens,
      row.calls,
    ],
    row.missing.length ? `${row.controls}, lacks ${row.missing.length}` : row.controls,
    row.done ? 'yes' : 'no',
  ];
  return markdownTable(heading, rows.map(cellsOf));
}

/** What a run prints, as JSON or as Markdown. */
interface Outcome {
  data: object;
  table: string;
  passed: boolean;
}

async function runTasks({ runs, peers, ...flags }: Flags, origin: string, folder: string): Promise<Outcome> {
  const chrome = findChrome(flags);
  const entry = findPeer('@playwright/mcp', peers);
  const drivers = entry && chrome ? [lp, playwright(entry, chrome)] : [lp];
  if (!entry || !chrome)
    progress(`Measuring lp alone, as ${entry ? 'no Chromium was found' : '@playwright/mcp is not installed'}.`);
  const rows: Row[] = [];
  for (const task of Object.keys(TASKS) as Task[]) rows.push(...(await compare(task, drivers, runs, origin, folder)));
  return {
    data: { runs, rows },
    table: `${renderRows(rows)}\nMedian of ${runs}. Tokens are counted with o200k_base.\n`,
    passed: rows.every(({ done, server, missing }) => done && (server !== lp.title || !missing.length)),
  };
}

async function runSoak(minutes: number, origin: string, folder: string): Promise<Outcome> {
  const periods = await soak(minutes, origin, folder, interruption);
  const rows = periods.map(({ minute, calls, wrong, peakBytes }) => [minute, calls, wrong, megabytes(peakBytes)]);
  return {
    data: { periods },
    table: `${markdownTable(['Up to minute', 'Calls so far', 'Wrong rounds', 'Peak MB'], rows)}\n`,
    passed: periods.every(({ wrong }) => !wrong),
  };
}

export function define(command: Command): void {
  command
    .option('--runs <n>', 'timed runs of each task', wholeNumber('--runs'), 3)
    .option('--peers <folder>', 'where @playwright/mcp is installed')
    .option('--chrome <path>', 'the Chromium for @playwright/mcp (default: the one that lp finds)')
    .option(
      '--soak <minutes>',
      "in place of the comparison, keep lp's HTTP server busy and watch its memory",
      wholeNumber('--soak'),
    )
    .option('--json', 'print JSON in place of Markdown')
    .action(async (flags: Flags) => {
      const { origin, close } = await startSites('mcp-site');
      const folder = mkdtempSync(join(tmpdir(), 'lp-bench-'));
      try {
        const { data, table, passed } = await (flags.soak
          ? runSoak(flags.soak, origin, folder)
          : runTasks(flags, origin, folder));
        const machine = describeMachine();
        process.stdout.write(
          flags.json ? `${JSON.stringify({ version: 1, machine, ...data }, null, 2)}\n` : `${table}On ${machine}.\n`,
        );
        if (!passed) process.exitCode = 1;
      } finally {
        close();
        rmSync(folder, { recursive: true, force: true });
      }
    });
}
