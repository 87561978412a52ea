import { readFile, stat } from 'node:fs/promises';
import { basename, extname } from 'node:path';
import { LpError, readTextFile } from '@lp/core/base';
import type { FilePart } from './history.js';

const MAX_TEXT_BYTES = 512 * 1024;
const MAX_MEDIA_BYTES = 20 * 1024 * 1024;

const MEDIA_TYPES: Record<string, string> = {
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.jpeg': 'image/jpeg',
  '.gif': 'image/gif',
  '.webp': 'image/webp',
  '.pdf': 'application/pdf',
  '.mp3': 'audio/mpeg',
  '.wav': 'audio/wav',
};

/** Text files, to go into the prompt where secrets are masked, and media files, to go beside it. */
export async function readAttachments(paths: readonly string[]): Promise<{ texts: string[]; files: FilePart[] }> {
  const texts: string[] = [];
  const files: FilePart[] = [];
  for (const path of paths) {
    const filename = basename(path);
    const mediaType = MEDIA_TYPES[extname(path).toLowerCase()];
    const stats = await stat(path).catch(() => undefined);
    // The text reader explains a path that is missing or is a folder.
    if (!mediaType || !stats?.isFile()) {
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
