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

export interface Login {
  username: string;
  password: string;
}

/** The browser of lp's, or the tab, that a request belongs to. */
export interface Owner {
  decide: Decide;
  /** For an origin, or a proxy, that asks who is there. */
  loginFor(origin: string): Login | undefined;
}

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

const KEPT_CHALLENGES = 1000;

const entriesOf = (headers: HeaderMap): { name: string; value: string }[] =>
  Object.entries(headers).flatMap(([name, lines]) => lines.split('\n').map((value) => ({ name, value })));

/** A PDF viewer is no page to read, so the file is saved as it is where there is no viewer. */
function asDownloadIfPdf(responseCode: number | undefined, headers: { name: string; value: string }[] = []) {
  const valueIn = (wanted: string) => headers.find(({ name }) => name.toLowerCase() === wanted)?.value ?? '';
  if (!/^application\/pdf\b/i.test(valueIn('content-type'))) return {};
  const value = `attachment${/;.*/.exec(valueIn('content-disposition'))?.[0] ?? ''}`;
  const others = headers.filter(({ name }) => name.toLowerCase() !== 'content-disposition');
  return { responseCode, responseHeaders: [...others, { name: 'content-disposition', value }] };
}

/**
 * Pauses every request of a Chromium, and asks the tab that it belongs to what to do.
 * It works on the browser target because Playwright's routes miss redirect hops, and a page's own session misses
 * popups, workers and frames in other processes.
 */
export class Interceptor {
  /** By frame id. A tab's main frame has the id of its target. */
  readonly frames = new Map<string, Owner>();
  /** By context id, for requests that belong to no tab, such as a service worker's. */
  readonly contexts = new Map<string, Owner>();
  readonly #browser: Browser;
  readonly #shared: boolean;
  /** A request that is challenged again has had a wrong password. */
  readonly #challenged = new Set<string>();
  readonly #hasViewer: boolean;
  #enabled: Promise<void> | undefined;

  /** In a `shared` browser, requests that cannot be traced to lp are someone else's, and are left alone. */
  constructor(browser: Browser, { shared, hasViewer = false }: { shared: boolean; hasViewer?: boolean }) {
    this.#browser = browser;
    this.#shared = shared;
    this.#hasViewer = hasViewer;
  }

  enable(): Promise<void> {
    this.#enabled ??= this.#enable();
    return this.#enabled;
  }

  async #enable(): Promise<void> {
    const session = await this.#browser.newBrowserCDPSession();
    session.on('Fetch.requestPaused', async (paused) => {
      const { requestId, request, frameId, resourceType, responseStatusCode } = paused;
      if (responseStatusCode ?? paused.responseErrorReason) {
        const changes = asDownloadIfPdf(responseStatusCode, paused.responseHeaders);
        return session.send('Fetch.continueResponse', { requestId, ...changes }).catch(() => {});
      }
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
    // Playwright would answer these too, but it turns Chromium's cache off to do so.
    session.on('Fetch.authRequired', async ({ requestId, frameId, authChallenge }) => {
      const isRetry = this.#challenged.has(`${requestId} ${authChallenge.origin}`);
      if (this.#challenged.size > KEPT_CHALLENGES) this.#challenged.clear();
      this.#challenged.add(`${requestId} ${authChallenge.origin}`);
      const { owner } = await this.#ownerOf(session, frameId);
      // Each proxy has a port of its own, so its login is safe to look for among all.
      const owners = authChallenge.source === 'Proxy' ? [...this.contexts.values()] : [owner];
      const [login] = isRetry ? [] : owners.flatMap((each) => each?.loginFor(authChallenge.origin) ?? []);
      const authChallengeResponse = { ...login, response: login ? 'ProvideCredentials' : 'Default' } as const;
      await session.send('Fetch.continueWithAuth', { requestId, authChallengeResponse }).catch(() => {});
    });
    const documents = { resourceType: 'Document', requestStage: 'Response' } as const;
    const patterns = [{ urlPattern: '*' }, ...(this.#hasViewer ? [documents] : [])];
    await session.send('Fetch.enable', { patterns, handleAuthRequests: true });
  }

  async #ownerOf(session: CDPSession, frameId: string): Promise<{ owner?: Owner; fromPopup: boolean }> {
    const known = this.frames.get(frameId);
    if (known) return { owner: known, fromPopup: false };
    const target = await session.send('Target.getTargetInfo', { targetId: frameId }).catch(() => undefined);
    const { openerId = '', parentFrameId = '', browserContextId = '' } = target?.targetInfo ?? {};
    const opener = this.frames.get(openerId);
    const owner = this.frames.get(frameId) ?? this.frames.get(parentFrameId) ?? this.contexts.get(browserContextId);
    return { owner: opener ?? owner, fromPopup: opener !== undefined };
  }

  async #decide(session: CDPSession, request: Paused): Promise<Decision> {
    const { owner, fromPopup } = await this.#ownerOf(session, request.frameId);
    if (owner) return owner.decide({ ...request, fromPopup });
    if (this.#shared) return { type: 'continue' };
    // Its owner is unknown, so it has to pass the guards of all.
    const decisions = await Promise.all([...this.contexts.values()].map((each) => each.decide(request)));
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
