import { LpError, messageOf } from '@lp/base/errors';
import type { UploadFile } from '@lp/web/engine/contract';
import type { Host } from '../hosts/host.js';

const TYPES = new Map(
  Object.entries({
    txt: 'text/plain',
    csv: 'text/csv',
    md: 'text/markdown',
    html: 'text/html',
    xml: 'text/xml',
    json: 'application/json',
    pdf: 'application/pdf',
    zip: 'application/zip',
    docx: 'application/vnd.openxmlformats-officedocument.wordprocessingml.document',
    xlsx: 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
    png: 'image/png',
    jpg: 'image/jpeg',
    jpeg: 'image/jpeg',
    gif: 'image/gif',
    webp: 'image/webp',
    svg: 'image/svg+xml',
    mp3: 'audio/mpeg',
    mp4: 'video/mp4',
  }),
);

export async function toUploadFile(file: string | UploadFile, host: Host): Promise<UploadFile> {
  if (typeof file !== 'string') return file;
  const name = file.split(/[/\\]/).at(-1) as string;
  const type = TYPES.get((name.split('.').at(-1) as string).toLowerCase()) ?? 'application/octet-stream';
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
