// The engine for pages in which nothing can run.
import { LpError } from '@lp/base/errors';
import type { DocumentHost, DocumentSource, EngineDocument } from '@lp/web/engine/contract';
import { READINESS } from '@lp/web/engine/readiness';
import { parseHtml } from '@lp/web/html/parse';
import type { PageRoot } from '@lp/web/read/snapshot';
import { startDocument } from './navigation.js';
import { Tab } from './tab.js';

/** `root` is the tree of `source`, where the caller has parsed it already. */
export async function openStatic(source: DocumentSource, host: DocumentHost, root?: PageRoot): Promise<EngineDocument> {
  root ??= parseHtml(source.html, source.url, host.limits);
  if (source.isXml) (await import('@lp/web/html/xml')).addXmlElements(root, host.limits);
  const tab = new Tab(host, root, source);
  startDocument(tab, tab.root);

  let giveUpAt = Date.now() + READINESS.youngRequestMs;
  async function settle() {
    while (tab.loading.size > 0 && Date.now() < giveUpAt) await tab.untilWoken(giveUpAt - Date.now());
    return { openRequests: Array.from(tab.loading.values(), ({ url }) => ({ url, kind: 'frame' as const })) };
  }

  const ahead = { entries: [] as typeof tab.history, depth: 0 };

  return {
    engine: 'static',
    get url() {
      return tab.root.url as string;
    },
    async reached(state) {
      if (state === 'load') await settle();
    },
    settle,
    snapshot: async () => tab.snapshot(),
    async nextChange(ms) {
      if (tab.loading.size === 0 && tab.timers.size === 0) return false;
      await tab.untilWoken(ms);
      return true;
    },
    async act(action) {
      const { act } = await import('./actions.js');
      const before = new Set(tab.loading.values());
      await act(tab, action);
      if ([...tab.loading.values()].some((load) => !before.has(load))) giveUpAt = Date.now() + READINESS.youngRequestMs;
    },
    async evaluate() {
      throw new LpError('needs_engine', 'The static engine runs no JavaScript.', {
        hint: 'Use the auto, dom or browser engine.',
        url: tab.root.url,
      });
    },
    async traverse(delta) {
      // A new entry since the last step ends the way forward.
      if (tab.history.length !== ahead.depth) ahead.entries = [];
      const [from, to] = delta < 0 ? [tab.history, ahead.entries] : [ahead.entries, tab.history];
      const swap = from.pop();
      if (!swap) return false;
      swap();
      to.push(swap);
      ahead.depth = tab.history.length;
      tab.changed();
      return true;
    },
    async close() {
      tab.closed = true;
      for (const timer of tab.timers.values()) clearTimeout(timer);
      tab.timers.clear();
      tab.loading.clear();
      tab.wake();
    },
  };
}
