// What a Content Security Policy says about `script` elements. Its other directives are not enforced.
import type { ScriptFacts } from '../services.js';

const HOST_SOURCE = /^(?:([a-z][a-z\d+.-]*):\/\/)?(\*|(?:\*\.)?[^/:*']+)(?::(\d+|\*))?(\/[^?#]*)?/i;

const hasScheme = (url: URL, scheme: string): boolean =>
  url.protocol === scheme || (scheme === 'http:' && url.protocol === 'https:');

function matchesUrl(source: string, url: URL, self: URL | null): boolean {
  if (source === '*') return /^https?:$/.test(url.protocol);
  if (source.toLowerCase() === "'self'") return url.host === self?.host && hasScheme(url, self.protocol);
  if (source.endsWith(':')) return hasScheme(url, source.toLowerCase());
  const [, scheme, pattern, port = '', path = '/'] = HOST_SOURCE.exec(source) ?? [];
  if (!pattern || !hasScheme(url, scheme ? `${scheme.toLowerCase()}:` : (self?.protocol ?? 'http:'))) return false;
  const host = pattern.toLowerCase();
  return (
    (host.startsWith('*') ? url.hostname.endsWith(host.slice(1)) : url.hostname === host) &&
    (port === '*' || port === url.port || (url.port === '' && (port === '80' || port === '443'))) &&
    (path.endsWith('/') ? url.pathname.startsWith(path) : url.pathname === path)
  );
}

function matchesHash(source: string, { code, integrity }: ScriptFacts): boolean {
  const [, algorithm, digest] = /^'(sha(?:256|384|512))-(.+)'$/i.exec(source) ?? [];
  if (!algorithm || !digest) return false;
  if (code === undefined) return integrity?.includes(digest) === true;
  const { createHash } = process.getBuiltinModule('node:crypto');
  return createHash(algorithm).update(code).digest().equals(Buffer.from(digest, 'base64'));
}

function listAllows(sources: string[], script: ScriptFacts, self: URL | null): boolean {
  const has = (pattern: RegExp) => sources.some((source) => pattern.test(source));
  if (sources.some((source) => source === `'nonce-${script.nonce}'` || matchesHash(source, script))) return true;
  if (has(/^'strict-dynamic'$/i)) return !script.isFromParser;
  if (script.url === undefined) return has(/^'unsafe-inline'$/i) && !has(/^'(nonce|sha\d+)-/i);
  const url = new URL(script.url);
  return sources.some((source) => matchesUrl(source, url, self));
}

/** `policies` is as in the header, where commas divide several. Each must allow the script. */
export function allowsScript(policies: string, script: ScriptFacts, origin: string): boolean {
  return policies.split(',').every((policy) => {
    const directives = policy.split(';').map((directive) => directive.trim().split(/\s+/));
    const named = (wanted: string) => directives.find(([name]) => name?.toLowerCase() === wanted);
    const sources = (named('script-src-elem') ?? named('script-src') ?? named('default-src'))?.slice(1);
    return !sources || listAllows(sources, script, URL.parse(origin));
  });
}
