// Keeps an HTTP server busy with good and bad pages, to see whether its memory stays flat.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { LpError } from '@lp/core/base';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { watchTree } from '../measure/process-tree.js';
import { progress } from '../measure/report.js';
import { lpPath } from '../paths.js';
import { type Call, lp } from './drivers.js';
import { PROOF } from './site.js';
import { textOf } from './trial.js';

const PERIODS = 10;
const PAUSE_MS = 2000;

export interface Period {
  minute: number;
  calls: number;
  /** Rounds in which a good page was read wrong, or a bad one gave no error. */
  wrong: number;
  peakBytes?: number;
}

/** Both tasks with bad pages between them. Says whether each answer was the right one. */
async function round(call: Call, origin: string): Promise<boolean> {
  const login = await lp.login(call, `${origin}/login`);
  const reset = await call('goto', { url: `${origin}/reset-connection` });
  const stall = await call('goto', { url: `${origin}/stall`, timeout: 200 });
  const missing = await call('goto', { url: `${origin}/missing` });
  const article = await lp.read(call, `${origin}/article`);
  const failed = /^connection:/.test(reset) && /^network_timeout:/.test(stall) && missing.includes('404');
  return failed && login.includes(PROOF.orders) && article.includes(PROOF.article);
}

/** One client stays throughout. In each round another comes, and either ends its session or leaves it to expire. */
export async function soak(minutes: number, origin: string, folder: string, signal: AbortSignal): Promise<Period[]> {
  const args = [lpPath(), 'mcp', '--port', '0', '--idle-timeout', '30', '--log-level', 'error'];
  const server = spawn(process.execPath, args, { cwd: folder, stdio: ['ignore', 'ignore', 'pipe'] });
  const exited = once(server, 'exit');
  let calls = 0;
  try {
    const [banner] = await Promise.race([once(server.stderr, 'data'), exited]);
    const url = /http:\S+/.exec(String(banner))?.[0];
    if (!url) throw new LpError('io', `lp mcp did not start: ${banner}`, { hint: 'Run lp mcp --port 0 to see why.' });
    server.stderr.pipe(process.stderr);
    const join = async () => {
      const transport = new StreamableHTTPClientTransport(new URL(url));
      const client = new Client({ name: 'lp-bench', version: '1' });
      await client.connect(transport);
      const call: Call = async (name, args = {}) => {
        calls++;
        return textOf((await client.callTool({ name, arguments: args })) as CallToolResult);
      };
      return { transport, call };
    };
    const resident = await join();
    const start = Date.now();
    const periods: Period[] = [];
    for (let rounds = 0; periods.length < PERIODS; ) {
      const minute = (minutes * (periods.length + 1)) / PERIODS;
      const watch = watchTree(server.pid ?? -1, { everyMs: 500 });
      let wrong = 0;
      do {
        const visitor = await join();
        for (const { call } of [resident, visitor]) if (!(await round(call, origin))) wrong++;
        if (++rounds % 10) await visitor.transport.terminateSession();
        await visitor.transport.close();
        await sleep(PAUSE_MS, undefined, { signal });
      } while (Date.now() < start + minute * 60_000);
      periods.push({ minute, calls, wrong, peakBytes: watch.stop().peakBytes });
      progress(`minute ${minute}: ${calls} calls`);
    }
    return periods;
  } finally {
    server.kill();
    await exited;
  }
}
