import type { HeaderMap, NetRequest, RequestKind } from '@lp/net/types';
import type { Browser, CDPSession } from 'playwright-core';

export type Decision =
  | { type: 'continue'; headers?: HeaderMap; url?: string }
  | { type: 'fail' }
  | { type: 'fulfill'; status: number; headers: HeaderMap; body: Uint8Array };

export interface Paused extends NetRequest {
  method: string;
  headers: HeaderMap;
  frameId: string;
  /** It comes from a tab that the owner's page opened. */
  fromPopup: boolean;
}

export type Decide = (request: Paused) => Promise<Decision>;

const KINDS: Record<string, RequestKind> = {
  document: 'document',
  script: 'script',
  stylesheet: 'stylesheet',
  xhr: 'xhr',
  fetch: 'fetch',
  eventsource: 'eventsource',
  ping: 'beacon',
};

export const kindOf = (resourceType: string): RequestKind => KINDS[resourceType.toLowerCase()] ?? 'other';

const entriesOf = (headers: HeaderMap): { name: string; value: string }[] =>
  Object.entries(headers).flatMap(([name, lines]) => lines.split('\n').map((value) => ({ name, value })));

/**
 * Pauses every request of a Chromium, and asks the tab that it belongs to what to do.
 * It works on the browser target because Playwright's routes miss redirect hops, and a page's own session misses
 * popups, workers and frames in other processes.
 */
export class Interceptor {
  /** By frame id. A tab's main frame has the id of its target. */
  readonly frames = new Map<string, Decide>();
  /** By context id, for requests that belong to no tab, such as a service worker's. */
  readonly contexts = new Map<string, Decide>();
  readonly #browser: Browser;
  readonly #shared: boolean;
  #enabled: Promise<void> | undefined;

  /** In a `shared` browser, requests that cannot be traced to lp are someone else's, and are left alone. */
  constructor(browser: Browser, { shared }: { shared: boolean }) {
    this.#browser = browser;
    this.#shared = shared;
  }

  enable(): Promise<void> {
    this.#enabled ??= this.#enable();
    return this.#enabled;
  }

  async #enable(): Promise<void> {
    const session = await this.#browser.newBrowserCDPSession();
    session.on('Fetch.requestPaused', async ({ requestId, request, frameId, resourceType }) => {
      const parts = request.postDataEntries?.map(({ bytes = '' }) => Buffer.from(bytes, 'base64'));
      const decision = await this.#decide(session, {
        url: request.url,
        method: request.method,
        kind: kindOf(resourceType),
        headers: Object.fromEntries(
          Object.entries(request.headers).map(([name, value]) => [name.toLowerCase(), value]),
        ),
        body: parts && Buffer.concat(parts),
        frameId,
        fromPopup: false,
      }).catch((): Decision => ({ type: 'fail' }));
      // The page may have cancelled the request meanwhile.
      await this.#apply(session, requestId, decision).catch(() => {});
    });
    await session.send('Fetch.enable', { patterns: [{ urlPattern: '*' }] });
  }

  async #decide(session: CDPSession, request: Paused): Promise<Decision> {
    const known = this.frames.get(request.frameId);
    if (known) return known(request);
    const target = await session.send('Target.getTargetInfo', { targetId: request.frameId }).catch(() => undefined);
    const { openerId = '', parentFrameId = '', browserContextId = '' } = target?.targetInfo ?? {};
    const opener = this.frames.get(openerId);
    if (opener) return opener({ ...request, fromPopup: true });
    const owner = this.frames.get(request.frameId) ?? this.frames.get(parentFrameId);
    const decide = owner ?? this.contexts.get(browserContextId);
    if (decide) return decide(request);
    if (this.#shared) return { type: 'continue' };
    // Its owner is unknown, so it has to pass the guards of all.
    const decisions = await Promise.all([...this.contexts.values()].map((each) => each(request)));
    return { type: decisions.some(({ type }) => type === 'fail') ? 'fail' : 'continue' };
  }

  async #apply(session: CDPSession, requestId: string, decision: Decision): Promise<unknown> {
    if (decision.type === 'fail')
      return session.send('Fetch.failRequest', { requestId, errorReason: 'BlockedByClient' });
    if (decision.type === 'continue')
      return session.send('Fetch.continueRequest', {
        requestId,
        url: decision.url,
        headers: decision.headers && entriesOf(decision.headers),
      });
    return session.send('Fetch.fulfillRequest', {
      requestId,
      responseCode: decision.status,
      // Chromium knows no phrase for unusual codes, and refuses a response without one.
      responsePhrase: decision.status === 200 ? 'OK' : 'Replayed',
      responseHeaders: entriesOf(decision.headers),
      body: Buffer.from(decision.body).toString('base64'),
    });
  }
}
