// The user's HTTP proxy.
import type { Socket } from 'node:net';
import { LpError } from '@lp/base/errors';
import ipaddr from 'ipaddr.js';
import { unbracket } from '../address.js';
import { basicAuthorization } from '../headers.js';
import { hostMatcher, type UrlTest } from '../patterns.js';
import type { HeaderMap, NetworkOptions } from '../types.js';
import { isHttp, isIpLiteral, portOf, tryUrl } from '../url.js';

const MAX_REPLY_BYTES = 64 * 1024;

export const proxyError = (proxy: URL, why: string): LpError =>
  new LpError('proxy', `The proxy ${proxy.host} failed: ${why}`, {
    hint: 'Check --http-proxy or HTTPS_PROXY, with its user and password, or list the host in NO_PROXY.',
  });

export const proxyHeaders = (proxy: URL): HeaderMap =>
  proxy.username ? { 'proxy-authorization': basicAuthorization(proxy) } : {};

/** One entry of NO_PROXY: `*`, a range of addresses, or a host with its subdomains. */
function bypassTest(entry: string): UrlTest {
  if (ipaddr.isValidCIDR(entry)) {
    const range = ipaddr.parseCIDR(entry);
    return ({ hostname }) =>
      isIpLiteral(hostname) && ipaddr.subnetMatch(ipaddr.parse(unbracket(hostname)), { range }, '') === 'range';
  }
  const host = entry.replace(/^\*?\./, '');
  try {
    return hostMatcher(/^[\d.:]+$|^\*$|::/.test(host) ? [host] : [host, `*.${host}`]);
  } catch {
    // The variable is shared with other programs, which know other forms.
    return () => false;
  }
}

export function proxyChooser({ proxy: text, noProxy = '' }: NetworkOptions): (url: URL) => URL | undefined {
  if (!text) return () => undefined;
  const proxy = tryUrl(text.includes('://') ? text : `http://${text}`);
  if (!proxy || !isHttp(proxy))
    throw new LpError('usage', proxy ? `lp cannot use a ${proxy.protocol} proxy.` : 'The proxy is not a valid URL.', {
      hint: 'Give an HTTP proxy, such as http://user:password@host:3128.',
    });
  const bypasses = noProxy
    .split(/[\s,]+/)
    .filter(Boolean)
    .map(bypassTest);
  return (url) => (bypasses.some((test) => test(url)) ? undefined : proxy);
}

/** Sends CONNECT. The socket then emits `tunnel`, or `error`. */
export function openTunnel(socket: Socket, proxy: URL, target: URL): Socket {
  const authority = `${target.hostname}:${portOf(target)}`;
  const lines = Object.entries({ host: authority, ...proxyHeaders(proxy) }).map(
    ([name, value]) => `${name}: ${value}\r\n`,
  );
  let reply = '';
  const hungUp = () => socket.destroy(new Error('it closed the connection.'));
  const read = () => {
    for (let chunk: Buffer | null = socket.read(); chunk; chunk = socket.read()) reply += chunk.toString('latin1');
    const end = /\r?\n\r?\n/.exec(reply);
    if (!end && reply.length < MAX_REPLY_BYTES) return;
    socket.off('readable', read).off('end', hungUp);
    const status = /^HTTP\/1\.\d (\d{3})/.exec(reply)?.[1];
    if (!end || !status?.startsWith('2')) {
      socket.destroy(new Error(`it answered ${status ?? 'nonsense'} when asked for ${authority}.`));
      return;
    }
    const early = reply.slice(end.index + end[0].length);
    if (early) socket.unshift(Buffer.from(early, 'latin1'));
    socket.emit('tunnel');
  };
  socket
    .on('readable', read)
    .on('end', hungUp)
    .write(`CONNECT ${authority} HTTP/1.1\r\n${lines.join('')}\r\n`);
  return socket;
}
