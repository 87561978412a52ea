import { bodyOf, fromLatin1 } from './body.js';
import type { Reply } from './transport.js';
import { badUrl, bareUrl, percentDecode } from './url.js';

export const localReply = (type: string | undefined, bytes: Uint8Array, isPrivate = false): Reply => ({
  status: 200,
  statusText: 'OK',
  headers: type ? { 'content-type': type } : {},
  isPrivate,
  body: bodyOf(bytes),
});

export function readDataUrl(url: URL): Reply {
  const text = bareUrl(url);
  const comma = text.indexOf(',');
  const invalid = () =>
    badUrl(text, 'is not a valid data: URL', 'Write it as data:TYPE,TEXT or data:TYPE;base64,DATA.');
  if (comma < 0) throw invalid();
  const label = text.slice('data:'.length, comma).trim();
  const type = label.replace(/; *base64$/i, '');
  let content = percentDecode(text.slice(comma + 1));
  try {
    if (type !== label) content = atob(content);
  } catch {
    throw invalid();
  }
  const fallback = type.startsWith(';') ? `text/plain${type}` : 'text/plain;charset=US-ASCII';
  return localReply(/^[^;]+\//.test(type) ? type : fallback, fromLatin1(content));
}
