import { isDeepStrictEqual } from 'node:util';
import { LpError } from '@lp/base/errors';
import { parseJsonFile } from '@lp/base/files/text';
import { COOKIE_HINT, isTrue, toCookie } from '@lp/net/cookie-fields';
import type { Cookie } from '@lp/net/types';

const isQuoted = (cell: string): boolean => /^".*"$/.test(cell);
const unquote = (cell: string): string => cell.slice(1, -1).replaceAll('""', '"');

const HTTP_ONLY = '#HttpOnly_';

/** Undefined for a comment or a blank line. */
function parseNetscapeLine(raw: string, where: string): Cookie | undefined {
  const httpOnly = raw.trimStart().startsWith(HTTP_ONLY);
  const line = raw.trim().slice(httpOnly ? HTTP_ONLY.length : 0);
  if (!line || /^"?#/.test(line)) return undefined;
  const cells = line.split(line.includes('\t') ? / *\t */ : / +/);
  // A spreadsheet may have put every cell in quotes. Quotes round a value alone are part of it.
  const [host = '', subdomains, path, secure, expires, name, ...value] = cells.every(isQuoted)
    ? cells.map(unquote)
    : cells;
  const domain = (isTrue(subdomains) ? '.' : '') + host.replace(/^\./, '');
  return toCookie({ name, value: value.join(' ').trim(), domain, path, secure, expires, httpOnly }, where);
}

function printNetscapeLine({ name, value, domain, path, secure, expires, httpOnly }: Cookie): string {
  const flag = (isSet: boolean) => (isSet ? 'TRUE' : 'FALSE');
  const cells = [
    domain,
    flag(domain.startsWith('.')),
    path,
    flag(secure),
    Math.max(0, Math.floor(expires)),
    name,
    value,
  ];
  return (httpOnly ? HTTP_ONLY : '') + cells.join('\t');
}

/** A cookie as JSON, with the other fields that its entry had, and its expiry under the name that the entry used. */
function printJsonEntry({ expires, ...cookie }: Cookie, earlier: unknown): unknown {
  const fields = Object(earlier) as Record<string, unknown>;
  const expiry = ['expirationDate', 'expiry'].find((name) => name in fields) ?? 'expires';
  return { ...fields, ...cookie, [expiry]: expires };
}

/** A file's entries as they stand in it, and the way to write it again in the same format. */
interface CookieFile {
  entries: { source: unknown; cookie: Cookie | undefined }[];
  printEntry(cookie: Cookie, earlier?: unknown): unknown;
  print(sources: unknown[]): string;
}

function openCookieFile(text: string, file: string): CookieFile {
  if (!/^\s*(?:[[{]|$)/.test(text)) {
    const lines = text.replace(/\n$/, '').split('\n');
    return {
      entries: lines.map((source, index) => ({
        source,
        cookie: parseNetscapeLine(source, `Line ${index + 1} of ${file}`),
      })),
      printEntry: printNetscapeLine,
      print: (sources) => `${sources.join('\n')}\n`,
    };
  }
  const parsed = text.trim() ? (parseJsonFile(text, file) as unknown[] | { cookies?: unknown }) : [];
  const list = Array.isArray(parsed) ? parsed : parsed.cookies;
  if (!Array.isArray(list)) throw new LpError('bad_file', `${file} holds no list of cookies.`, { hint: COOKIE_HINT });
  return {
    entries: list.map((source, index) => ({ source, cookie: toCookie(source, `Cookie ${index + 1} in ${file}`) })),
    printEntry: printJsonEntry,
    print: (cookies) => `${JSON.stringify(list === parsed ? cookies : { ...parsed, cookies }, null, 2)}\n`,
  };
}

export const parseCookieFile = (text: string, file: string): Cookie[] =>
  openCookieFile(text, file).entries.flatMap(({ cookie }) => cookie ?? []);

const byKey = (cookies: readonly Cookie[]) => new Map(cookies.map((cookie) => [keyOf(cookie), cookie]));
const keyOf = ({ domain, path, name }: Cookie): string => JSON.stringify([domain, path, name]);

/** The text of a cookie file with the changes that a run made. All else stays, also what another run has saved since. */
export function updateCookieFile(
  text: string,
  file: string,
  before: readonly Cookie[],
  after: readonly Cookie[],
): string {
  const { entries, printEntry, print } = openCookieFile(text, file);
  const [old, unwritten] = [byKey(before), byKey(after)];
  const kept = entries.flatMap(({ source, cookie }) => {
    if (!cookie) return [source];
    const key = keyOf(cookie);
    const now = unwritten.get(key);
    unwritten.delete(key);
    if (isDeepStrictEqual(now, old.get(key))) return [source];
    return now ? [printEntry(now, source)] : [];
  });
  return print([...kept, ...Array.from(unwritten.values(), (cookie) => printEntry(cookie))]);
}
