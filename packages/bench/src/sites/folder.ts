import { existsSync, readdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import type { IncomingMessage, RequestListener } from 'node:http';
import { extname, join, posix, sep } from 'node:path';
import { LpError } from '@lp/core/base';
import { listen, type Sites } from './server.js';

const TYPES: Record<string, string> = {
  '.css': 'text/css',
  '.htm': 'text/html',
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.json': 'application/json',
  '.mjs': 'text/javascript',
  '.svg': 'image/svg+xml',
  '.txt': 'text/plain',
  '.wasm': 'application/wasm',
  '.xml': 'application/xml',
};

/** The files that may answer a path. Any other route of an app is its index page, as on a static host. */
function candidates(root: string, url: string, isRoute: boolean): string[] {
  const path = posix.normalize(decodeURIComponent(url.replace(/\?.*/, '')).replaceAll('\\', '/'));
  const file = join(root, posix.join('/', path));
  if (extname(path)) return [file];
  return [file, join(file, 'index.html'), ...(isRoute ? [join(root, 'index.html')] : [])];
}

function typeOf(file: string, body: Buffer): string {
  const type = TYPES[extname(file).toLowerCase()] ?? 'application/octet-stream';
  // A saved page has lost its header, and is most often saved as UTF-8 whatever its meta tag says.
  return type.startsWith('text/') && Buffer.from(body.toString()).equals(body) ? `${type}; charset=utf-8` : type;
}

/** The paths of a folder's pages, as in a URL. */
export function htmlFilesIn(folder: string): string[] {
  const hint = 'Give the root folder of a site.';
  if (!existsSync(folder)) throw new LpError('bad_file', `Cannot read the folder ${folder}.`, { hint });
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((file) => /\.html?$/i.test(file));
  if (files.length === 0) throw new LpError('bad_file', `${folder} has no HTML file.`, { hint });
  return files.map((file) => file.split(sep).map(encodeURIComponent).join('/')).sort();
}

/** Answers from a folder as a static host does, and lets clients keep its files. */
export function folderHandler(root: string, isApp: boolean): RequestListener {
  const find = async ({ url = '/', headers }: IncomingMessage) => {
    for (const file of candidates(root, url, isApp && !!headers.accept?.includes('text/html'))) {
      const body = await readFile(file).catch(() => undefined);
      if (body) return { body, type: typeOf(file, body) };
    }
  };
  return async (request, response) => {
    request.resume();
    const found = await find(request).catch(() => undefined);
    response.writeHead(found ? 200 : 404, {
      'content-type': found?.type ?? 'text/plain',
      'cache-control': 'max-age=600',
    });
    response.end(found?.body ?? 'Not found');
  };
}

/** Serves a folder on a free loopback port. */
export const serveFolder = (root: string, isApp: boolean): Promise<Sites> => listen(folderHandler(root, isApp));
