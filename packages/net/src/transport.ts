import { LpError, messageOf } from '@lp/base/errors';
import type { Limits } from '@lp/base/limits';
import type { HeaderMap, NetResponse, NetSocket } from './types.js';
import { bareUrl } from './url.js';

/** One request on the wire, after cookies, CORS and the guards on its URL. */
export interface Hop {
  url: URL;
  method: string;
  headers: HeaderMap;
  body: Uint8Array | undefined;
  /** When false, the transport refuses to connect to a loopback or private address. */
  allowPrivate: boolean;
  signal: AbortSignal | undefined;
  tab?: object;
  /** The limits on the size of the body. */
  limits: Limits;
}

export type Body = Pick<NetResponse, 'bytes' | 'chunks' | 'cancel'>;

export interface Reply {
  status: number;
  statusText: string;
  /** Values hold one character for each byte. */
  headers: HeaderMap;
  isPrivate: boolean;
  fromCache?: boolean;
  /** Decompressed, and held to the size limits. */
  body: Body;
}

/** All that the network layer needs from a runtime. It follows no redirect and sends no write twice. */
export interface Transport {
  /** The value of Accept-Encoding, unless the runtime sends its own. */
  readonly encodings?: string;
  send(hop: Hop): Promise<Reply>;
  /** False when the name does not resolve. */
  isPrivate(hostname: string): Promise<boolean>;
  /** The hop is the handshake, with an `http:` or `https:` URL. */
  openSocket?(hop: Hop, protocols: string[]): Promise<NetSocket>;
  /** A digest in hexadecimal, by a name such as `md5`, which the web's own crypto lacks. */
  hash?(algorithm: string, bytes: Uint8Array): string;
  readFile?(url: URL): Promise<Reply>;
  close(): Promise<void>;
}

/** A reply that breaks HTTP's syntax. Chromium forgives more than lp's parser does, and so may still read it. */
export class MalformedReplyError extends LpError {
  constructor(url: URL, cause: unknown) {
    super('bad_response', `${url.host} did not answer in valid HTTP: ${messageOf(cause)}.`, {
      hint: 'Check the port, and whether the URL should start with https. --engine browser forgives more.',
      url: bareUrl(url),
      cause,
    });
  }
}
