import { readFile, stat } from 'node:fs/promises';
import { extname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { LpError, messageOf } from '@lp/base/errors';
import { type Limits, limitError } from '@lp/base/limits';
import { localReply } from '../data-url.js';
import type { Reply } from '../transport.js';

/** Files with any other extension are sniffed. */
const TYPES: Record<string, string> = {
  '.css': 'text/css',
  '.htm': 'text/html',
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.json': 'application/json',
  '.md': 'text/plain',
  '.mjs': 'text/javascript',
  '.svg': 'image/svg+xml',
  '.txt': 'text/plain',
  '.xhtml': 'application/xhtml+xml',
  '.xml': 'text/xml',
};

export async function readFileUrl(url: URL, limits: Limits): Promise<Reply> {
  try {
    const path = fileURLToPath(url);
    const info = await stat(path);
    // A pipe or a device may never end.
    if (!info.isFile()) throw new Error('it is not a regular file');
    if (info.size > limits.bodyBytes) throw limitError('bodyBytes', limits, url.href);
    return localReply(TYPES[extname(path).toLowerCase()], new Uint8Array(await readFile(path)), true);
  } catch (cause) {
    if (cause instanceof LpError) throw cause;
    throw new LpError('io', `Cannot read ${url.href}: ${messageOf(cause)}.`, {
      hint: 'Check the path and its permissions.',
      url: url.href,
      cause,
    });
  }
}
