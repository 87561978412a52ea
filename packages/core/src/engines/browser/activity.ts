import type { OpenRequest } from '@lp/web/engine/contract';
import { READINESS } from '@lp/web/engine/readiness';
import type { Page, Request } from 'playwright-core';
import type { Channel } from './channel.js';
import { kindOf } from './interceptor.js';

/** Fonts and media never change what a read gives. An image can, through its load handler. */
const CONTENT_TYPES = new Set(['document', 'script', 'stylesheet', 'xhr', 'fetch', 'image']);
/** A URL that is asked for this often is being polled. */
const POLL_COUNT = 3;
/** How long an announced navigation may take to become a request. */
const ANNOUNCED_MS = 1500;

/**
 * The browser sends such a request in the page's place, and only the worker hears of its end.
 * A page's own requests for scripts get their Accept header later, from the network stack.
 */
const startsWorker = (request: Request): boolean =>
  request.resourceType() === 'script' && 'accept' in request.headers();

/** What a tab is still waiting for from the network. */
export class Activity {
  /** Counts each start and end, so that a caller can tell that nothing happened between two looks. */
  events = 0;
  wasActedOn = false;
  /** The URLs of responses whose body the page has asked for. */
  bodiesRead: readonly string[] = [];
  readonly #open = new Map<Request, number>();
  readonly #asked = new Map<string, number>();
  #navigation: Request | undefined;
  #announcedUntil = 0;
  #messageBy = 0;
  #loadBy: number | undefined;
  readonly #isHeld: (url: string) => boolean;

  constructor({ page, session, frameId: mainFrameId }: Channel, isHeld: (url: string) => boolean) {
    this.#isHeld = isHeld;
    page.on('request', (request) => {
      if (!CONTENT_TYPES.has(request.resourceType()) || startsWorker(request)) return;
      if (isTopNavigation(page, request)) {
        this.#navigation = request;
        this.#announcedUntil = 0;
      }
      const key = `${request.url().replace(/\d{10,}/g, '')} ${request.postData()}`;
      const count = (this.#asked.get(key) ?? 0) + 1;
      if (this.#asked.size < 1000) this.#asked.set(key, count);
      if (count > POLL_COUNT) return;
      this.events++;
      this.#open.set(request, Date.now());
    });
    const ended = (request: Request): void => {
      if (this.#open.delete(request)) this.events++;
      if (request === this.#navigation) this.#navigation = undefined;
    };
    // Asking again after an error is a retry.
    page.on('response', (response) => {
      if (response.status() >= 400) this.#asked.clear();
    });
    page.on('requestfinished', ended).on('requestfailed', ended);
    // A stylesheet delays this event, so none is still open. Chromium never reports the end of an XSLT one.
    page.on('load', () => {
      for (const request of this.#open.keys()) if (request.resourceType() === 'stylesheet') ended(request);
    });
    const announce = (frameId: string, ms: number): void => {
      if (frameId === mainFrameId) this.#announcedUntil = ms && Date.now() + ms;
    };
    session.on('Page.frameRequestedNavigation', ({ frameId, disposition, url }) => {
      if (disposition === 'currentTab' && url.startsWith('http')) announce(frameId, ANNOUNCED_MS);
    });
    session.on('Page.frameScheduledNavigation', ({ frameId, delay, reason }) => {
      if (reason.endsWith('Refresh') && delay * 1000 <= READINESS.shortTimerMs) announce(frameId, ANNOUNCED_MS);
    });
    session.on('Page.navigatedWithinDocument', ({ frameId }) => announce(frameId, 0));
    session.on('Page.windowOpen', () => announce(mainFrameId, ANNOUNCED_MS));
    page.on('popup', () => announce(mainFrameId, 0));
  }

  get navigating(): boolean {
    return this.#navigation !== undefined || Date.now() < this.#announcedUntil;
  }

  /** Chromium does not load the body of a `no-store` answer until the page asks for it, so that request never ends. */
  #awaited(): [Request, number][] {
    const isUnread = (request: Request): boolean =>
      request.resourceType() === 'fetch' &&
      /no-store/.test(request.existingResponse()?.headers()['cache-control'] ?? '') &&
      !this.bodiesRead.includes(request.url());
    return [...this.#open].filter(([request]) => !isUnread(request));
  }

  /** A WebSocket that lp stands in the middle of has opened, or has sent something. */
  expectMessage(): void {
    this.#messageBy = Date.now() + READINESS.busyChainMs;
  }

  gotMessage(): void {
    if (this.#messageBy > 0) this.events++;
    this.#messageBy = 0;
  }

  get hasYoungRequest(): boolean {
    if (Date.now() < this.#messageBy) return true;
    return this.#awaited().some(
      ([request, started]) => Date.now() - started < READINESS.youngRequestMs && !this.#isHeld(request.url()),
    );
  }

  get awaitsData(): boolean {
    return this.openRequests.some(({ url, kind }) => (kind === 'fetch' || kind === 'xhr') && !this.#isHeld(url));
  }

  /** How much longer this document's load event is worth waiting for. */
  loadPatience(): number {
    this.#loadBy ??= Date.now() + READINESS.taskMs;
    return Math.max(0, this.#loadBy - Date.now());
  }

  get openRequests(): OpenRequest[] {
    return this.#awaited()
      .map(([request]) => request)
      .filter((request) => request.resourceType() !== 'image')
      .map((request) => ({ url: request.url(), kind: kindOf(request.resourceType()) }));
  }

  /** After an action, asking for a URL again is no longer polling. */
  acted(): void {
    this.wasActedOn = true;
    this.#asked.clear();
  }

  committed(): void {
    this.wasActedOn = false;
    this.#loadBy = undefined;
    this.events++;
    this.#navigation = undefined;
    this.#announcedUntil = 0;
    this.#open.clear();
    this.#asked.clear();
  }
}

export function isTopNavigation(page: Page, request: Request): boolean {
  return request.isNavigationRequest() && !request.serviceWorker() && request.frame() === page.mainFrame();
}
