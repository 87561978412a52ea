import { LpError, messageOf } from '@lp/base/errors';
import { parse } from 'csv-parse/sync';

const URL_COLUMN =
  /^((page|site|web|website|target|full)[ _-]?)?(ur[il]|link|href|loc|address|web ?site|site|page|domain|host)(e?s)?$/i;
const HAS_SCHEME = /^(https?:\/\/|file:|data:|about:)/i;
const LOOKS_LIKE_HOST =
  /^(localhost|\[[\da-f:]+\]|[^\s/?#:@,;"]+\.\p{L}[^\s/?#:.,;"]+|\d+(\.\d+){3}|[\w-]+(?=:\d))(:\d+)?([/?#]|$)/iu;
/** Words that cannot be a host or a path, such as `Pages to check:`. */
const HEADING = /^[^./]*(\s[^./]*|:)$/;

const hasScheme = (cell: string) => HAS_SCHEME.test(cell);
const looksLikeUrl = (cell: string) => hasScheme(cell) || LOOKS_LIKE_HOST.test(cell);
const isContent = (line: string) => line.trim() !== '' && !/^\s*(#|```|\/\/\s)/.test(line);

/** People's tables have ragged rows and stray quotes. */
const CSV = { relax_quotes: true, relax_column_count: true, trim: true };

function rowsOf(text: string, delimiter: string): string[][] {
  try {
    return parse(text, { ...CSV, delimiter });
  } catch (error) {
    throw new LpError('bad_file', `The URL list is not a valid table: ${messageOf(error)}.`, {
      hint: 'Close each quote that a cell opens.',
    });
  }
}

/** A line that is no row of a table is one cell. */
const cellsOf = (row: string, separator: string): string[] =>
  parse(row, { ...CSV, delimiter: separator, skip_records_with_error: true })[0] ?? [row];

function readTable(text: string, separator: string): string[] {
  const [names = [], ...rows] = rowsOf(text, separator).filter((cells) => isContent(cells.join(separator)));
  const holds = (test: (cell: string) => boolean) => (_: string, at: number) => rows.some((row) => test(row[at] ?? ''));
  const isNamed = (name: string, at: number) => URL_COLUMN.test(name) && holds(looksLikeUrl)(name, at);
  const column = [isNamed, holds(hasScheme), holds(looksLikeUrl)]
    .map((test) => names.findIndex(test))
    .find((at) => at >= 0);
  return rows.map((row) => row[column ?? 0] ?? '').filter(Boolean);
}

/** A URL may hold commas and semicolons. They part cells only where the line cannot be one URL. */
function separatorOf(line: string): string | undefined {
  if (line.includes('\t')) return '\t';
  const isOneUrl = looksLikeUrl(line) && !/[,;].*\s|^\w+:\/\/[^/?#@]*[,;][^/?#@]*([/?#]|$)/.test(line);
  return isOneUrl || /^data:/i.test(line) ? undefined : /[,;]/.exec(line.replace(/"[^"]*"/g, ''))?.[0];
}

function readLine(line: string): string {
  const text = line
    .replace(/\s#.*$/, '')
    .trim()
    .replace(/^(?:[-*]|\d+\.)\s+/, '')
    .replace(/^<(.*)>$|^\[[^\]]*\]\((.*)\)$/, '$1$2');
  const separator = separatorOf(text);
  const cells = separator || text.startsWith('"') ? cellsOf(text, separator ?? '\t') : [text];
  return cells.find(hasScheme) ?? cells.find(looksLikeUrl) ?? text;
}

function readJsonArray(text: string): string[] | undefined {
  try {
    const list: unknown = JSON.parse(text);
    return Array.isArray(list) && list.every((item) => typeof item === 'string') ? list : undefined;
  } catch {
    return undefined;
  }
}

/**
 * The URLs in a list as people save one: a URL a line, a column of a CSV or TSV table, or a JSON array, with blank
 * lines, comments and a header. Entries are given as written, so that one bad line fails alone when it is fetched.
 */
export function parseUrlList(source: string): string[] {
  const text = source
    .replace(/\r\n?/g, '\n')
    .replace(/^\ufeff/gm, '')
    .replace(/^sep=.\n/, '');
  const lines = text.split('\n').filter(isContent);
  const listed = /^\s*\[/.test(text) && readJsonArray(text);
  if (listed) return listed;

  const firstUrl = lines.findIndex((line) => looksLikeUrl(readLine(line)));
  const above = lines.slice(0, firstUrl < 0 ? 1 : firstUrl).map((line) => line.trim());
  const namesUrls = (line: string) => cellsOf(line, separatorOf(line) ?? ',').some((cell) => URL_COLUMN.test(cell));
  const header = above.findLast(namesUrls) ?? above.findLast(separatorOf);
  const separator = header && separatorOf(header);
  if (separator) return readTable(text.slice(text.lastIndexOf('\n', text.indexOf(header)) + 1), separator);
  const isHeading = (line: string, at: number) =>
    at < above.length && (namesUrls(line) || (at < firstUrl && HEADING.test(line.trim())));
  return lines.filter((line, at) => !isHeading(line, at)).map(readLine);
}
