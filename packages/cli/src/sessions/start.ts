import { spawn } from 'node:child_process';
import { createRequire } from 'node:module';
import { type ErrorJson, LpError, stateDir } from '@lp/core/base';
import { type SessionRef, sendIfRunning } from './client.js';
import type { BrowserFlags, SessionConfig } from './protocol.js';
import { readState, type SessionState, sessionFolder } from './store.js';

export const DEFAULT_IDLE_SECONDS = 3600;
const START_TIMEOUT_MS = 60_000;

export type StartReply = { state: SessionState } | { error: ErrorJson };

/** The session of this name, if its daemon answers. */
export async function runningSession(name: string, workdir?: string): Promise<SessionRef | undefined> {
  const folder = sessionFolder(name, workdir);
  const state = readState(folder);
  const ref = state && { folder, state };
  return ref && (await sendIfRunning(ref, 'status', {}, { timeout: 5 })) ? ref : undefined;
}

/** Starts a daemon that outlives this process, and resolves when it listens. */
export function startSession(
  name: string,
  flags: BrowserFlags & { idleTimeout?: number },
  workflow?: string,
): Promise<SessionRef> {
  const folder = stateDir(flags.workdir, 'sessions', name);
  const config: SessionConfig = {
    name,
    folder,
    flags,
    idleSeconds: flags.idleTimeout ?? DEFAULT_IDLE_SECONDS,
    workflow,
  };
  const program = createRequire(import.meta.url).resolve('#dist/session.js');
  const child = spawn(process.execPath, [program, name], {
    detached: true,
    windowsHide: true,
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  return new Promise<SessionRef>((resolve, reject) => {
    const fail = (problem: string) =>
      reject(new LpError('session', `The session "${name}" did not start: ${problem}.`, { hint: 'Run lp doctor.' }));
    const timer = setTimeout(() => {
      fail('it did not answer in time');
      child.kill('SIGKILL');
    }, START_TIMEOUT_MS);
    child.on('error', ({ message }) => fail(message));
    child.on('disconnect', () => {
      clearTimeout(timer);
      fail('its process ended');
    });
    child.on('message', (reply: StartReply) => {
      if ('error' in reply) reject(new LpError(reply.error.code, reply.error.message, reply.error));
      else resolve({ folder, state: reply.state });
      child.disconnect();
      child.unref();
    });
    child.send(config);
  });
}
