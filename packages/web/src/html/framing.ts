import type { HeaderMap } from '@lp/net/types';

const DEFAULT_PORTS: Record<string, string> = { 'http:': '80', 'https:': '443' };

/** Whether a source expression of a Content-Security-Policy covers the origin of `ancestor`. */
function covers(source: string, ancestor: URL, self: URL): boolean {
  if (source === '*') return true;
  if (source === "'self'") return ancestor.origin === self.origin;
  const hasScheme = (scheme: string) => ancestor.protocol === scheme || ancestor.protocol === scheme.replace(':', 's:');
  if (/^[a-z]+:$/.test(source)) return hasScheme(source);
  const [, scheme = self.protocol, host, port] = /^(?:([a-z]+:)\/\/)?([^:/']+)(?::(\d+|\*))?/.exec(source) ?? [];
  if (!host || !hasScheme(scheme)) return false;
  const hasHost = host.startsWith('*') ? ancestor.hostname.endsWith(host.slice(1)) : ancestor.hostname === host;
  const usualPort = DEFAULT_PORTS[ancestor.protocol];
  return hasHost && (port === '*' || (port ?? usualPort) === (ancestor.port || usualPort));
}

/** Whether `frame-ancestors` or X-Frame-Options keeps a response out of a frame inside the documents at these URLs. */
export function forbidsFraming(headers: HeaderMap, url: string, ancestorUrls: readonly string[]): boolean {
  const self = new URL(url);
  const ancestors = ancestorUrls.map((ancestor) => new URL(ancestor));
  const lists = (headers['content-security-policy'] ?? '')
    .toLowerCase()
    .split(/[;,]/)
    .map((directive) => directive.trim().split(/\s+/))
    .filter(([name]) => name === 'frame-ancestors');
  if (lists.length > 0)
    return lists.some(([, ...sources]) => ancestors.some((at) => !sources.some((source) => covers(source, at, self))));
  const options = (headers['x-frame-options'] ?? '').toLowerCase().split(/\s*,\s*/);
  return (
    options.includes('deny') || (options.includes('sameorigin') && ancestors.some((at) => at.origin !== self.origin))
  );
}
