import { once } from 'node:events';
import { format, parse } from 'node:path';
import type { FetchResult } from '@lp/core';
import { EXIT_CODES, exitCodeOf, LpError, toLpError, writeAtomic } from '@lp/core/base';
import { commandSecrets, createLogger, interruption, type Logger, printable, startBrowser } from '@lp/core/frontend';
import { type FetchFlags, fetchOptionsOf, masked, urlsOf } from './job.js';
import { Progress } from './progress.js';

const CONCURRENCY = 16;
/** When pages end in different ways, the later of these wins. */
const SEVERITY: number[] = [EXIT_CODES.passed, EXIT_CODES.failed, EXIT_CODES.timeout, EXIT_CODES.error];

type Row = Omit<FetchResult, 'screenshot' | 'pdf'> & { screenshot?: string; pdf?: string };

function exitCodeOfRow({ error, status }: Row): number {
  if (error) return exitCodeOf(error.code);
  return (status ?? 0) >= 400 ? EXIT_CODES.failed : EXIT_CODES.passed;
}

/** Writes the files that the flags ask for, and leaves their paths in the row. */
async function saveFiles(result: FetchResult, flags: FetchFlags, number: number | undefined): Promise<Row> {
  const { screenshot, pdf, ...rest } = result;
  const row: Row = rest;
  for (const [kind, bytes] of [['screenshot', screenshot] as const, ['pdf', pdf] as const]) {
    if (!bytes) continue;
    const { dir, name, ext } = parse(flags[kind] as string);
    const path = number ? format({ dir, name: `${name}-${number}`, ext }) : (flags[kind] as string);
    try {
      await writeAtomic(path, bytes);
      row[kind] = path;
    } catch (error) {
      row.error = toLpError(error).toJSON();
    }
  }
  return row;
}

/** Shared by all the rows that wait for the reader of stdout. */
let draining: Promise<void> | undefined;

async function print(text: string): Promise<void> {
  const { stdout } = process;
  const line = text.endsWith('\n') ? text : `${text}\n`;
  if (stdout.write(stdout.isTTY ? printable(line) : line)) return;
  const ended = () => {
    draining = undefined;
  };
  draining ??= once(stdout, 'drain', { signal: interruption }).then(ended, ended);
  await draining;
}

async function printPlain(row: Row, log: Logger): Promise<void> {
  for (const warning of row.warnings) log.warn(warning);
  if (row.error) throw new LpError(row.error.code, row.error.message, row.error);
  if (row.content) await print(row.content);
  if (row.data) await print(JSON.stringify(row.data));
}

function printJson(row: Row, log: Logger): Promise<void> {
  for (const warning of row.warnings) log.warn(warning, { url: row.url });
  if (row.error) log.error(`${row.error.message} ${row.error.hint}`);
  return print(JSON.stringify(row));
}

export async function runFetch(given: string[], flags: FetchFlags): Promise<void> {
  const options = { ...(await fetchOptionsOf(flags)), signal: interruption };
  const urls = await urlsOf(given, flags);
  const json = flags.json || urls.length > 1 || flags.input !== undefined;
  const secrets = commandSecrets();
  const log = createLogger(flags, (text) => secrets.mask(text));
  // A row brings its own warnings.
  const browser = await startBrowser(flags, { onEvent: (event) => event.type === 'warning' || log.pageEvent(event) });
  const progress = new Progress(urls.length);
  let exitCode: number = EXIT_CODES.passed;
  let next = 0;

  async function work(): Promise<void> {
    while (next < urls.length) {
      const index = next++;
      const result = await browser.fetch(urls[index] as string, options);
      interruption.throwIfAborted();
      const row = masked(await saveFiles(result, flags, urls.length > 1 ? index + 1 : undefined), secrets);
      const code = exitCodeOfRow(row);
      if (SEVERITY.indexOf(code) > SEVERITY.indexOf(exitCode)) exitCode = code;
      progress.clear();
      const printed = (json ? printJson : printPlain)(row, log);
      progress.add(row.engine, code !== EXIT_CODES.passed);
      await printed;
    }
  }

  try {
    await Promise.all(Array.from({ length: Math.min(flags.concurrency ?? CONCURRENCY, urls.length) }, work));
    process.exitCode = exitCode;
  } finally {
    progress.end();
    await browser.close();
  }
}
