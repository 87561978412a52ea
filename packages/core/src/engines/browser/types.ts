import type { LpError } from '@lp/base/errors';
import type { Limits } from '@lp/base/limits';
import type { HeaderMap, NetRequest, NetResponse, NetSocket, Network, RequestRecord } from '@lp/net/types';
import type { DialogAnswer, EngineDocument, EngineEvent } from '@lp/web/engine/contract';
import type { Snapshot } from '@lp/web/read/snapshot';
import type { BrowserContext, Browser as PlaywrightBrowser, Page as PlaywrightPage } from 'playwright-core';
import type { SiteData } from '../site-data.js';
import type { WebStorage } from '../storage.js';

export interface ChromiumSettings {
  chrome?: string;
  cdpEndpoint?: string;
  headed?: boolean;
  viewport?: { width: number; height: number };
  /** The user gave cookies, a size or a User-Agent, which an attached browser's own profile must not take on. */
  ownContext: boolean;
  network: Network;
  siteData: SiteData;
  limits: Limits;
}

/** Answers the requests of a page that is being rebuilt on another engine. */
export interface Replay {
  /** The tabs that the page opens now are open already. */
  readonly blocksPopups: boolean;
  /** The scripts that the top document and its frames run before their own. */
  readonly prelude: { top: string; frames?: string } | undefined;
  /** Undefined lets the request go out. A rejection fails it. */
  answer(request: NetRequest): Promise<NetResponse | undefined>;
  readonly hasSockets: boolean;
  /** The connection that the page had to this URL before it moved. */
  socket(url: string): Promise<NetSocket> | undefined;
  /** Whether it is keeping the page waiting for this URL. */
  holds(url: string): boolean;
}

export interface Commit {
  url: string;
  status: number;
  headers: HeaderMap;
}

/** What a `Page` lends to a Chromium tab. */
export interface TabHost {
  readonly sessionStorage: WebStorage;
  emit(event: EngineEvent): void;
  dialogAnswer(): DialogAnswer;
  /** Whether lp is working on the page. In a window, dialogs at other times are the person's. */
  inCall(): boolean;
  /** A new document took the place of the last. */
  committed(commit: Commit): void;
  /** Answers a request in place of the server, lets it go with undefined, or rejects to fail it. */
  intercept(request: NetRequest): Promise<NetResponse | undefined>;
  requestEnded(record: Omit<RequestRecord, 'id'>): void;
  /** lp's guards stopped a request for a part of the page. */
  refused(request: NetRequest, error: LpError): void;
  downloaded(name: string, url: string, bytes: Uint8Array): void;
  /** The page went back to the blank entry that stands for the documents of the light engines. */
  wentBackPastStart(): void;
  /** The page opened another tab. */
  popup(tab: UnboundTab): void;
  /** The user or the page closed the tab. */
  closed(): void;
}

/** A tab that exists in Chromium, waiting for the `Page` that will stand for it. */
export type UnboundTab = (host: TabHost) => Promise<ChromiumTab>;

export interface Visit {
  url: string;
  referrer?: string;
  /** Stands in for the server's answer, when a light engine has fetched it already. */
  document?: Omit<Commit, 'url'> & { bytes: Uint8Array; isPrivate: boolean; answersWrite?: boolean };
  replay?: Replay;
}

export interface PlaywrightHandles {
  page: PlaywrightPage;
  context: BrowserContext;
  browser: PlaywrightBrowser;
}

/** Unlike a light document, a tab outlives navigations, and `settle` waits through them. */
export interface ChromiumTab extends EngineDocument {
  readonly playwright: PlaywrightHandles;
  /** Resolves when the new document has taken over. */
  goto(visit: Visit, signal: AbortSignal): Promise<void>;
  /** Gives Chromium the cookies that the light engines have had since. */
  takeState(): Promise<void>;
  /** Keeps a replay's prelude from the frames that come later. */
  dropPrelude(): Promise<void>;
  /** Runs an expression in each frame, and awaits it. A frame that fails is passed over. */
  inEveryFrame(expression: string): Promise<void>;
  /** Resolves when the page has had the answers that a replay has let go. */
  takeAnswers(): Promise<void>;
  /** Its document came in answer to a write, which a reload would send again. */
  readonly answersWrite: boolean;
  /** Resolves when the new document has taken over. */
  reload(): Promise<void>;
  styledSnapshot(): Promise<Snapshot>;
  screenshot(options: { handle?: number; fullPage?: boolean }): Promise<Uint8Array>;
  pdf(): Promise<Uint8Array>;
}

/** One browser's share of Chromium. */
export interface ChromiumEngine {
  /** False once Chromium has gone, when a new engine is needed. */
  readonly alive: boolean;
  newTab(host: TabHost): Promise<ChromiumTab>;
  /** For a page at `url` that is read once. It may wait its turn, and get a tab that another has used. */
  lendTab(host: TabHost, url: string): Promise<ChromiumTab>;
  interceptAll(): Promise<void>;
  /** The tabs that an attached browser already had. */
  existingTabs(): UnboundTab[];
  hasDatabases(origin: string): boolean;
  /** Copies Chromium's cookies to the jar, and with `storage` its localStorage and IndexedDB too. */
  pull(options?: { storage?: boolean }): Promise<void>;
  close(): Promise<void>;
}
