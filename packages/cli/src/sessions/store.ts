// A session's folder under .lp/sessions, and its place in the temporary folder.
import * as fs from 'node:fs';
import { basename, join } from 'node:path';
import { LpError, stateRoot } from '@lp/core/base';

/** Of the folder's files, and of the messages on the socket. */
export const SESSION_VERSION = 1;

export const DEFAULT_SESSION = 'default';
export const LOGS = { actions: 'actions.jsonl', network: 'network.jsonl' } as const;

export interface SessionState {
  version: number;
  session: string;
  status: 'active' | 'running' | 'paused' | 'failed' | 'completed' | 'exited';
  pid: number;
  socket: string;
  /** A command must show it, which proves that it can read this file. */
  token: string;
  /** Holds the socket and Chromium's files. */
  scratch: string;
  startedAt: string;
  mode: 'read-only' | 'write-access';
  headed: boolean;
  /** What generated code needs to start as the session did. */
  auth?: string;
  viewport?: { width: number; height: number };
  /** Set when `lp run` started the session. */
  workflow?: string;
  /** Why it ended, as the end of a sentence. */
  reason?: string;
}

const SCRATCH = /[\\/]lp-[^\\/]+[\\/][\da-f]{12}$/;

export const socketIn = (scratch: string): string =>
  process.platform === 'win32' ? `\\\\.\\pipe\\lp-${basename(scratch)}` : join(scratch, 'socket');

export function sessionFolder(name: string, workdir?: string): string {
  if (/^\w[\w.-]{0,63}$/.test(name)) return join(stateRoot(workdir), 'sessions', name);
  throw new LpError('usage', `"${name}" cannot be the name of a session.`, {
    hint: 'Use up to 64 letters, digits, dots, dashes and underscores.',
  });
}

export function readState(folder: string): SessionState | undefined {
  const path = join(folder, 'state.json');
  let state: SessionState;
  try {
    state = JSON.parse(fs.readFileSync(path, 'utf8'));
  } catch {
    return undefined;
  }
  if (state?.version > SESSION_VERSION)
    throw new LpError('session', `${path} was written by a newer lp.`, {
      hint: 'Upgrade lp, or use another session name.',
    });
  // The file is in the working folder, which may have come from someone else. lp connects to the one path and empties the other.
  const isOwn = SCRATCH.test(state?.scratch) && state.socket === socketIn(state.scratch);
  return isOwn ? state : undefined;
}

/** Synchronous, so that changes land in order and can be made on the way out. */
export function writeState(folder: string, state: SessionState): void {
  const temporary = join(folder, `.state.${process.pid}.tmp`);
  fs.writeFileSync(temporary, `${JSON.stringify(state, null, 2)}\n`, { mode: 0o600 });
  fs.renameSync(temporary, join(folder, 'state.json'));
}

export function listSessions(workdir?: string): { folder: string; state: SessionState }[] {
  const root = join(stateRoot(workdir), 'sessions');
  return (fs.existsSync(root) ? fs.readdirSync(root).sort() : []).flatMap((name) => {
    const state = readState(join(root, name));
    return state ? [{ folder: join(root, name), state }] : [];
  });
}

/** The entries of a log. Half a line, which a killed daemon can leave at the end, is not one. */
export function readLog<Entry>(folder: string, log: keyof typeof LOGS): Entry[] {
  const path = join(folder, LOGS[log]);
  const lines = fs.existsSync(path) ? fs.readFileSync(path, 'utf8').split('\n').slice(0, -1) : [];
  return lines.flatMap((line, index) => {
    try {
      return line.trim() ? [JSON.parse(line.trim())] : [];
    } catch {
      throw new LpError('bad_file', `Line ${index + 1} of ${path} is not JSON.`, {
        hint: 'Repair or delete that line.',
      });
    }
  });
}

export function dropHalfLine(path: string): void {
  const bytes = fs.existsSync(path) ? fs.readFileSync(path) : undefined;
  if (bytes?.length && bytes.at(-1) !== 0x0a) fs.truncateSync(path, bytes.lastIndexOf(0x0a) + 1);
}

/** Removes the socket and Chromium's files. What a workflow put in the temporary folder stays. */
export function clearScratch(scratch: string): void {
  try {
    for (const name of fs.readdirSync(scratch).filter((entry) => /^socket$|playwright|chrom/i.test(entry)))
      fs.rmSync(join(scratch, name), { recursive: true, force: true, maxRetries: 3 });
    fs.rmdirSync(scratch);
  } catch {
    // It is gone already, or holds the user's files.
  }
}

/** Tidies up after a daemon that did not end by itself. */
export function clearDead(folder: string, state: SessionState, reason: string): SessionState {
  for (const log of Object.values(LOGS)) dropHalfLine(join(folder, log));
  clearScratch(state.scratch);
  const ended: SessionState = { ...state, status: 'exited', reason };
  writeState(folder, ended);
  return ended;
}
