import { deferred } from '@lp/base/time';
import { isWrite } from '@lp/net/types';
import type { ChromiumTab, Commit, TabHost, UnboundTab, Visit } from '../engines/browser/types.js';
import type { Placement } from './history.js';
import type { Fetched } from './loaded.js';
import { NodeIds } from './node-ids.js';
import type { Tab } from './tab.js';

function commit(tab: Tab, document: ChromiumTab, { url, status, headers }: Commit): void {
  tab.state.engine = 'browser';
  // In a move, the first commit is the document that the tab already had.
  const { phase } = tab;
  if (phase.is === 'moving' && phase.carried && !tab.current) {
    tab.arrive({ document, status, headers, ...phase.carried });
    return;
  }
  tab.leave('replace', url);
  tab.arrive({ document, status, headers, ids: new NodeIds(tab.hooks.nextNodeId) });
  tab.state.emit({ type: 'navigation', url, status, engine: 'browser' });
}

/** Gives a tab its Chromium tab: one that exists already, or one that is to go to a URL. */
export async function attachChromium(tab: Tab, source: UnboundTab | string): Promise<ChromiumTab> {
  if (tab.chromium) return tab.chromium;
  const { state } = tab;
  const bound = deferred();
  let own: ChromiumTab | undefined;
  const host: TabHost = {
    sessionStorage: state.sessionStorage,
    committed(details) {
      if (!own) void bound.promise.then(() => host.committed(details));
      else if (own === tab.chromium) commit(tab, own, details);
    },
    emit(event) {
      if (own !== tab.chromium) return;
      if (tab.current && !tab.current.light) tab.heard(event, tab.current);
      else if (event.type === 'crash') tab.dropChromium();
    },
    dialogAnswer: () => state.dialogAnswer,
    inCall: () => tab.calls > 0,
    intercept: (request) => state.intercept(request),
    requestEnded: (record) => state.requestEnded(record),
    refused: (request, error) => state.refused(request, error),
    downloaded: (name, url, bytes) => state.downloaded(name, url, bytes),
    wentBackPastStart: () => own === tab.chromium && tab.hooks.goBack(),
    popup: (popup) => adopt(tab.hooks.openPopup(), popup),
    closed: () => tab.hooks.closed(),
  };
  if (typeof source !== 'string') own = await source(host);
  else {
    const engine = await state.context.chromium();
    own = await (tab.hooks.isBrief ? engine.lendTab(host, source) : engine.newTab(host));
  }
  if (state.viewport) await own.act({ type: 'resize', ...state.viewport });
  tab.chromium = own;
  bound.resolve();
  await bound.promise;
  if (tab.closed) tab.dropChromium();
  return own;
}

/** Makes a new tab stand for one that Chromium has. */
export function adopt(tab: Tab, unbound: UnboundTab): void {
  tab.keepsChromium = true;
  tab.state.engine = 'browser';
  tab.navigate(async () => void (await attachChromium(tab, unbound)));
}

/** Navigates in Chromium, which keeps the history of its own stretch as one entry of the tab's. */
export async function visit(tab: Tab, destination: Visit, signal: AbortSignal, placement: Placement): Promise<void> {
  const newStretch = !tab.chromium || typeof placement === 'number';
  const chromium = await attachChromium(tab, destination.url);
  signal.throwIfAborted();
  if (newStretch)
    tab.history.place(placement, { url: destination.url }, tab.current && { url: tab.current.document.url });
  // A change of fragment alone brings no new document.
  tab.unsettle();
  await chromium.goto(destination, signal);
}

/** Has Chromium show a document from the bytes that lp already has. */
export function visitOf({ source: { url, referrer, status, headers, isPrivate }, bytes, method }: Fetched): Visit {
  const document = { status, headers, bytes, isPrivate, answersWrite: isWrite(method) };
  return { url, referrer, document: url.startsWith('http') ? document : undefined };
}
