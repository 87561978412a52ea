// The messages between lp and a page process. Each may carry bytes beside it.

import type { Limits } from '@lp/base/limits';
import type { NaturalSize } from '@lp/layout/tree/svg-size';
import type { NetRequest, NetResponse } from '@lp/net/types';
import type { Action, Dialog, DialogAnswer, EngineEvent, Navigation, StorageArea } from '@lp/web/engine/contract';
import type { Trace } from '@lp/web/engine/trace';
import type { Style } from '@lp/web/read/snapshot';

export type RequestInit = Omit<NetRequest, 'body' | 'initiator' | 'signal'> & {
  integrity?: string;
  protocols?: string[];
};

/** A WebSocket's message. Bytes come as one character each. */
export interface WireMessage {
  data: string;
  isBinary: boolean;
}

export type SocketNews =
  | { type: 'opened'; protocol: string; extensions: string }
  | ({ type: 'message' } & WireMessage)
  | { type: 'closed'; code: number; reason: string; wasClean: boolean };

export type SocketOrder = ({ type: 'send' } & WireMessage) | { type: 'close'; code?: number; reason?: string };

export type ResponseHead = Pick<NetResponse, 'url' | 'status' | 'statusText' | 'headers' | 'type' | 'redirected'>;

/** An action with its files as strings of one character for each byte. */
export type WireAction =
  | Exclude<Action, { type: 'upload' | 'choose' }>
  | { type: 'upload' | 'choose'; handle: number; files: { name: string; type: string; bytes: string }[] };

export interface DocumentInit {
  url: string;
  /** The Refresh header. */
  refresh?: string;
  lastModified?: string;
  isXml?: boolean;
  securityPolicy?: string;
  encoding: string;
  referrer: string;
}

/** What the top document inherits from its tab. */
export interface TabFacts {
  hasOpener: boolean;
  name: string;
  /** How many history entries come before the document's. */
  entriesBefore: number;
  /** The document's own entries, if it has been here before. */
  ownHistory?: string;
}

export interface PageInit {
  document: DocumentInit;
  tab: TabFacts;
  userAgent: string;
  viewport: { width: number; height: number };
  limits: Limits;
  /** A script that the top document runs before its own. */
  prelude?: string;
}

export type Command =
  | { name: 'settle' | 'snapshot' | 'styles' | 'leave' }
  | { name: 'traverse'; delta: number }
  | { name: 'nextChange'; ms: number }
  | { name: 'act'; action: WireAction }
  | { name: 'evaluate'; expression: string };

export type ToPage =
  /** With the document's text. */
  | { type: 'open'; init: PageInit }
  | { type: 'close' }
  | { type: 'command'; id: number; command: Command }
  | { type: 'head'; id: number; head: ResponseHead }
  /** With the text of a frame's document. */
  | { type: 'document'; id: number; init: DocumentInit }
  /** With a part of the body. */
  | { type: 'data'; id: number }
  /** With the text of a script or stylesheet, unless the process holds it already under `key`. */
  | { type: 'source'; id: number; key: number; url: string; isOpaque: boolean }
  /** With no size if it is no image. */
  | { type: 'image'; id: number; size?: NaturalSize }
  | (SocketNews & { id: number })
  | { type: 'end'; id: number }
  | { type: 'error'; id: number; message: string }
  | { type: 'answer'; value: string | Record<string, string> | DialogAnswer };

export type ToChild =
  | (ToPage & { page: number })
  /** The first message, with the bundle that each document's context evaluates. */
  | { type: 'boot'; scriptMs: number }
  /** Frees a script or stylesheet that the process has kept. */
  | { type: 'drop'; key: number }
  /** The pages that follow are of another site. */
  | { type: 'forget' }
  /** Ends a batch. The process then runs what is due, and answers with `idle`. */
  | { type: 'turn' };

/** The document that asks. lp checks `url` against the response that made the document. */
export interface Claim {
  /** The id of the request that loaded a frame, 0 for the top document, or -1 for one with no origin. */
  scope: number;
  url: string;
}

/** The process blocks until these are answered. */
export type Question =
  | { about: 'cookies'; from: Claim }
  | { about: 'storage'; from: Claim; area: StorageArea }
  | { about: 'dialog'; dialog: Dialog };

/** What a script or stylesheet is loaded as, which decides the content types that it may have. */
export type SourceType = 'classic' | 'module' | 'json' | 'css';

/** The process blocks until a measured image has come. */
export type ImagePurpose = 'image' | 'measured image';

/** What a tab keeps for the documents that come later. */
export type Kept = 'windowName' | 'ownHistory';

export type Failure = { code: 'stale_node' | 'not_actionable' | 'evaluate_failed'; message: string };

export type FromPage =
  /** With the body. */
  | { type: 'request'; id: number; from: Claim; init: RequestInit; as?: SourceType | ImagePurpose }
  | { type: 'abort'; id: number }
  | { type: 'socket'; id: number; order: SocketOrder }
  | { type: 'question'; question: Question }
  | { type: 'cookie'; from: Claim; text: string }
  | { type: 'storage'; from: Claim; area: StorageArea; key: string | null; value: string | null }
  /** With the body. */
  | ({ type: 'navigate'; from: Claim; init: RequestInit } & Omit<Navigation, 'request'>)
  | { type: 'traverse'; delta: number }
  /** With the file. */
  | { type: 'download'; name: string }
  | { type: 'event'; event: Exclude<EngineEvent, { type: 'crash' | 'dialog' }> }
  | { type: 'url'; url: string }
  | { type: 'trace'; trace: Trace }
  | { type: 'keep'; what: Kept; value: string }
  /** The page listens for its own unloading. */
  | { type: 'awaitsLeave' }
  | { type: 'reached'; state: 'domcontentloaded' | 'load' }
  /** With the nodes as JSON, unless they are the same as last time. */
  /** `hasStyles` says that the page has begun to work out its styles. */
  | { type: 'snapshot'; hasStyles: boolean }
  /** A task has run since the last snapshot. */
  | { type: 'stale' }
  | { type: 'reply'; id: number; value?: unknown; failure?: Failure }
  | { type: 'limit'; limit: 'scriptMs' | 'domNodes' | 'domDepth' };

export type FromChild =
  | (FromPage & { page: number })
  /** Sent before a page's script runs, so that lp knows whom to blame if the process stops answering. */
  | { type: 'running'; page: number }
  /** `wakeIn` is the time until the next timer, or null when there is none. */
  | { type: 'idle'; turns: number; wakeIn: number | null; rss: number };

/** The styles of a snapshot's elements: each distinct one, with the handles of the elements that have it. */
export type SnapshotStyles = [style: Style, handles: number[]][];
