import { readFile, stat } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { LpError, messageOf } from '@lp/base/errors';
import { type Limits, limitError } from '@lp/base/limits';
import { localReply } from '../data-url.js';
import { isJsonType, isXmlType, typeOfFile } from '../mime.js';
import type { Reply } from '../transport.js';

export async function readFileUrl(url: URL, limits: Limits): Promise<Reply> {
  try {
    const path = fileURLToPath(url);
    const info = await stat(path);
    // A pipe or a device may never end.
    if (!info.isFile()) throw new Error('it is not a regular file');
    if (info.size > limits.bodyBytes) throw limitError('bodyBytes', limits, url.href);
    // A file of any other type is sniffed, since many are text: `.sh`, `.toml`, `.ts`.
    const type = (await typeOfFile(path)) ?? '';
    const isShown = type.startsWith('text/') || isJsonType(type) || isXmlType(type);
    return localReply(isShown ? type : undefined, new Uint8Array(await readFile(path)), true);
  } catch (cause) {
    if (cause instanceof LpError) throw cause;
    throw new LpError('io', `Cannot read ${url.href}: ${messageOf(cause)}.`, {
      hint: 'Check the path and its permissions.',
      url: url.href,
      cause,
    });
  }
}
