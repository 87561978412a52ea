import { LpError, messageOf } from '@lp/base/errors';
import { typeOfFile } from '@lp/net/mime';
import type { UploadFile } from '@lp/web/engine/contract';
import type { Host } from '../hosts/host.js';

export async function toUploadFile(file: string | UploadFile, host: Host): Promise<UploadFile> {
  if (typeof file !== 'string') return file;
  const name = file.split(/[/\\]/).at(-1) as string;
  const type = (await typeOfFile(name)) ?? 'application/octet-stream';
  try {
    if (!host.readFile) throw new Error('this runtime has no files');
    return { name, type, bytes: await host.readFile(file) };
  } catch (cause) {
    throw new LpError('bad_file', `Cannot read ${file} to upload it: ${messageOf(cause)}`, {
      hint: 'Check the path.',
      cause,
    });
  }
}
