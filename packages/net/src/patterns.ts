import { LpError } from '@lp/base/errors';
import { bareUrl, portOf, tryUrl } from './url.js';

export type UrlTest = (url: URL) => boolean;

/** Whole-text match, where `*` stands for anything. It never backtracks, whatever the pattern. */
export function globMatches(parts: readonly string[], text: string): boolean {
  const first = parts[0] ?? '';
  const last = parts.at(-1) ?? '';
  if (!text.startsWith(first)) return false;
  let at = first.length;
  for (const part of parts.slice(1, -1)) {
    at = text.indexOf(part, at);
    if (at < 0) return false;
    at += part.length;
  }
  return text.length - last.length >= at && text.endsWith(last);
}

/**
 * A pattern with `*` must cover the whole URL, though it may leave out the scheme (or all before the path) and the
 * query. A pattern without one matches anywhere.
 */
export function urlMatcher(patterns: readonly string[]): UrlTest {
  const globs = patterns
    .filter(Boolean)
    .map((pattern) => (pattern.includes('*') ? pattern : `*${pattern}*`).split('*'));
  if (globs.length === 0) return () => false;
  return (url) => {
    const paths = [url.origin + url.pathname, url.host + url.pathname, url.pathname];
    const forms = [bareUrl(url), ...paths, ...paths.slice(1).map((path) => path + url.search)];
    return globs.some((glob) => forms.some((form) => globMatches(glob, form)));
  };
}

function hostTest(entry: string): UrlTest {
  if (entry === '*') return () => true;
  const [, wildcard, host = '', port] = /^(?:\w+:\/\/)?(\*?\.)?(\[.*\]|.*::.*|[^:/]*)(?::(\d+))?\/?$/.exec(entry) ?? [];
  const hostname = tryUrl(`http://${/^[^[].*:|^:/.test(host) ? `[${host}]` : host}`)?.hostname.replace(/\.$/, '');
  if (!hostname || hostname.includes('*'))
    throw new LpError('usage', `${JSON.stringify(entry)} is not a host.`, {
      hint: 'Write hosts as example.com, *.example.com or 127.0.0.1:8080.',
    });
  return (url) => {
    const name = url.hostname.replace(/\.$/, '');
    return (wildcard ? name.endsWith(`.${hostname}`) : name === hostname) && (!port || Number(port) === portOf(url));
  };
}

/** Entries are `host`, `host:port` or `*.domain`. */
export function hostMatcher(entries: readonly string[]): UrlTest {
  const tests = entries.map((entry) => hostTest(entry.trim()));
  return (url) => tests.some((test) => test(url));
}

/** The entries of each list that the other list covers too. */
export function commonHosts(first: readonly string[], second: readonly string[]): string[] {
  // An entry with a wildcard or without a port stands for more than any one name or port does.
  const sampleOf = (entry: string) =>
    tryUrl(`http://${entry.replace(/^\*?\.|^\*$/, '_.').replace(/(?<!:\d+)$/, ':1')}`);
  const coveredBy = (entries: readonly string[]) => {
    const matches = hostMatcher(entries);
    return (entry: string) => {
      const sample = sampleOf(entry);
      return sample !== undefined && matches(sample);
    };
  };
  return [...new Set([...first.filter(coveredBy(second)), ...second.filter(coveredBy(first))])];
}
