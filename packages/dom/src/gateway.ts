// Sends a page's requests. The process is not trusted: it names a URL, and this file decides who asks and what it sees.

import { messageOf } from '@lp/base/errors';
import { isJavaScriptType, isJsonType, parseMimeType } from '@lp/net/mime';
import type { Initiator, NetRequest, NetResponse, RequestKind } from '@lp/net/types';
import type { DocumentHost, DocumentSource } from '@lp/web/engine/contract';
import { decodeResource } from '@lp/web/html/encoding';
import { forbidsFraming } from '@lp/web/html/framing';
import { toDocumentSource } from '@lp/web/html/source';
import type { Payload } from './framing.js';
import { imageSizeOf } from './image-size.js';
import type { Claim, DocumentInit, FromPage, RequestInit, SourceType, ToPage } from './protocol.js';
import { SocketGateway } from './socket-gateway.js';
import type { SourceStore } from './source-store.js';

type Request = Extract<FromPage, { type: 'request' }>;
type Scope = Pick<DocumentSource, 'url' | 'isPrivate' | 'encoding'>;

const SCRIPT_KINDS = new Set<RequestKind>(['fetch', 'xhr', 'eventsource', 'beacon']);
const NO_ORIGIN = 'data:,';
const IMAGE_TYPES = 'image/avif,image/webp,image/apng,image/svg+xml,image/*,*/*;q=0.8';

const isImage = (as: Request['as']) => as === 'image' || as === 'measured image';

const originOf = (url: string): string => URL.parse(url)?.origin ?? 'null';

export const documentInit = ({ url, encoding, referrer, headers, isXml }: DocumentSource): DocumentInit => ({
  url,
  encoding,
  referrer,
  isXml,
  refresh: headers.refresh,
  lastModified: headers['last-modified'],
  securityPolicy: headers['content-security-policy'],
});

/** A form may set no other header, and no other method. */
export function navigationRequest(init: RequestInit, kind: 'document' | 'frame', body?: Uint8Array): NetRequest {
  const request = { url: String(init.url), kind, referrerPolicy: init.referrerPolicy };
  if (init.method !== 'POST') return request;
  const type = init.headers?.['content-type'] ?? '';
  const isFormType = /^(application\/x-www-form-urlencoded|multipart\/form-data|text\/plain)\b/.test(type);
  return { ...request, method: 'POST', headers: isFormType ? { 'content-type': type } : {}, body };
}

function netRequest({ init, as }: Request, body: Uint8Array | undefined): NetRequest {
  const { url, method, headers, credentials, redirect, cache, referrerPolicy } = init;
  if (isImage(as))
    return { url, kind: 'other', mode: 'no-cors', credentials: 'include', headers: { accept: IMAGE_TYPES } };
  if (as) {
    const mode = as === 'module' || as === 'json' || init.mode === 'cors' ? 'cors' : 'no-cors';
    return { url, kind: as === 'css' ? 'stylesheet' : 'script', mode, credentials, referrerPolicy };
  }
  if (init.kind === 'frame') return navigationRequest(init, 'frame', body);
  const kind = SCRIPT_KINDS.has(init.kind) ? init.kind : 'other';
  const mode = init.mode === 'navigate' ? 'same-origin' : init.mode;
  return { url, kind, method, headers, body, mode, credentials, redirect, cache, referrerPolicy, isSync: init.isSync };
}

function hasRightType(as: SourceType, response: NetResponse): boolean {
  const { essence } = parseMimeType(response.headers['content-type']);
  if (as === 'module') return isJavaScriptType(essence);
  if (as === 'json') return isJsonType(essence);
  // A document can read a stylesheet's text, so that of another origin must really be one.
  return as === 'classic' || essence === 'text/css' || response.type !== 'opaque';
}

/** Only the hashes of the strongest algorithm count, and a page may not test those of a body that it cannot read. */
async function hasIntegrity(metadata: string, bytes: Uint8Array, { type }: NetResponse): Promise<boolean> {
  const algorithm = ['sha512', 'sha384', 'sha256'].find((name) => metadata.includes(`${name}-`));
  if (!algorithm) return true;
  const digest = (await import('node:crypto')).createHash(algorithm).update(bytes).digest('base64url');
  return type !== 'opaque' && metadata.replaceAll('+', '-').replaceAll('/', '_').includes(`${algorithm}-${digest}`);
}

export class Gateway {
  readonly sockets: SocketGateway;
  readonly #host: DocumentHost;
  readonly #topUrl: string;
  readonly #sources: SourceStore;
  readonly #send: (message: ToPage, payload?: Payload) => void;
  /** The responses that the page's documents were made from. */
  readonly #scopes = new Map<number, Scope>();
  readonly #open = new Map<number, AbortController>();

  constructor(
    top: DocumentSource,
    host: DocumentHost,
    sources: SourceStore,
    send: (message: ToPage, payload?: Payload) => void,
  ) {
    this.#host = host;
    this.#topUrl = top.url;
    this.#sources = sources;
    this.#send = send;
    this.sockets = new SocketGateway(send);
    this.#addScope(0, top);
  }

  #addScope(id: number, { url, isPrivate, encoding }: DocumentSource): void {
    this.#scopes.set(id, { url, isPrivate, encoding });
  }

  /** A document may change its path, but never its origin. */
  initiatorOf({ scope: id, url }: Claim): Initiator {
    const scope = this.#scopes.get(id);
    if (!scope) return { url: NO_ORIGIN, isPrivate: [...this.#scopes.values()].every(({ isPrivate }) => isPrivate) };
    if (url === scope.url) return { url, isPrivate: scope.isPrivate };
    const origin = originOf(scope.url);
    const isOwn = origin === 'null' ? url.split(/[?#]/)[0] === scope.url.split(/[?#]/)[0] : originOf(url) === origin;
    return { url: isOwn && !url.startsWith('blob:') ? url : scope.url, isPrivate: scope.isPrivate };
  }

  async start(message: Request, body: Uint8Array | undefined): Promise<void> {
    const { id, from, as } = message;
    const controller = new AbortController();
    // The process may be blocked on a stylesheet or an image, and a server that stalls must not cost the page its script time.
    const giveUp = (): void => {
      this.#host.emit({
        type: 'signal',
        signal: { strength: 'certain', reason: `${as === 'css' ? 'a stylesheet' : 'an image'} was too slow for dom` },
      });
      controller.abort();
    };
    const deadline =
      as === 'css' || as === 'measured image' ? setTimeout(giveUp, this.#host.limits.scriptMs / 3) : undefined;
    try {
      const request = netRequest(message, body);
      const initiator = this.initiatorOf(from);
      if (this.#host.skips(request.url)) return this.#send({ type: 'error', id, message: 'The URL is blocked.' });
      // A beacon outlives its page.
      if (request.kind !== 'beacon') this.#open.set(id, controller);
      if (message.init.kind === 'websocket') {
        const protocols = Array.from(message.init.protocols ?? [], String);
        const socket = await this.#host.connect({ url: String(request.url), protocols, initiator });
        return controller.signal.aborted ? socket.close() : this.sockets.add(id, socket);
      }
      const response = await this.#host.fetch({ ...request, initiator, signal: controller.signal });
      if (isImage(as)) this.#send({ type: 'image', id, size: await imageSizeOf(response) });
      else if (as) await this.#sendSource(message, as, response);
      else if (request.kind === 'frame') await this.#sendDocument(id, response, initiator);
      else await this.#sendBody(id, response);
    } catch (error) {
      // The cause would tell a page about hosts and redirects that it may not see.
      this.#send({ type: 'error', id, message: 'Failed to fetch' });
      if (!controller.signal.aborted) this.#host.emit({ type: 'console', level: 'error', text: messageOf(error) });
    } finally {
      clearTimeout(deadline);
      this.#open.delete(id);
    }
  }

  async #sendBody(id: number, response: NetResponse): Promise<void> {
    const { url, status, statusText, exposedHeaders: headers, type, redirected } = response;
    if (type === 'opaque' || type === 'opaqueredirect') {
      response.cancel();
      this.#send({
        type: 'head',
        id,
        head: { url: '', status: 0, statusText: '', headers: {}, type, redirected: false },
      });
    } else {
      this.#send({ type: 'head', id, head: { url, status, statusText, headers, type, redirected } });
      for await (const chunk of response.chunks()) this.#send({ type: 'data', id }, chunk);
    }
    this.#send({ type: 'end', id });
  }

  async #sendSource({ id, from, init }: Request, as: SourceType, response: NetResponse): Promise<void> {
    const { url, status, headers } = response;
    if (status < 200 || status > 299 || !hasRightType(as, response)) {
      response.cancel();
      throw new Error(`Failed to load ${url}: status ${status}, type ${headers['content-type'] ?? 'none'}.`);
    }
    const bytes = await response.bytes();
    if (init.integrity && !(await hasIntegrity(init.integrity, bytes, response)))
      throw new Error(`${url} does not match its integrity attribute.`);
    const isUtf8 = as === 'module' || as === 'json';
    const type = isUtf8 ? undefined : headers['content-type'];
    const fallback = (!isUtf8 && this.#scopes.get(from.scope)?.encoding) || 'UTF-8';
    const charset = `${type} ${fallback}`;
    const about = { type: 'source', id, url, isOpaque: response.type === 'opaque' } as const;
    const known = this.#sources.find(url, bytes, charset);
    if (known !== undefined) return this.#send({ ...about, key: known });
    const text = await decodeResource(bytes, type, fallback);
    this.#send({ ...about, key: this.#sources.add(url, bytes, charset) }, text);
  }

  async #sendDocument(id: number, response: NetResponse, initiator: Initiator): Promise<void> {
    if (response.status === 204 || forbidsFraming(response.headers, response.url, [initiator.url, this.#topUrl])) {
      response.cancel();
      throw new Error(`${response.url} cannot be shown in a frame.`);
    }
    const isSameOrigin = originOf(response.url) === originOf(initiator.url);
    const referrer = isSameOrigin ? (initiator.url.split('#')[0] as string) : `${originOf(initiator.url)}/`;
    const source = await toDocumentSource(response, await response.bytes(), referrer);
    this.#addScope(id, source);
    this.#send({ type: 'document', id, init: documentInit(source) }, source.html);
  }

  abort(id: number): void {
    this.#open.get(id)?.abort();
    this.sockets.drop(id);
  }

  abortAll(): void {
    for (const controller of this.#open.values()) controller.abort();
  }
}
