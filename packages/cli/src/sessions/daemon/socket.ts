// The private place where a daemon listens.
import { createHash } from 'node:crypto';
import { lstatSync, mkdirSync, realpathSync, rmSync } from 'node:fs';
import { createConnection, type Server } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { LpError } from '@lp/core/base';
import { socketIn } from '../store.js';

/** A socket's path has about 100 bytes, and Chromium puts one of its own under the same folder. */
const LONGEST_TMPDIR = 30;

/** A folder that only this user can enter, and the address in it. Both follow from the session's own folder. */
export function placeFor(folder: string): { scratch: string; socket: string } {
  const id = createHash('sha256').update(realpathSync(folder)).digest('hex').slice(0, 12);
  const uid = process.getuid?.();
  const base = join(
    uid !== undefined && tmpdir().length > LONGEST_TMPDIR ? '/tmp' : tmpdir(),
    `lp-${uid ?? 'sessions'}`,
  );
  mkdirSync(base, { recursive: true, mode: 0o700 });
  const stats = lstatSync(base);
  if (uid !== undefined && (!stats.isDirectory() || stats.uid !== uid || stats.mode & 0o077))
    throw new LpError('session', `${base} is not a private folder of yours.`, {
      hint: 'Remove it, or point TMPDIR elsewhere.',
    });
  const scratch = join(base, id);
  mkdirSync(scratch, { recursive: true, mode: 0o700 });
  return { scratch, socket: socketIn(scratch) };
}

const answers = (path: string) =>
  new Promise<boolean>((resolve) => {
    const probe = createConnection(path, () => resolve(Boolean(probe.destroy()))).on('error', () => resolve(false));
  });

/** Listening is also the lock: of two daemons that start under one name, the second is refused. */
export async function listenAlone(server: Server, path: string, name: string): Promise<void> {
  const listen = () => new Promise<void>((resolve, reject) => server.once('error', reject).listen(path, resolve));
  try {
    await listen();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw error;
    if (await answers(path))
      throw new LpError('session', `The session "${name}" was just opened by another command.`, {
        hint: 'Use it, or choose another name.',
      });
    rmSync(path, { force: true });
    await listen();
  }
}
