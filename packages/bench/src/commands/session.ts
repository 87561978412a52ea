import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { LpError } from '@lp/core/base';
import { findChrome, interruption, wholeNumber } from '@lp/core/frontend';
import type { Command } from 'commander';
import { describeMachine, figure, markdownTable, median, progress } from '../measure/report.js';
import { runMeasured } from '../measure/run.js';
import { lpPath } from '../paths.js';
import { generateArticle } from '../sites/articles.js';
import { listen } from '../sites/server.js';

const PAGE_KILOBYTES = 100;

/** Each is timed in a session that is pinned to its engine. */
const CASES = [
  { engine: 'static', args: ['snapshot'] },
  { engine: 'static', args: ['tool', 'getUrl'] },
  { engine: 'dom', args: ['snapshot'] },
  { engine: 'browser', args: ['snapshot', '--no-screenshot'] },
  { engine: 'browser', args: ['snapshot'] },
  { engine: 'browser', args: ['exec', 'page.url()'] },
];

async function measure(url: string, cwd: string, runs: number) {
  const time = async (script: string, args: string[]) => {
    const { code, stderr, ms } = await runMeasured(script, args, { cwd, memory: false, signal: interruption });
    if (code === 0) return ms;
    throw new LpError('session', `lp ${args[0]} failed: ${stderr.trim()}`, { hint: 'Run lp doctor.' });
  };
  const bare = join(cwd, 'empty.cjs');
  writeFileSync(bare, '0');
  const rows = [];
  for (const { engine, args } of CASES.filter((each) => each.engine !== 'browser' || findChrome({}))) {
    const command = `lp ${args.join(' ')}`;
    progress(`${command} on ${engine}`);
    await time(lpPath(), ['open', url, '--engine', engine]);
    try {
      await time(lpPath(), args);
      // The two take turns, so that a busy moment slows both.
      const pairs: [node: number, lp: number][] = [];
      while (pairs.length < runs) pairs.push([await time(bare, []), await time(lpPath(), args)]);
      const [nodeMs = 0, ms = 0] = [0, 1].map((side) => median(pairs.map((pair) => pair[side] as number)));
      rows.push({ command, engine, ms, nodeMs, extraMs: ms - nodeMs });
    } finally {
      await runMeasured(lpPath(), ['close'], { cwd, memory: false });
    }
  }
  return rows;
}

export function define(command: Command): void {
  command
    .option('--runs <n>', 'timed runs of each command', wholeNumber('--runs'), 21)
    .option('--json', 'print JSON')
    .action(async ({ runs, json }: { runs: number; json?: boolean }) => {
      const page = generateArticle(1, PAGE_KILOBYTES);
      const site = await listen((_request, response) => response.setHeader('content-type', 'text/html').end(page));
      const folder = mkdtempSync(join(tmpdir(), 'lp-bench-'));
      const rows = await measure(site.origin, folder, runs).finally(() => {
        site.close();
        rmSync(folder, { recursive: true, force: true });
      });
      const machine = describeMachine();
      const table = markdownTable(
        ['Warm command', 'Engine', 'ms', 'Bare Node, ms', 'More than Node, ms'],
        rows.map((row) => [`\`${row.command}\``, row.engine, ...[row.ms, row.nodeMs, row.extraMs].map(figure)]),
      );
      const method = `Whole processes on a ${PAGE_KILOBYTES} KB page, medians of ${runs}. ${machine}.`;
      process.stdout.write(json ? `${JSON.stringify({ version: 1, machine, runs, rows })}\n` : `${table}\n${method}\n`);
    });
}
