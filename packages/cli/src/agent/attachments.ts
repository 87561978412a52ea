import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { LpError, readTextFile } from '@lp/core/base';
import { typeOfFile } from '@lp/core/net';
import type { FilePart } from './history.js';

const MAX_TEXT_BYTES = 512 * 1024;
const MAX_MEDIA_BYTES = 20 * 1024 * 1024;

/** What models take beside text. */
const MEDIA_TYPE = /^(?:image\/(?:png|jpeg|gif|webp)|audio\/(?:mpeg|wav)|application\/pdf)$/;

/** Text files, to go into the prompt where secrets are masked, and media files, to go beside it. */
export async function readAttachments(paths: readonly string[]): Promise<{ texts: string[]; files: FilePart[] }> {
  const texts: string[] = [];
  const files: FilePart[] = [];
  for (const path of paths) {
    const filename = basename(path);
    const mediaType = (await typeOfFile(filename)) ?? '';
    const stats = await stat(path).catch(() => undefined);
    // The text reader explains a path that is missing or is a folder.
    if (!MEDIA_TYPE.test(mediaType) || !stats?.isFile()) {
      const { text } = await readTextFile(path, { what: 'attachment', maxBytes: MAX_TEXT_BYTES });
      texts.push(`<attachment name=${JSON.stringify(filename)}>\n${text}\n</attachment>`);
    } else if (stats.size > MAX_MEDIA_BYTES) {
      throw new LpError('input_too_large', `The attachment ${path} is over the limit of ${MAX_MEDIA_BYTES} bytes.`, {
        hint: 'Attach a smaller file.',
      });
    } else files.push({ mediaType, filename, data: await readFile(path) });
  }
  return { texts, files };
}
