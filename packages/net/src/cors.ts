// What a page may send and see, by the Fetch standard.
import { LpError } from '@lp/base/errors';
import { isJavaScriptType, parseMimeType } from './mime.js';
import type { HeaderMap, NetResponse, RequestKind } from './types.js';
import { bareUrl } from './url.js';

const FORBIDDEN =
  /^(accept-(charset|encoding)|access-control-request-.*|connection|content-length|cookie2?|date|dnt|expect|host|keep-alive|origin|referer|set-cookie|te|trailer|transfer-encoding|upgrade|user-agent|via|proxy-.*|sec-.*)$/;
const SIMPLE_TYPES = new Set(['application/x-www-form-urlencoded', 'multipart/form-data', 'text/plain']);
const ALWAYS_EXPOSED = [
  'cache-control',
  'content-language',
  'content-length',
  'content-type',
  'expires',
  'last-modified',
  'pragma',
];

export const isForbiddenHeader = (name: string): boolean => FORBIDDEN.test(name);

export const isSimpleMethod = (method: string): boolean => method === 'GET' || method === 'HEAD' || method === 'POST';

export function isSimpleHeader(name: string, value: string): boolean {
  if (value.length > 128) return false;
  if (name === 'content-type') return SIMPLE_TYPES.has((value.split(';', 1)[0] as string).trim().toLowerCase());
  if (name === 'range') return /^bytes=\d+-\d*$/.test(value);
  return name === 'accept' || name === 'accept-language' || name === 'content-language';
}

const listOf = (header = '') => header.split(',').map((item) => item.trim());

export const corsError = (url: URL, why: string): LpError =>
  new LpError('cors', `The page may not read ${bareUrl(url)}: ${why}.`, {
    hint: 'A browser refuses this too. The server must allow the origin of the page.',
    url: bareUrl(url),
  });

export interface CorsRequest {
  url: URL;
  origin: string;
  withCredentials: boolean;
}

/** Undefined when the response may be shared with the page. */
export function corsRefusal({ url, origin, withCredentials }: CorsRequest, headers: HeaderMap): LpError | undefined {
  const allowed = headers['access-control-allow-origin'];
  if (allowed !== origin && (allowed !== '*' || withCredentials))
    return corsError(url, `Access-Control-Allow-Origin is ${allowed ?? 'missing'}, and the origin is ${origin}`);
  if (withCredentials && headers['access-control-allow-credentials'] !== 'true')
    return corsError(url, 'Access-Control-Allow-Credentials is not true');
  return undefined;
}

/** Undefined when the answer to a preflight allows the method and headers. */
export function preflightRefusal(
  request: CorsRequest,
  method: string,
  names: readonly string[],
  { status, headers }: { status: number; headers: HeaderMap },
): LpError | undefined {
  const allows = (list: string[], item: string) =>
    list.includes(item) || (list.includes('*') && !request.withCredentials);
  if (status < 200 || status > 299) return corsError(request.url, `its preflight was answered with ${status}`);
  if (!isSimpleMethod(method) && !allows(listOf(headers['access-control-allow-methods']), method))
    return corsError(request.url, `its preflight does not allow ${method}`);
  const allowed = listOf(headers['access-control-allow-headers']?.toLowerCase());
  const refused = names.find((name) => !allows(allowed, name));
  return refused
    ? corsError(request.url, `its preflight does not allow the header ${refused}`)
    : corsRefusal(request, headers);
}

export function exposedHeaders(headers: HeaderMap, type: NetResponse['type'], withCredentials: boolean): HeaderMap {
  if (type === 'opaque' || type === 'opaqueredirect') return {};
  const { 'set-cookie': _cookie, 'set-cookie2': _cookie2, ...visible } = headers;
  if (type === 'basic') return visible;
  const named = listOf(headers['access-control-expose-headers']?.toLowerCase());
  if (named.includes('*') && !withCredentials) return visible;
  return Object.fromEntries(
    Object.entries(visible).filter(([name]) => ALWAYS_EXPOSED.includes(name) || named.includes(name)),
  );
}

export const forbidsSniffing = (headers: HeaderMap): boolean =>
  /^\s*nosniff/i.test(headers['x-content-type-options'] ?? '');

/** Whether a browser refuses to use a response of this type as a script or a stylesheet. */
export function hasWrongType(kind: RequestKind, headers: HeaderMap): boolean {
  if (kind !== 'script' && kind !== 'stylesheet') return false;
  const { essence } = parseMimeType(headers['content-type']);
  if (kind === 'stylesheet') return forbidsSniffing(headers) && essence !== 'text/css';
  return forbidsSniffing(headers) ? !isJavaScriptType(essence) : /^(audio|image|video)\/|^text\/csv$/.test(essence);
}
