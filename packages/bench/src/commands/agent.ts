import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { LpError } from '@lp/core/base';
import { interruption, list } from '@lp/core/frontend';
import type { RunEndEvent } from '@lp/pandascript';
import type { Command } from 'commander';
import { ACCOUNT, depot, type Write } from '../agent/site.js';
import { faultOf, TASKS, type Task } from '../agent/tasks.js';
import { figure, markdownTable, progress } from '../measure/report.js';
import { runMeasured } from '../measure/run.js';
import { lpPath } from '../paths.js';
import { listen } from '../sites/server.js';

interface Flags {
  tasks?: string[];
  reference?: boolean;
  json?: boolean;
}

interface Trial {
  /** Absent on success. */
  fault?: string;
  steps: number;
  tokens: number;
  ms: number;
}

interface Row {
  task: string;
  first: Trial;
  /** The same objective again, with the cache that the first run left. */
  second?: Trial;
}

const VARIABLES = JSON.stringify({ username: ACCOUNT.username, password: { value: ACCOUNT.password, secret: true } });

async function measure(lpFlags: string[], { tasks = Object.keys(TASKS), reference }: Flags): Promise<Row[]> {
  const writes: Write[] = [];
  const site = await listen(depot(writes));
  const cwd = mkdtempSync(join(tmpdir(), 'lp-bench-'));

  async function trial(task: Task): Promise<Trial> {
    writes.length = 0;
    const args = [
      'run',
      reference ? task.reference : task.objective,
      '--agent',
      '--url',
      site.origin,
      '--allow-hosts',
      '127.0.0.1',
    ];
    const options = { cwd, memory: false, signal: interruption };
    const { stdout, stderr, ms } = await runMeasured(
      lpPath(),
      [...args, '--variables', VARIABLES, ...lpFlags],
      options,
    );
    const last = stdout.trim().split('\n').at(-1);
    if (!last)
      throw new LpError('internal', `lp gave no verdict: ${stderr}`, { hint: 'Check the installation of @lp/cli.' });
    const end: RunEndEvent = JSON.parse(last);
    // With no model, or one that refuses the key, there is nothing to measure.
    if (end.error && /^(?:no_model|model|usage)$/.test(end.error.code) && !end.tokens_in)
      throw new LpError(end.error.code, end.error.message, end.error);
    return {
      fault: faultOf(task, end, writes),
      steps: end.steps_executed,
      tokens: (end.tokens_in ?? 0) + (end.tokens_out ?? 0),
      ms,
    };
  }

  try {
    const rows: Row[] = [];
    for (const [name, task] of Object.entries(TASKS).filter(([name]) => tasks.includes(name))) {
      progress(name);
      const first = await trial(task);
      rows.push({ task: name, first, second: first.fault || reference || task.status ? undefined : await trial(task) });
    }
    return rows;
  } finally {
    site.close();
    rmSync(cwd, { recursive: true, force: true });
  }
}

function render(rows: Row[]): string {
  const totals = (label: string, trials: Trial[]) => {
    const tokens = trials.reduce((sum, trial) => sum + trial.tokens, 0);
    return `${label}: ${trials.filter(({ fault }) => !fault).length} of ${trials.length} succeeded, with ${figure(tokens)} tokens.\n`;
  };
  const seconds = rows.flatMap(({ second }) => second ?? []);
  const table = markdownTable(
    ['Task', 'Result', 'Steps', 'Tokens', 'Seconds', 'Second run', 'Its tokens'],
    rows.map(({ task, first, second }) => [
      task,
      first.fault ?? 'success',
      first.steps,
      first.tokens,
      figure(first.ms / 1000),
      second ? (second.fault ?? 'success') : '-',
      second?.tokens ?? '-',
    ]),
  );
  const firsts = rows.map(({ first }) => first);
  return `${table}\n${totals('First runs', firsts)}${seconds.length > 0 ? totals('Second runs', seconds) : ''}`;
}

function taskNames(text: string, earlier?: string[]): string[] {
  const names = list(text, earlier);
  if (names.length > 0 && names.every((name) => Object.hasOwn(TASKS, name))) return names;
  throw new LpError('usage', `--tasks cannot be "${text}".`, { hint: `Choose from ${Object.keys(TASKS).join(', ')}.` });
}

export function define(command: Command): void {
  command
    .argument('[lp-flags...]', 'after --, more flags for lp run, such as --provider and --model')
    .option('--tasks <list>', `some of ${Object.keys(TASKS).join(', ')}`, taskNames)
    .option('--reference', "run each task's written solution, which needs no model, to check the tasks")
    .option('--json', 'print JSON in place of Markdown')
    .action(async (lpFlags: string[], flags: Flags) => {
      const rows = await measure(lpFlags, flags);
      process.stdout.write(flags.json ? `${JSON.stringify({ version: 1, rows }, null, 2)}\n` : render(rows));
      if (flags.reference && rows.some(({ first }) => first.fault)) process.exitCode = 1;
    });
}
