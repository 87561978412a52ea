import { unlessAborted } from '@lp/base/abort';
import type CachePolicy from 'http-cache-semantics';
import { LRUCache } from 'lru-cache';
import { bodyOf, concat } from './body.js';
import type { Body, Hop, Reply, Transport } from './transport.js';
import { isWrite, type NetRequest } from './types.js';
import { bareUrl } from './url.js';

const CAPACITY = 64 * 1024 * 1024;
const MAX_ENTRY = CAPACITY / 4;
/** Small responses count as this much, which caps their number too. */
const MIN_WEIGHT = CAPACITY / 1024;
const CONDITIONS = ['if-match', 'if-modified-since', 'if-none-match', 'if-unmodified-since', 'range'];

type Mode = NonNullable<NetRequest['cache']>;

interface Entry {
  policy: CachePolicy;
  reply: Omit<Reply, 'body'>;
  bytes: Uint8Array;
  /** It may be personal, so a page on another site must not get it by asking without credentials. */
  hadCredentials: boolean;
}

let Policy: typeof CachePolicy | undefined;

const policyRequest = ({ url, headers }: Hop) => ({ url: url.pathname + url.search, method: 'GET', headers });
const hasCredentials = ({ headers }: Hop) => 'cookie' in headers || 'authorization' in headers;
const mayHave = ({ reply, hadCredentials }: Entry, hop: Hop) =>
  (hop.allowPrivate || !reply.isPrivate) && (!hadCredentials || hasCredentials(hop));
const replay = ({ reply, bytes }: Entry): Reply => ({ ...reply, fromCache: true, body: bodyOf(bytes) });

const mightBeStored = ({ status, headers }: Reply) =>
  status === 200 &&
  Boolean(headers['cache-control'] || headers.expires || headers.etag || headers['last-modified']) &&
  !headers['cache-control']?.includes('no-store');

/** Hands the whole body to `keep` once the reader has had all of it. */
function tee(body: Body, keep: (bytes: Uint8Array) => void): Body {
  return {
    async bytes() {
      const bytes = await body.bytes();
      keep(bytes);
      return bytes;
    },
    async *chunks() {
      const seen: Uint8Array[] = [];
      let size = 0;
      for await (const chunk of body.chunks()) {
        size += chunk.length;
        if (size <= MAX_ENTRY) seen.push(chunk);
        yield chunk;
      }
      if (size <= MAX_ENTRY) keep(concat(seen));
    },
    cancel: () => body.cancel(),
  };
}

/** A private, in-memory HTTP cache in front of a transport. */
export class HttpCache {
  readonly #transport: Transport;
  readonly #entries = new LRUCache<string, Entry>({
    maxSize: CAPACITY,
    sizeCalculation: ({ bytes }) => Math.max(bytes.length, MIN_WEIGHT),
  });
  readonly #loading = new Map<string, Promise<unknown>>();
  /** Files that were not fresh when they came, so that waiting for another's copy would gain nothing. */
  readonly #neverFresh = new LRUCache<string, true>({ max: 1000 });

  constructor(transport: Transport) {
    this.#transport = transport;
  }

  /** With `share`, requests for a file that is on its way wait for it. */
  async send(hop: Hop, mode: Mode, share: boolean): Promise<Reply> {
    const key = bareUrl(hop.url);
    if (isWrite(hop.method)) this.#entries.delete(key);
    if (hop.method !== 'GET' || mode === 'no-store' || CONDITIONS.some((name) => name in hop.headers))
      return this.#transport.send(hop);

    const loading = share && this.#loading.get(key);
    if (loading) await unlessAborted(loading, hop.signal);
    const stored = mode === 'reload' ? undefined : this.#entries.get(key);
    const entry = stored && mayHave(stored, hop) ? stored : undefined;
    if (entry && (mode === 'force-cache' || entry.policy.satisfiesWithoutRevalidation(policyRequest(hop))))
      return replay(entry);
    if (loading && entry) this.#neverFresh.set(key, true);

    const reply = this.#load(key, hop, entry, share);
    if (share && !loading && !this.#neverFresh.get(key)) {
      const done = reply.then(({ body }) => (this.#neverFresh.get(key) ? undefined : body.bytes())).catch(() => {});
      this.#loading.set(
        key,
        done.then(() => this.#loading.delete(key)),
      );
    }
    return reply;
  }

  async #load(key: string, hop: Hop, stale: Entry | undefined, share: boolean): Promise<Reply> {
    const request = policyRequest(hop);
    const conditional = stale?.policy.revalidationHeaders(request) as Hop['headers'] | undefined;
    const reply = await this.#transport.send(conditional ? { ...hop, headers: conditional } : hop);
    const { 'set-cookie': cookies, ...headers } = reply.headers;

    if (stale && Policy && reply.status === 304) {
      const { 'content-length': _length, 'content-encoding': _encoding, ...updates } = headers;
      stale.reply = { ...stale.reply, headers: { ...stale.reply.headers, ...updates } };
      stale.policy = new Policy(request, stale.reply, { shared: false });
      return { ...replay(stale), headers: { ...stale.reply.headers, ...(cookies && { 'set-cookie': cookies }) } };
    }

    this.#entries.delete(key);
    let policy: CachePolicy | undefined;
    if (mightBeStored(reply)) {
      Policy ??= (await import('http-cache-semantics')).default;
      policy = new Policy(request, { status: reply.status, headers }, { shared: false });
    }
    if (!policy?.storable() || (policy.stale() && !headers.etag && !headers['last-modified'])) {
      if (share) this.#neverFresh.set(key, true);
      return reply;
    }
    const { body, ...head } = reply;
    const entry = { policy, reply: { ...head, headers }, hadCredentials: hasCredentials(hop) };
    const kept = tee(body, (bytes) => {
      if (bytes.length <= MAX_ENTRY) this.#entries.set(key, { ...entry, bytes });
    });
    if (!share) return { ...head, body: kept };
    // Others may be waiting for this file, so it is read to its end whatever this reader does.
    const bytes = kept.bytes();
    bytes.catch(() => {});
    return { ...head, body: bodyOf(bytes) };
  }
}
