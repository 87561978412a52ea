// A `.js` file may be any program's, so a client can replace only one that lp wrote and nobody has changed since.
import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { LpError, stateDir, writeAtomic } from '@lp/core/base';
import { writablePath } from '@lp/core/frontend';
import { formatOf } from '@lp/pandascript/internal';

const VERSION = 1;

const sha256 = (data: string | Uint8Array): string => createHash('sha256').update(data).digest('hex');
const receiptOf = (workdir: string, file: string): string =>
  join(stateDir(workdir, 'written'), `${sha256(file).slice(0, 32)}.json`);

/** Notes that lp wrote the file as it now is. */
export async function markAsOwn(workdir: string, file: string): Promise<void> {
  if (formatOf(file) !== 'js') return;
  await writeAtomic(
    receiptOf(workdir, file),
    `${JSON.stringify({ version: VERSION, sha256: sha256(await readFile(file)) })}\n`,
  );
}

async function isOwn(workdir: string, file: string, content: Uint8Array): Promise<boolean> {
  const path = receiptOf(workdir, file);
  const receipt = await readFile(path, 'utf8')
    .then(JSON.parse)
    .catch(() => undefined);
  if (receipt?.version > VERSION)
    throw new LpError('bad_file', `${path} was written by a newer lp.`, {
      hint: 'Upgrade lp, or choose another file name.',
    });
  return receipt?.sha256 === sha256(content);
}

/** Where a client may write the script at `path`. */
export async function scriptPath(workdir: string, path: string): Promise<string> {
  const file = await writablePath(workdir, path, ['.lp', '.js']);
  if (formatOf(file) !== 'js') return file;
  const content = await readFile(file).catch((error) => (error.code === 'ENOENT' ? undefined : Promise.reject(error)));
  if (!content || (await isOwn(workdir, file, content))) return file;
  throw new LpError('path_refused', `${path} exists, and lp did not write it or it has been edited since.`, {
    hint: 'Choose a new file name.',
  });
}
