// A model or an MCP client can replace only a file that lp wrote for one, and that nobody has changed since.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { LpError } from '@lp/base/errors';
import { writeAtomic } from '@lp/base/files/atomic';
import { stateDir } from '@lp/base/files/state';

const VERSION = 1;

/** Every command loads this file, and few need node:crypto. */
const sha256 = (data: string | Uint8Array): string =>
  process.getBuiltinModule('node:crypto').createHash('sha256').update(data).digest('hex');
const receiptOf = (workdir: string, file: string): string =>
  join(stateDir(workdir, 'written'), `${sha256(file).slice(0, 32)}.json`);

/** Notes that lp wrote the file as it now is. */
export async function markAsOwn(workdir: string, file: string): Promise<void> {
  await writeAtomic(
    receiptOf(workdir, file),
    `${JSON.stringify({ version: VERSION, sha256: sha256(await readFile(file)) })}\n`,
  );
}

/** Whether replacing the file would lose nothing of the user's: it is absent, or as lp wrote it. */
export async function isReplaceable(workdir: string, file: string): Promise<boolean> {
  const content = await readFile(file).catch((error) => (error.code === 'ENOENT' ? undefined : Promise.reject(error)));
  if (!content?.length) return true;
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
