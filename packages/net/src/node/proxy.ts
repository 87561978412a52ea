// The user's proxy: which one a URL goes through, and the tunnel through it.
import type { Socket } from 'node:net';
import { LpError } from '@lp/base/errors';
import ipaddr from 'ipaddr.js';
import { unbracket } from '../address.js';
import { basicAuthorization, fromWire } from '../headers.js';
import { hostMatcher, type UrlTest } from '../patterns.js';
import type { HeaderMap, NetworkOptions } from '../types.js';
import { isHttp, isIpLiteral, percentDecode, portOf, tryUrl } from '../url.js';
import { clientOn } from './client.js';

const SOCKS5 = /^socks(?:5h?)?:$/;
const SOCKS_PORT = '1080';

export const proxyError = (proxy: URL, why: string): LpError =>
  new LpError('proxy', `The proxy ${proxy.host} failed: ${why}`, {
    hint: 'Check --http-proxy, or HTTP_PROXY, HTTPS_PROXY or ALL_PROXY, with its user and password, or list the host in NO_PROXY.',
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

function parseProxy(text: string): URL {
  const proxy = tryUrl(text.includes('://') ? text : `http://${text}`);
  if (!proxy?.hostname || !(isHttp(proxy) || SOCKS5.test(proxy.protocol)))
    throw new LpError(
      'usage',
      proxy?.hostname ? `lp cannot use a ${proxy.protocol} proxy.` : 'The proxy is not a valid URL.',
      {
        hint: 'In --http-proxy, HTTP_PROXY, HTTPS_PROXY or ALL_PROXY, give one such as http://user:password@host:3128 or socks5://host.',
      },
    );
  if (!isHttp(proxy)) proxy.port ||= SOCKS_PORT;
  return proxy;
}

export function proxyChooser({ proxy, noProxy = '' }: NetworkOptions): (url: URL) => URL | undefined {
  if (!proxy) return () => undefined;
  // One proxy for all is checked now. That of a scheme is checked when it is needed, as it may be meant for other programs.
  if (typeof proxy === 'string') parseProxy(proxy);
  const { http, https } = typeof proxy === 'string' ? { http: proxy, https: proxy } : proxy;
  const bypasses = noProxy
    .split(/[\s,]+/)
    .filter(Boolean)
    .map(bypassTest);
  return (url) => {
    const text = url.protocol === 'https:' ? https : http;
    return text && !bypasses.some((test) => test(url)) ? parseProxy(text) : undefined;
  };
}

/** Asks the proxy at the other end of a socket to carry it on to a host, whose name the proxy resolves. */
export async function openTunnel(socket: Socket, proxy: URL, target: URL): Promise<void> {
  if (isHttp(proxy)) {
    const authority = `${target.hostname}:${portOf(target)}`;
    const status = await new Promise<number>((resolve, reject) =>
      clientOn(socket, proxy.origin).dispatch(
        { method: 'CONNECT', path: authority, headers: { host: authority, ...proxyHeaders(proxy) } },
        {
          onRequestStart() {},
          onRequestUpgrade: (_controller, status) => resolve(status),
          onResponseError: (_controller, error) => reject(error),
        },
      ),
    );
    if (status >= 300) throw new Error(`it answered ${status} when asked for ${authority}.`);
    return;
  }
  const { SocksClient } = (await import('socks')).default;
  const [userId, password] = [proxy.username, proxy.password].map((part) => fromWire(percentDecode(part)));
  await SocksClient.createConnection({
    command: 'connect',
    existing_socket: socket,
    proxy: { type: 5, host: unbracket(proxy.hostname), port: portOf(proxy), userId, password },
    destination: { host: unbracket(target.hostname), port: portOf(target) },
  });
}
