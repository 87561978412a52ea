// Chromium cannot be told of the authorities in NODE_EXTRA_CA_CERTS, so lp has to find the sites that rest on them.
import { once } from 'node:events';
import { connect, createSecureContext, rootCertificates } from 'node:tls';
import { LRUCache } from 'lru-cache';
import type { NetworkOptions } from '../types.js';
import { isIpLiteral } from '../url.js';
import { Dialer } from './dialer.js';

const HANDSHAKE_MS = 10_000;

/** Tells whether no public authority vouches for the certificate of a URL's origin. Each origin costs one handshake. */
export function privateAuthorityTest(options: NetworkOptions): (url: string) => Promise<boolean> {
  const dialer = new Dialer(options);
  const secureContext = createSecureContext({ ca: [...rootCertificates] });

  async function isPrivatelySigned(origin: string): Promise<boolean> {
    const url = new URL(origin);
    const signal = AbortSignal.timeout(HANDSHAKE_MS);
    const { socket } = await dialer.dial(url, { allowPrivate: !options.blockPrivateNetworks, tunnel: true, signal });
    const host = url.hostname.replace(/^\[|\]$/g, '');
    const servername = isIpLiteral(url.hostname) ? undefined : host;
    const secure = connect({ socket, host, servername, secureContext, rejectUnauthorized: false });
    try {
      await once(secure, 'secureConnect', { signal });
      return !secure.authorized;
    } finally {
      secure.destroy();
    }
  }

  const known = new LRUCache<string, boolean>({ max: 1000, fetchMethod: isPrivatelySigned });
  return async (url) =>
    url.startsWith('https:') && (await known.fetch(new URL(url).origin).catch(() => false)) === true;
}
