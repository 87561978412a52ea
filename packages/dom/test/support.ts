import { execFileSync } from 'node:child_process';
import { type BrowserOptions, createBrowser } from '@lp/core';
import { onTestFinished } from 'vitest';

export function domBrowser(options: BrowserOptions = {}) {
  const browser = createBrowser({ engine: 'dom', ...options });
  onTestFinished(() => browser.close());
  return browser;
}

/** The ids of the page processes that `parent` has started. */
export function pageProcesses(parent = process.pid) {
  return execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,args='], { encoding: 'utf8' })
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter(([, ppid, ...command]) => Number(ppid) === parent && command.join(' ').includes('disallow-code-generation'))
    .map(([pid]) => Number(pid));
}

export function isRunning(pid: number) {
  try {
    return !execFileSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).includes('Z');
  } catch {
    return false;
  }
}
