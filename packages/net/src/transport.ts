import type { HeaderMap, NetResponse } from './types.js';

/** One request on the wire, after cookies, CORS and the guards on its URL. */
export interface Hop {
  url: URL;
  method: string;
  headers: HeaderMap;
  body: Uint8Array | undefined;
  /** When false, the transport refuses to connect to a loopback or private address. */
  allowPrivate: boolean;
  signal: AbortSignal | undefined;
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
  readFile?(url: URL): Promise<Reply>;
  close(): Promise<void>;
}
