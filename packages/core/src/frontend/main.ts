import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { type EventEmitter, setMaxListeners } from 'node:events';
import { EXIT_CODES, exitCodeOf, LpError, toLpError } from '@lp/base/errors';
import type { Command } from 'commander';
import { printable } from './logger.js';

/** How long a command has to wind down after a signal. */
const GRACE_MS = 10_000;

const controller = new AbortController();

/** Aborts on Ctrl-C, SIGTERM or SIGHUP, and when stdout is closed. Its reason is an `aborted` LpError. */
export const interruption: AbortSignal = controller.signal;

setMaxListeners(0, interruption);

let graceMs = GRACE_MS;
let stdoutClosed = false;

/** For a server that drains its work after SIGTERM, and needs longer than usual. */
export function setGracePeriod(ms: number): void {
  graceMs = ms;
}

function interrupt(message: string): void {
  const code = stdoutClosed ? EXIT_CODES.passed : EXIT_CODES.interrupted;
  if (interruption.aborted) process.exit(code);
  controller.abort(new LpError('aborted', message, { hint: 'Run the command again to start over.' }));
  setTimeout(() => process.exit(code), graceMs).unref();
}

export function printError({ message, hint }: Pick<LpError, 'message' | 'hint'>): void {
  process.stderr.write(printable(`error: ${message}\nhint: ${hint}\n`));
}

function fail(thrown: unknown): void {
  const error = toLpError(thrown);
  process.exitCode = exitCodeOf(error.code);
  if (error.code === 'aborted') return;
  printError(error);
  if (error.code === 'internal' && process.argv.includes('debug')) console.error(error.cause);
}

async function exit(): Promise<never> {
  // Writes to a pipe can be asynchronous, and exiting would cut them off.
  const streams = stdoutClosed ? [process.stderr] : [process.stdout, process.stderr];
  await Promise.all(streams.map((stream) => new Promise((done) => stream.write('', done))));
  // A reader that has seen enough, such as `head`, is no failure.
  process.exit(stdoutClosed ? EXIT_CODES.passed : process.exitCode);
}

/**
 * undici parses HTTP in WebAssembly, which V8 optimises after the first few bytes, at more CPU than a whole page takes.
 * This puts that off until a run has shown itself to be long. It waits for the first connection, since Node compiles
 * its own modules from source once any flag has changed.
 */
function postponeWasmOptimising(): void {
  const channel = 'undici:client:beforeConnect';
  subscribe(channel, function setBudget() {
    unsubscribe(channel, setBudget);
    process.getBuiltinModule('node:v8').setFlagsFromString('--wasm-tiering-budget=1000000000');
  });
}

/** Runs a program: one message and the right exit code for any error, and an exit as soon as `main` resolves. */
export async function runMain(main: () => Promise<unknown>): Promise<never> {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const)
    process.on(signal, () => interrupt(`Stopped by ${signal}.`));
  process.stderr.on('error', () => {});
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (interruption.aborted) return;
    stdoutClosed = error.code === 'EPIPE';
    if (stdoutClosed) return interrupt('Standard output was closed.');
    fail(new LpError('io', `Cannot write the output: ${error.message}.`, { hint: 'Check the disk.' }));
    process.exit();
  });
  process.on('uncaughtException', (error) => {
    fail(error);
    void exit();
  });
  postponeWasmOptimising();
  await main().catch(fail);
  return exit();
}

/**
 * Parses the command line, with flags in snake_case too, and turns commander's complaints into `usage` errors.
 * A command hears of any error, its flags' included, with `command.on('failure', (error: LpError) => …)`.
 */
export async function runCommand(command: Command, args: readonly string[]): Promise<void> {
  const prepare = (each: Command): void => {
    each.exitOverride().configureOutput({ outputError: () => {} });
    each.commands.forEach(prepare);
  };
  prepare(command);
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  const kebab = args.map((arg, i) => (i < end ? arg.replace(/^--\w+/, (flag) => flag.replaceAll('_', '-')) : arg));
  try {
    await command.parseAsync(kebab, { from: 'user' });
  } catch (error) {
    const { code, exitCode, message } = error as { code?: unknown; exitCode?: number; message: string };
    const fromCommander = typeof code === 'string' && code.startsWith('commander.');
    if (fromCommander && exitCode === 0) return;
    const problem = code === 'commander.help' ? 'A command is missing.' : String(message).replace(/^error: /, '');
    const failure = fromCommander
      ? new LpError('usage', problem.replace('\n', ' '), { hint: `See ${command.name()} --help.` })
      : toLpError(error);
    (command as Command & EventEmitter).emit('failure', failure);
    throw failure;
  }
}
