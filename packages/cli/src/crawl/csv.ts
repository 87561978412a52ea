import type { CrawlResult, PageReading } from '@lp/core/crawler';

/** A spreadsheet runs a cell that starts like a formula, unless an apostrophe marks it as text. */
export function csvCell(value: unknown): string {
  const text = typeof value === 'object' && value !== null ? JSON.stringify(value) : String(value ?? '');
  const safe = /^\s*[=+\-@＝＋－＠]|^[\t\r]/.test(text) && !/^[+-]?\d+([.,]\d+)?$/.test(text) ? `'${text}` : text;
  return /[",;\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

type Cell = (row: CrawlResult, item: unknown) => unknown;

/** These come last, and give way to a field of the same name. */
const PAGE_DETAILS = ['title', 'time', 'hash', 'sameAs'] as const;

const fieldOf = (data: unknown, name: string) => (data as Record<string, unknown> | undefined)?.[name];

/** With `each`, that list's place is taken by the fields of one item. */
function columnsOf({ extract, dump, links }: PageReading, each: string | undefined): Map<string, Cell> {
  const own = new Map<string, Cell>([
    ['status', (row) => row.status],
    ['engine', (row) => row.engine],
    ['depth', (row) => row.depth],
    ['learned', (row) => row.learned],
    ['warnings', (row) => row.warnings.join(' ')],
    ['error', ({ error }) => error && `${error.code}: ${error.message}`],
  ]);
  if (links) own.set('links', (row) => row.links);
  if (dump || !extract) own.set('content', (row) => row.content);

  const columns = new Map<string, Cell>([['url', (row) => row.url]]);
  const add = (name: string, prefix: string, cell: Cell) =>
    columns.set(own.has(name) || columns.has(name) ? `${prefix}.${name}` : name, cell);
  for (const [name, spec] of Object.entries(extract ?? {})) {
    const itemFields = name === each && Array.isArray(spec) ? spec[0].fields : undefined;
    if (itemFields) for (const field of Object.keys(itemFields)) add(field, name, (_, item) => fieldOf(item, field));
    else add(name, 'data', (row, item) => (name === each ? item : fieldOf(row.data, name)));
  }
  for (const [name, cell] of own) columns.set(name, cell);
  for (const name of PAGE_DETAILS) if (!columns.has(name)) columns.set(name, (row) => row[name]);
  return columns;
}

export const columnNames = (reading: PageReading, each: string | undefined): string[] => [
  ...columnsOf(reading, each).keys(),
];

/** The files of a version 1 journal, which lists no columns, have no page details. */
function firstColumns(reading: PageReading, cells: Map<string, Cell>): string[] {
  const details: string[] = PAGE_DETAILS.filter((name) => !Object.hasOwn(Object(reading.extract), name));
  return [...cells.keys()].filter((name) => !details.includes(name));
}

const record = (cells: unknown[]) => `${cells.map(csvCell).join(',')}\r\n`;

export function csv(
  { reading, each, columns }: { reading: PageReading; each?: string; columns?: string[] },
  toFile: boolean,
) {
  const cells = columnsOf(reading, each);
  const names = columns ?? firstColumns(reading, cells);
  return {
    // Excel takes a file without the mark for a legacy encoding.
    head: (toFile ? '\ufeff' : '') + record(names),
    line(row: CrawlResult): string {
      const list = each === undefined ? undefined : fieldOf(row.data, each);
      // A page with no items still has its record, so that none goes missing.
      const items = Array.isArray(list) && list.length > 0 ? list : [undefined];
      return items.map((item) => record(names.map((name) => cells.get(name)?.(row, item)))).join('');
    },
  };
}
