// What the session commands share: their flags, and how they print.
import type { EventEmitter } from 'node:events';
import type { LpError } from '@lp/core/base';
import { interruption, printable, seconds } from '@lp/core/frontend';
import type { Command } from 'commander';
import { findSession, type SendOptions, send } from './client.js';
import type { CommandName, Commands, Result } from './protocol.js';

export interface SessionFlags {
  session?: string;
  json?: boolean;
  /** In seconds. */
  timeout?: number;
  workdir?: string;
}

const printLine = (stream: NodeJS.WriteStream, text: string) => stream.write(`${printable(text).replace(/\n$/, '')}\n`);

/** With `--json`, a failure is a line on stdout too. */
export function addJsonFlag(command: Command): Command {
  (command as Command & EventEmitter).on('failure', (error: LpError) => {
    if (process.argv.includes('--json')) printLine(process.stdout, JSON.stringify({ error }));
  });
  return command.option('--json', 'print the result, or the error, as one line of JSON');
}

export const addSessionFlags = (command: Command, timeout = 'time allowed (default 60)'): Command =>
  addJsonFlag(command)
    .option('-s, --session <name>', 'the session (default: "default", or the only one open)')
    .option('--timeout <seconds>', timeout, seconds('--timeout'))
    .option('--workdir <folder>', 'the folder that holds .lp/ (default: the current one)');

export const addPageFlag = (command: Command): Command =>
  command.option('--page <id>', 'a tab from lp pages, which becomes the current one');

/** Prints what a command says as it runs, and then its result. With `--json` all of it is one object. */
export async function report(flags: SessionFlags, work: (options: SendOptions) => Promise<Result>): Promise<void> {
  const said = { output: [] as string[], note: [] as string[], warning: [] as string[] };
  const onMessage: SendOptions['onMessage'] = (type, text) => {
    said[type].push(text);
    if (type !== 'output') printLine(process.stderr, type === 'warning' ? `warning: ${text}` : text);
    else if (!flags.json) printLine(process.stdout, text);
  };
  const { text, data } = await work({ timeout: flags.timeout, signal: interruption, onMessage });
  const lists = Object.entries({ logs: said.output, notes: said.note, warnings: said.warning }).filter(
    ([, list]) => list.length,
  );
  if (flags.json) process.stdout.write(`${JSON.stringify({ ...data, ...Object.fromEntries(lists) })}\n`);
  else if (text) printLine(process.stdout, text);
}

/** Sends a command to the session that the flags name, and prints the answer. */
export const forward = <Name extends CommandName>(
  flags: SessionFlags,
  command: Name,
  args: Commands[Name],
): Promise<void> => report(flags, (options) => send(findSession(flags), command, args, options));
