import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { promisify } from 'node:util';

async function residentKilobytes(pid: number): Promise<string | undefined> {
  if (process.platform === 'linux') {
    // Deno keeps /proc from a program that lacks some permission, and an image may lack `ps`.
    const status = await readFile(`/proc/${pid}/status`, 'latin1').catch(() => undefined);
    if (status) return /VmRSS:\s*(\d+)/.exec(status)?.[1];
  }
  const run = promisify(execFile);
  if (process.platform !== 'win32') return (await run('ps', ['-o', 'rss=', '-p', String(pid)])).stdout;
  const { stdout } = await run('tasklist', ['/fi', `PID eq ${pid}`, '/fo', 'csv', '/nh'], { windowsHide: true });
  return /"([^"]*)"\s*$/.exec(stdout)?.[1]?.replace(/\D/g, '');
}

/** The resident memory of a process that is too busy to say. Undefined when it cannot be found out. */
export async function residentBytes(pid: number): Promise<number | undefined> {
  return Number(await residentKilobytes(pid).catch(() => undefined)) * 1024 || undefined;
}
