import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { makeFolder, messageOf, writeAtomic, writeError } from '@lp/core/base';
import { createLogger } from '@lp/core/frontend';
import type { RunEndEvent } from '@lp/pandascript';
import { isMarkdownTest, readMarkdownTest } from '@lp/pandascript/internal';
import { RESULT_HEADING, resultMarkdown } from '../suite/markdown-report.js';
import type { RunFlags } from './flags.js';

/** Writes a report, and the folder that it goes in. */
export async function writeReport(path: string, content: string): Promise<void> {
  try {
    makeFolder(dirname(path));
  } catch (cause) {
    throw writeError(path, cause);
  }
  await writeAtomic(path, content);
}

/** The title of a Markdown test, and otherwise the name of the file. */
export async function titleOf(file: string): Promise<string> {
  const test = isMarkdownTest(file) ? await readMarkdownTest(file).catch(() => undefined) : undefined;
  return test?.title ?? basename(file);
}

/** Writes Result.md beside a Markdown test, or the result of any run to `--result-path`. The verdict stands if it cannot. */
export async function writeResultFile(target: string, flags: RunFlags, end: RunEndEvent): Promise<void> {
  const isFile = existsSync(target);
  const path = flags.resultPath ?? (isFile && isMarkdownTest(target) ? join(dirname(target), 'Result.md') : undefined);
  if (!path) return;
  const { warn } = createLogger(flags);
  if (!flags.resultPath && !(await readFile(path, 'utf8').catch(() => RESULT_HEADING)).startsWith(RESULT_HEADING))
    return warn(`${path} is not a result that lp wrote, so it stays as it is. Name another file with --result-path.`);
  // An objective may hold a password, so it is not the title.
  const title = flags.name ?? (isFile ? await titleOf(target) : 'objective');
  await writeReport(path, resultMarkdown(title, end)).catch((error) => warn(messageOf(error)));
}
