import { LpError } from '@lp/base/errors';
import type { Limits } from '@lp/base/limits';
import type { HeaderMap, NetRequest, NetResponse, NetSocket, SocketRequest } from '@lp/net/types';
import type { Snapshot } from '../read/snapshot.js';
import type { Trace } from './trace.js';

export const ENGINES = ['static', 'dom', 'browser'] as const;
export type EngineName = (typeof ENGINES)[number];

export const VIEWPORT = { width: 1280, height: 720 } as const;

/** How long an action waits for an element that is covered or moving. */
export const COVERED_MS = 10_000;

export interface UploadFile {
  name: string;
  type: string;
  bytes: Uint8Array;
}

/** `Page` has already found the element, and checked that it is visible, enabled and of the right kind. */
export type Action =
  | { type: 'click' | 'dblclick' | 'rightClick' | 'hover'; handle: number }
  /** The two halves of a drag: the button goes down on one element, and comes up on another. */
  | { type: 'grab' | 'drop'; handle: number }
  /** Types key by key at the end of what the field holds. */
  | { type: 'type'; handle: number; text: string }
  | { type: 'fill'; handle: number; value: string }
  /** `key` is in Playwright's form, such as `Enter`, `a` or `Control+a`. With no handle it goes to the focused element. */
  | { type: 'press'; handle?: number; key: string }
  /** `indexes` count the `option` descendants of the select. */
  | { type: 'select'; handle: number; indexes: number[] }
  | { type: 'upload'; handle: number; files: UploadFile[] }
  /** Clicks an element, and gives the files to the chooser that this opens. */
  | { type: 'choose'; handle: number; files: UploadFile[] }
  | { type: 'resize'; handle?: undefined; width: number; height: number }
  | { type: 'scroll'; handle?: number; x: number; y: number };

export const noChooserError = (url: string): LpError =>
  new LpError('not_actionable', 'The element is not a file input, and opens no file chooser.', {
    hint: 'Name the input[type=file], or the button that opens it.',
    url,
  });

/**
 * Evidence that a page needs a dearer engine.
 * `certain` moves the page at once. `suspect` moves it only if an element never comes or the page stays empty.
 */
export interface Signal {
  strength: 'certain' | 'suspect';
  /** A short phrase for users that is the same for all pages of the kind, such as `the page drew on a canvas`. */
  reason: string;
}

export interface Dialog {
  type: 'alert' | 'confirm' | 'prompt' | 'beforeunload';
  message: string;
}

/** How dialogs are answered. They block the page, so the answer is set ahead of time. */
export interface DialogAnswer {
  accept: boolean;
  text?: string;
}

export type WarningCode =
  | 'form_not_sent'
  | 'link_not_followed'
  | 'frame_not_loaded'
  | 'download_failed'
  | 'request_refused'
  | 'nothing_matched'
  | 'long_poll'
  | 'never_idle'
  | 'engine_pinned';

export type EngineEvent =
  | { type: 'signal'; signal: Signal }
  | { type: 'console'; level: string; text: string }
  /** An exception that the page did not catch. */
  | { type: 'pageerror'; text: string }
  | { type: 'dialog'; dialog: Dialog }
  | { type: 'warning'; code: WarningCode; text: string }
  /** The top document called `window.close()`. The tab closes if a page opened it. */
  | { type: 'close' }
  /** The document can no longer be used: a limit was passed or its process died. Calls reject with `error`. */
  | { type: 'crash'; error: LpError };

export interface Navigation {
  /** `kind` is `document`. */
  request: NetRequest;
  /** Takes the place of the current history entry. */
  replace?: boolean;
  /** Opens in a new tab. */
  popup?: boolean;
  /** The new tab's documents have a `window.opener`. */
  opener?: boolean;
  /** Saves the response under this name (the server's when empty) and leaves the page as it is. */
  download?: string;
}

/** `indexed` holds an origin's IndexedDB, as the items of `storage/databases.ts`. */
export type StorageArea = 'local' | 'session' | 'indexed';

/** What a `Page` lends to a light engine. Every effect outside the document goes through it, so it can be journaled. */
export interface DocumentHost {
  readonly userAgent: string;
  readonly limits: Limits;
  readonly viewport: { width: number; height: number };
  readonly hasOpener?: boolean;
  /** `window.name`, which belongs to the tab. */
  windowName?: string;
  /** The document's own history entries, in the engine's form. It gets them back when the tab returns to it. */
  ownHistory?: string;
  /** How many history entries come before this document's, with the blank one that a tab starts on. */
  readonly historyLength?: number;
  /** A script that the top document runs before its own. */
  readonly prelude?: string;
  /** The engine sets `initiator`, from what it knows of the document or frame that asks. */
  fetch(request: NetRequest): Promise<NetResponse>;
  /** The same for a WebSocket. It closes when the tab leaves the document. */
  connect(request: SocketRequest): Promise<NetSocket>;
  skips(url: string): boolean;
  readCookies(url: string): string;
  writeCookie(url: string, text: string): void;
  readStorage(origin: string, area: StorageArea): Record<string, string>;
  /** A null value removes the key, and a null key clears the area. */
  writeStorage(origin: string, area: StorageArea, key: string | null, value: string | null): void;
  dialogAnswer(): DialogAnswer;
  /** Leaves this document. Fragment and `pushState` navigations are the engine's own. */
  navigate(navigation: Navigation): void;
  /** Goes through history past this document's own entries. Zero reloads. */
  traverse(delta: number): void;
  /** Hands over a file that the page made itself, from a `blob:` or `data:` URL. */
  download(name: string, bytes: Uint8Array): void;
  /** Hears of each task that was a timer, or that read the clock or drew a random value. */
  trace(trace: Trace): void;
  emit(event: EngineEvent): void;
}

/** A fetched document. JSON, XML and plain text have been wrapped in HTML, as a browser shows them. */
export interface DocumentSource {
  url: string;
  status: number;
  headers: HeaderMap;
  html: string;
  /** It is XML, whose text `html` shows. The engine adds its elements. */
  isXml?: boolean;
  /** The WHATWG name of its encoding, which its forms and classic scripts inherit. */
  encoding: string;
  referrer: string;
  isPrivate: boolean;
}

export type OpenRequest = Pick<NetRequest, 'url' | 'kind'>;

/** What was left when an engine stopped waiting. */
export interface Settled {
  /** The requests that are no longer young, without beacons and polls. */
  openRequests: OpenRequest[];
  /** Tasks were still coming at `READINESS.boundMs`. */
  isAtWork?: boolean;
  /** A timer that it did not wait for is due within `READINESS.patienceMs`. */
  hasTimer?: boolean;
}

export interface EvaluateResult {
  /** The value as JSON gives it back. */
  value: unknown;
}

/** One loaded document on one engine. Engines are thin: `Page` owns targets, checks, timeouts and errors. */
export interface EngineDocument {
  readonly engine: EngineName;
  /** Follows fragment and `pushState` navigations. */
  readonly url: string;
  /** Resolves at that event, or as soon as the document asks to navigate away or is closed. */
  reached(state: 'domcontentloaded' | 'load'): Promise<void>;
  /** Resolves once the page is ready by `READINESS`, asks to navigate away, or is closed. */
  settle(): Promise<Settled>;
  /** The same object until the page changes. */
  snapshot(): Promise<Snapshot>;
  /** Present on an engine that works out styles. With `onlyIfReady`, it gives undefined unless it has begun to anyway. */
  styledSnapshot?(onlyIfReady?: boolean): Promise<Snapshot | undefined>;
  /**
   * Resolves true after the page next ran any task, and at the latest after `ms`.
   * Resolves false at once when no timer, request or other work is left that could change it.
   */
  nextChange(ms: number): Promise<boolean>;
  /** Resolves when the events were dispatched. A handle that is no longer in the page gives `stale_node`. */
  act(action: Action): Promise<void>;
  /** Runs a JavaScript expression as the page's own code and awaits it. An exception gives `evaluate_failed`. */
  evaluate(expression: string): Promise<EvaluateResult>;
  /** Tells the page that the user is leaving it, so that its unload handlers run. */
  leave?(): Promise<void>;
  /** Goes one entry back or forward if the engine holds that entry itself, and says whether it did. */
  traverse(delta: -1 | 1): Promise<boolean>;
  close(): Promise<void>;
}

/** Starts documents on a light engine. One lives as long as its browser. */
export interface LightEngine {
  /** Resolves as soon as loading has begun. */
  open(source: DocumentSource, host: DocumentHost): Promise<EngineDocument>;
  close(): Promise<void>;
}
