import { open, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { LpError } from '../errors.js';

const PROBLEMS: Record<string, [problem: string, hint: string]> = {
  ENOSPC: ['the disk is full', 'Free some space and try again.'],
  EDQUOT: ['the disk quota is used up', 'Free some space and try again.'],
  EROFS: ['the disk is read-only', 'Choose a place that can be written to.'],
  EACCES: ['permission was denied', 'Check the permissions of the file and its folder.'],
  EPERM: ['permission was denied', 'Check the permissions of the file and its folder.'],
  ENOENT: ['its folder does not exist', 'Create the folder first.'],
  EISDIR: ['it is a folder', 'Name a file.'],
};

export function writeError(path: string, cause: unknown): LpError {
  const { code = '', message } = cause as NodeJS.ErrnoException;
  const [problem, hint] = PROBLEMS[code] ?? [message, 'Check the path and the disk.'];
  return new LpError('io', `Cannot write ${path}: ${problem}.`, { hint, cause });
}

/** Windows refuses a rename for a moment while a virus scanner or an indexer holds either file. */
const RENAME_WAITS_MS = process.platform === 'win32' ? [10, 50, 200, 700, 2000] : [];

async function renameWhenFree(from: string, to: string): Promise<void> {
  for (const ms of RENAME_WAITS_MS) {
    try {
      return await rename(from, to);
    } catch (error) {
      if (!['EPERM', 'EACCES', 'EBUSY'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
      await sleep(ms);
    }
  }
  await rename(from, to);
}

/** Replaces a file whole or not at all. It keeps the file's mode, and writes through a symbolic link. */
export async function writeAtomic(
  path: string,
  data: string | Uint8Array,
  options: { mode?: number } = {},
): Promise<void> {
  const target = await realpath(path).catch(() => path);
  const temporary = join(dirname(target), `.${basename(target)}.${crypto.randomUUID().slice(0, 8)}.tmp`);
  try {
    const existing = await stat(target).catch(() => undefined);
    // A device or a pipe, such as /dev/stdout, must not be replaced.
    if (existing && !existing.isFile()) return await writeFile(target, data);
    const file = await open(temporary, 'wx', options.mode ?? existing?.mode);
    try {
      await file.writeFile(data);
      await file.sync();
    } finally {
      await file.close();
    }
    await renameWhenFree(temporary, target);
  } catch (cause) {
    await rm(temporary, { force: true }).catch(() => {});
    throw writeError(path, cause);
  }
}
