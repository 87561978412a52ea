// What a command and a session's daemon say to each other: one JSON value on each line.
import type { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import type { ErrorJson } from '@lp/core/base';
import type { CommonFlags } from '@lp/core/frontend';

export interface BrowserFlags extends CommonFlags {
  provider?: string[];
  tsconfig?: string;
}

/** Sent once to a new daemon, and never through its arguments, which other users can list. */
export interface SessionConfig {
  name: string;
  folder: string;
  flags: BrowserFlags;
  idleSeconds: number;
  /** The file of the workflow that the session is started for. */
  workflow?: string;
}

interface OnPage {
  /** A tab's id. The current tab by default. */
  page?: string;
}

/** Each command with its arguments. */
export interface Commands {
  open: { url?: string };
  snapshot: OnPage & { target?: string; diff?: boolean; screenshot?: boolean; controls?: boolean; match?: string };
  exec: OnPage & { code: string; diff?: boolean };
  tool: OnPage & { name?: string; words: string[] };
  pages: object;
  save: { profile: string; sites?: string[] };
  /** `hidden` holds the secret values of `--variables`. */
  run: { file: string; input: unknown; hidden: string[]; tsconfig?: string; stayOpen?: boolean };
  resume: object;
  /** Writes what the user is still typing to the log, and gives what a replay needs. */
  recording: object;
  status: object;
  close: { reason?: string };
}

export type CommandName = keyof Commands;

export interface Request<Name extends CommandName = CommandName> {
  token: string;
  command: Name;
  args: Commands[Name];
  timeoutMs: number;
  cwd: string;
  env: Record<string, string | undefined>;
}

export interface Result {
  /** For a person. */
  text: string;
  /** For `--json`. */
  data: Record<string, unknown>;
}

export type Reply =
  | { type: 'output' | 'note' | 'warning'; text: string }
  | ({ type: 'result' } & Result)
  | { type: 'error'; error: ErrorJson };

export function sendLine(socket: Socket, message: Request | Reply): void {
  if (socket.writable) socket.write(`${JSON.stringify(message)}\n`);
}

/** A line that is not JSON, such as half of one from a process that died, closes the connection. */
export function onLine<Message>(socket: Socket, listener: (message: Message) => void): void {
  createInterface({ input: socket })
    .on('error', () => {})
    .on('line', (line) => {
      let message: Message;
      try {
        message = JSON.parse(line);
      } catch {
        return void socket.destroy();
      }
      listener(message);
    });
}
