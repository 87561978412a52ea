// How rows are written.
import { createHash } from 'node:crypto';
import { renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { makeFolder, writeError } from '@lp/core/base';
import type { CrawlResult, PageReading } from '@lp/core/crawler';
import type { FormatName } from './flags.js';

export interface Format {
  /** What the output starts with. */
  head: string;
  line(row: CrawlResult): string;
}

const ndjson: Format = { head: '', line: (row) => `${JSON.stringify(row)}\n` };

/** A spreadsheet runs a cell that starts like a formula, unless an apostrophe marks it as text. */
export function csvCell(value: unknown): string {
  const text = typeof value === 'object' && value !== null ? JSON.stringify(value) : String(value ?? '');
  const safe = /^\s*[=+\-@＝＋－＠]|^[\t\r]/.test(text) && !/^[+-]?\d+([.,]\d+)?$/.test(text) ? `'${text}` : text;
  return /[",;\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

type Column = [name: string, read: (row: CrawlResult) => unknown];

function csv({ extract, dump, links }: PageReading, toFile: boolean): Format {
  const own: Column[] = [
    ['url', (row) => row.url],
    ['status', (row) => row.status],
    ['engine', (row) => row.engine],
    ['depth', (row) => row.depth],
    ['learned', (row) => row.learned],
    ['warnings', (row) => row.warnings.join(' ')],
    ['error', ({ error }) => error && `${error.code}: ${error.message}`],
  ];
  if (links) own.push(['links', (row) => row.links]);
  const fields = extract ? Object.keys(extract) : [];
  const read = fields.map(
    (field): Column => [
      own.some(([name]) => name === field) ? `data.${field}` : field,
      ({ data }) => (data as Record<string, unknown> | undefined)?.[field],
    ],
  );
  const columns = own.toSpliced(1, 0, ...read);
  if (dump || !extract) columns.push(['content', (row) => row.content]);
  const record = (cells: unknown[]) => `${cells.map(csvCell).join(',')}\r\n`;
  return {
    // Excel takes a file without the mark for a legacy encoding.
    head: (toFile ? '\ufeff' : '') + record(columns.map(([name]) => name)),
    line: (row) => record(columns.map(([, cell]) => cell(row))),
  };
}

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
      if (content === undefined || (row.status ?? 0) >= 400) return ndjson.line(row);
      const file = pathFor(row.url);
      const path = join(folder, file);
      try {
        makeFolder(dirname(path));
        writeFileSync(partial, `---\nurl: ${JSON.stringify(row.url)}\n---\n\n${content.trimEnd()}\n`);
        renameSync(partial, path);
      } catch (error) {
        throw writeError(path, error);
      }
      return `${JSON.stringify({ ...row, file })}\n`;
    },
  };
}

export function createFormat(name: FormatName, reading: PageReading, output: string | undefined): Format {
  if (name === 'markdown') return markdown(output as string);
  return name === 'csv' ? csv(reading, output !== undefined) : ndjson;
}
