// How rows are written.
import { createHash } from 'node:crypto';
import { renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { makeFolder, writeError } from '@lp/core/base';
import type { CrawlResult } from '@lp/core/crawler';
import { csv } from './csv.js';
import type { Settings } from './settings.js';

export interface Format {
  /** What the output starts with. */
  head: string;
  line(row: CrawlResult): string;
}

const ndjson: Format = { head: '', line: (row) => `${JSON.stringify(row)}\n` };

const MAX_PATH_LENGTH = 150;

function safeSegment(segment: string): string {
  const plain = segment
    .toLowerCase()
    .replace(/[^\p{L}\p{N}._-]+/gu, '_')
    .replace(/^\.|\.$/g, '_');
  // Windows reserves these names, and a folder must not take the name of a page's file.
  return (
    [...plain]
      .slice(0, 50)
      .join('')
      .replace(/^(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)/, '_$1')
      .replace(/\.md$/, '_md') || '_'
  );
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** A relative path that is valid on every system. Where it is not the URL's own, a hash keeps it apart from others. */
export function pathFor(address: string): string {
  const { protocol, hostname, port, pathname } = new URL(address);
  const host = safeSegment(hostname || 'local') + (port ? `_${port}` : protocol === 'http:' ? '_80' : '');
  const wanted = pathname.replace(/^\//, '').replace(/(^|\/)$/, '$1index');
  const path = wanted.split('/').map(decoded).map(safeSegment).join('/');
  const isExact =
    path === wanted && !/[?#]/.test(address) && !/\/index$/.test(pathname) && path.length <= MAX_PATH_LENGTH;
  if (isExact) return `${host}/${path}.md`;
  const digest = createHash('sha256').update(address).digest('hex').slice(0, 10);
  return `${host}/${[...path].slice(0, MAX_PATH_LENGTH).join('')}~${digest}.md`;
}

/** A file for each page. The rows, which name those files, are the folder's index. */
function markdown(folder: string): Format {
  const partial = join(folder, '.partial');
  return {
    head: '',
    line({ content, ...row }) {
      if (content === undefined) return `${JSON.stringify(row)}\n`;
      if (row.sameAs) return `${JSON.stringify({ ...row, file: pathFor(row.sameAs) })}\n`;
      const file = pathFor(row.url);
      const path = join(folder, file);
      try {
        makeFolder(dirname(path));
        writeFileSync(
          partial,
          `---\nurl: ${JSON.stringify(row.url)}\ntitle: ${JSON.stringify(row.title)}\n---\n\n${content.trimEnd()}\n`,
        );
        renameSync(partial, path);
      } catch (error) {
        throw writeError(path, error);
      }
      return `${JSON.stringify({ ...row, file })}\n`;
    },
  };
}

export function createFormat(settings: Settings, output: string | undefined): Format {
  if (settings.format === 'markdown') return markdown(output as string);
  return settings.format === 'csv' ? csv(settings, output !== undefined) : ndjson;
}
