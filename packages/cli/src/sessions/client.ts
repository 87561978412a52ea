// Reaches a session's daemon from a command, and notices when it is dead or hung.
import { createConnection } from 'node:net';
import { LpError } from '@lp/core/base';
import { type CommandName, type Commands, onLine, type Reply, type Result, sendLine } from './protocol.js';
import { clearDead, DEFAULT_SESSION, listSessions, readState, type SessionState, sessionFolder } from './store.js';

const DEFAULT_TIMEOUT_SECONDS = 60;
/** A daemon answers by its deadline. One that is silent for this much longer is hung. */
const HUNG_AFTER_MS = 10_000;

export interface SessionRef {
  folder: string;
  state: SessionState;
}

export interface SendOptions {
  /** In seconds. */
  timeout?: number;
  signal?: AbortSignal;
  /** A daemon that does not answer is left alone, and the error is `busy`. */
  spare?: boolean;
  onMessage?(type: 'output' | 'note' | 'warning', text: string): void;
}

export const endedError = ({ session, reason }: SessionState, folder: string): LpError =>
  new LpError('session', `The session "${session}" has ended: ${reason}.`, {
    hint: `Its logs are in ${folder}. Start it again with: lp open URL --session ${session}`,
  });

/** The session with this name. Without one: `default`, or else the only one running, or else the newest. */
export function findSession({ session, workdir }: { session?: string; workdir?: string }): SessionRef {
  const folder = sessionFolder(session ?? DEFAULT_SESSION, workdir);
  const state = readState(folder);
  if (state && (session !== undefined || state.status !== 'exited')) return { folder, state };
  const all = listSessions(workdir).sort((a, b) => a.state.startedAt.localeCompare(b.state.startedAt));
  const running = all.filter((each) => each.state.status !== 'exited');
  const names = running
    .map((each) => each.state.session)
    .sort()
    .join(', ');
  const only = running[0] ?? all.at(-1);
  if (session === undefined && running.length > 1)
    throw new LpError('usage', `Several sessions are open: ${names}.`, { hint: 'Name one with --session.' });
  if (session === undefined && only) return only;
  throw new LpError(
    'session',
    session ? `There is no session "${session}" in this folder.` : 'No session is open in this folder.',
    {
      hint: names
        ? `These are open: ${names}.`
        : `Start one with: lp open URL${session ? ` --session ${session}` : ''}`,
    },
  );
}

/** The state of a session whose daemon has gone, after clearing up behind it if it could not. */
function afterLoss({ folder, state }: SessionRef, reason: string): SessionState {
  const now = readState(folder);
  if (now?.token !== state.token) return { ...state, status: 'exited', reason: 'it was closed' };
  return now.status === 'exited' ? now : clearDead(folder, now, reason);
}

/** Runs one command in a session. When the session turns out to have ended, `ref.state` says so afterwards. */
export function send<Name extends CommandName>(
  ref: SessionRef,
  command: Name,
  args: Commands[Name],
  { timeout = DEFAULT_TIMEOUT_SECONDS, signal, spare, onMessage }: SendOptions = {},
): Promise<Result> {
  const { folder, state } = ref;
  if (state.status === 'exited') return Promise.reject(endedError(state, folder));
  return new Promise<Result>((resolve, reject) => {
    const timeoutMs = timeout * 1000;
    const socket = createConnection(state.socket);
    let outcome: (() => void) | undefined;
    let loss = `its process (${state.pid}) was killed or crashed`;
    const finish = (settle: () => void) => {
      outcome ??= settle;
      socket.destroy();
    };
    const abort = () => finish(() => reject(signal?.reason));
    const watchdog = setTimeout(
      () => {
        if (spare)
          return finish(() =>
            reject(
              new LpError('busy', `The session "${state.session}" does not answer.`, { hint: 'End it with lp close.' }),
            ),
          );
        loss = 'it stopped answering, so lp ended its process';
        // The open connection shows that this pid is still the daemon's.
        if (!socket.connecting) process.kill(state.pid, 'SIGKILL');
        else socket.destroy();
      },
      timeoutMs + (spare ? 0 : HUNG_AFTER_MS),
    );
    signal?.addEventListener('abort', abort);
    socket.on('error', ({ code, message }: NodeJS.ErrnoException) => {
      if (['ENOENT', 'ECONNREFUSED', 'ECONNRESET', 'EPIPE'].includes(code ?? '')) return;
      const hint = 'Run lp as the user that opened it, and outside any sandbox that blocks local sockets.';
      finish(() =>
        reject(new LpError('session', `Cannot reach the session "${state.session}": ${message}.`, { hint })),
      );
    });
    socket.on('close', () => {
      clearTimeout(watchdog);
      signal?.removeEventListener('abort', abort);
      if (outcome) return outcome();
      ref.state = afterLoss(ref, loss);
      reject(endedError(ref.state, folder));
    });
    onLine<Reply>(socket, (reply) => {
      if (reply.type === 'result') finish(() => resolve(reply));
      else if (reply.type === 'error')
        finish(() => reject(new LpError(reply.error.code, reply.error.message, reply.error)));
      else onMessage?.(reply.type, reply.text);
    });
    // Only a workflow reads more of the environment than lp's own variables.
    const env = Object.entries(process.env).filter(([name]) => command === 'run' || name.startsWith('LP_'));
    sendLine(socket, {
      token: state.token,
      command,
      args,
      timeoutMs,
      cwd: process.cwd(),
      env: Object.fromEntries(env),
    });
  });
}

/** Like `send`, but undefined when the session has ended. */
export const sendIfRunning: <Name extends CommandName>(
  ...args: Parameters<typeof send<Name>>
) => Promise<Result | undefined> = (ref, ...rest) =>
  send(ref, ...rest).catch((error) => {
    if (ref.state.status !== 'exited') throw error;
    return undefined;
  });
