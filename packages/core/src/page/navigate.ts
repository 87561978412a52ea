// Takes a tab from document to document, and starts each on the cheapest engine that the evidence allows.

import { type LpError, toLpError } from '@lp/base/errors';
import { deferred, within } from '@lp/base/time';
import { isWrite, type NetResponse } from '@lp/net/types';
import type { EngineEvent, LightEngine, Navigation } from '@lp/web/engine/contract';
import { parseIfInert } from '@lp/web/html/parse';
import type { PageRoot } from '@lp/web/read/snapshot';
import { openStatic } from '../engines/static/index.js';
import { closedError, needsEngine } from './context.js';
import { MALFORMED_REPLY, onlyChromiumReads, refusalReason } from './evidence.js';
import type { Placement } from './history.js';
import { takeImageCookies } from './image-cookies.js';
import { visit, visitOf } from './in-chromium.js';
import { Journal } from './journal.js';
import { LightHost } from './light-host.js';
import { receive } from './load.js';
import type { Fetched, Loaded } from './loaded.js';
import { NodeIds } from './node-ids.js';
import type { Tab } from './tab.js';

const HAS_SCRIPTS = 'the page has scripts';
/** How long a page's unload handlers may hold up the next document. */
const LEAVE_MS = 1000;

const hostOf = (url: string): string => (URL.canParse(url) ? new URL(url).hostname : '');

/** The user's own navigation. A site that needed Chromium stays there, since only Chromium holds all its state. */
export function goto(tab: Tab, url: string): void {
  const stays = tab.keepsChromium || (tab.chromium && hostOf(url) === hostOf(tab.chromium.url));
  if (stays || tab.state.context.mode === 'browser') tab.navigate((signal) => visit(tab, { url }, signal, 'push'), url);
  else navigate(tab, { request: { url, kind: 'document' } }, 'push');
}

/** A URL that is loaded again looks like the user's own, though a link or a redirect may have led there. */
const revisit = (tab: Tab, url: string): void =>
  tab.state.context.network.distrust(new URL(url), { isPublicOnly: false });

/** `from` is the document that asked, if one did. */
function navigate(tab: Tab, navigation: Navigation, placement: Placement, from?: LightHost): void {
  const { state } = tab;
  tab.navigate(async (signal) => {
    await state.context.pull();
    if (tab.current) await takeImageCookies(tab.current, state);
    const request = { ...navigation.request, signal };
    // Through the journal, because a request that leaves the page in place must not be sent again in a move.
    let response: NetResponse;
    try {
      response = await (from ? from.fetch(request) : state.send(request));
    } catch (error) {
      if (!onlyChromiumReads(request, error) || !(await state.context.chromium().catch(() => undefined))) throw error;
      if (state.engine !== 'browser') state.escalated('browser', MALFORMED_REPLY);
      if (request.initiator) revisit(tab, request.url);
      return visit(tab, { url: request.url, referrer: request.initiator?.url }, signal, placement);
    }
    const fetched = await receive(state, navigation, response);
    signal.throwIfAborted();
    if (fetched) await show(tab, fetched, signal, placement);
  }, navigation.request.url);
}

/** Goes through the tab's history, and says whether there was an entry to go to. Zero reloads. */
export function traverse(tab: Tab, delta: number): boolean {
  const entry = tab.history.at(delta);
  if (!entry) return false;
  const { fetched } = entry;
  const url = (delta === 0 && tab.current?.document.url) || entry.url;
  revisit(tab, url);
  if (tab.keepsChromium) tab.navigate((signal) => visit(tab, fetched ? visitOf(fetched) : { url }, signal, delta), url);
  else if (fetched) tab.navigate((signal) => show(tab, fetched, signal, delta));
  else navigate(tab, { request: { url, kind: 'document', ...(delta === 0 && { cache: 'no-cache' }) } }, delta);
  return true;
}

/** Shows a fetched document: steps 1 and 2 of `auto`, and step 3 for a refusal. */
export async function show(tab: Tab, fetched: Fetched, signal: AbortSignal, placement: Placement): Promise<void> {
  const { state } = tab;
  const { context } = state;
  const { source, method } = fetched;
  const obstacles = new Map<string, LpError>();
  const cannot = (reason: string, error: unknown): undefined => void obstacles.set(reason, toLpError(error));

  const refusal = refusalReason(source, method);
  if (refusal && (await context.chromium().catch((error) => cannot(refusal, error)))) {
    if (state.engine !== 'browser') state.escalated('browser', refusal);
    // The site has to see Chromium itself, but a write is never sent again.
    revisit(tab, source.url);
    const again = method === 'GET' ? { url: source.url, referrer: source.referrer } : visitOf(fetched);
    return visit(tab, again, signal, placement);
  }

  if (tab.hooks.isBrief && !tab.hooks.needsChromium && !state.isPinned) await context.movers.awaitScouts(source);
  const foreseen = tab.hooks.needsChromium ?? context.movers.reasonFor(source);
  // If Chromium cannot start, the light engines find out whether the page needs it.
  if (foreseen && !tab.hooks.skipsScripts?.(fetched) && (await context.chromium().catch(() => undefined))) {
    if (state.engine !== 'browser') state.escalated('browser', foreseen);
    return visit(tab, visitOf(fetched), signal, placement);
  }

  let root: PageRoot | undefined;
  let engine: LightEngine | undefined;
  if (context.mode === 'dom') engine = await context.dom();
  else {
    root = parseIfInert(source.html, source.url, context.limits, (url) => context.network.skips(url, source.url));
    if (!root && !tab.hooks.skipsScripts?.(fetched))
      engine = await context.dom().catch((error) => cannot(HAS_SCRIPTS, error));
  }
  const old = tab.current;
  if (old?.document.leave && tab.phase.showing.is !== 'broken')
    await within(
      LEAVE_MS,
      old.document.leave().catch(() => {}),
    );
  signal.throwIfAborted();

  tab.leave(placement, source.url, isWrite(method) ? fetched : undefined);
  tab.dropChromium();
  if (engine && state.engine === 'static') state.escalated('dom', HAS_SCRIPTS);
  await openLight(tab, fetched, {
    engine,
    root,
    journal: new Journal(state.windowName),
    ids: new NodeIds(tab.hooks.nextNodeId),
  });
  state.emit({ type: 'navigation', url: source.url, status: source.status, engine: state.engine });
  for (const [reason, obstacle] of obstacles)
    if (state.isPinned) state.mayDiffer(reason);
    else tab.breakDown(needsEngine(reason, obstacle, state.engine));
}

interface LightParts extends Pick<Loaded, 'ids' | 'replay'> {
  /** `static` when absent. */
  engine?: LightEngine;
  /** The tree, if it was parsed already. */
  root?: PageRoot;
  journal: Journal;
}

/** Starts a document on a light engine, and makes it the current one. */
export async function openLight(
  tab: Tab,
  fetched: Fetched,
  { engine, root, journal, ids, replay }: LightParts,
): Promise<void> {
  const { source } = fetched;
  // An engine may report, or ask to navigate, before it has handed over its document.
  const opened = deferred();
  let loaded: Loaded | undefined;
  const ifCurrent =
    <T>(act: (value: T, loaded: Loaded) => void) =>
    (value: T): void => {
      if (!loaded) void opened.promise.then(() => ifCurrent(act)(value));
      else if (tab.current === loaded) act(value, loaded);
    };
  const owner = {
    navigate: ifCurrent<Navigation>((navigation) => {
      const popup = navigation.popup && navigation.download === undefined;
      journal.openedPopup ||= Boolean(popup);
      const target = popup ? tab.hooks.openPopup() : tab;
      if (popup && navigation.opener) target.state.hasOpener = true;
      navigate(target, navigation, navigation.replace ? 'replace' : 'push', popup ? undefined : host);
    }),
    traverse: ifCurrent<number>((delta) => void traverse(tab, delta)),
    emit: ifCurrent<EngineEvent>((event, target) => tab.heard(event, target)),
  };
  const host: LightHost = new LightHost(source.url, tab.state, owner, journal, replay);
  host.historyLength = tab.history.before;
  host.ownHistory = tab.history.at(0)?.ownHistory;
  tab.state.engine = engine ? 'dom' : 'static';
  const { documents } = tab;
  const document = await (engine ? engine.open(source, host) : openStatic(source, host, root));
  if (tab.closed || documents !== tab.documents) {
    void document.close();
    throw closedError('page');
  }
  const { status, headers } = source;
  loaded = { document, status, headers, ids, replay, light: { fetched, host, sheets: new Map() } };
  tab.arrive(loaded);
  opened.resolve();
}
