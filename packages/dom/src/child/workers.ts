// A worker runs as a frame that has no element, in a context of its own and on the page's one thread.
import type { DocumentServices, WorkerStart } from '../services.js';
import { Frame } from './frame.js';
import { compile, type Realm } from './realm.js';
import { type LoadedSource, sourceOf } from './requests.js';

/** Each has a context of its own. */
const MAX_WORKERS = 64;

export function workerServices(realm: Realm) {
  const { page, frame } = realm;
  const own = (id: number) => (page.frames.get(id)?.owner === realm ? page.frames.get(id) : undefined);
  return {
    openWorker(callback, json, code) {
      const { url, name, isModule, isShared }: WorkerStart = JSON.parse(json);
      const isLocal = /^(blob|data):/.test(url);
      const isAllowed = (isLocal || URL.parse(url)?.origin === realm.origin) && realm.policies.allowsUrl('worker', url);
      if (realm.isClosed || !isAllowed) return 'refused';
      if ([...page.frames.values()].filter(({ worker }) => worker).length >= MAX_WORKERS) return 'too many';
      const worker = { url, name: String(name), isModule: isModule === true, isShared: isShared === true };
      const opened = new Frame(page, ++page.lastNumber, {
        owner: realm,
        callback,
        name: '',
        sandbox: undefined,
        worker,
      });
      opened.commit({ url, encoding: 'UTF-8', referrer: realm.url }, code);
      return opened.id;
    },
    tellWorker(id, text) {
      const worker = own(id)?.worker && own(id)?.realm;
      if (worker) worker.queue(() => worker.entry.hearOwner(text));
    },
    tellOwner(text) {
      if (frame.worker) frame.callOwner(text);
    },
    closeWorker() {
      if (frame.worker) frame.close();
    },
    importScript(url) {
      if (!frame.worker || realm.isClosed) return false;
      let loaded: LoadedSource | undefined;
      const keep: Parameters<typeof page.requests.start>[2] = (arrival) => {
        loaded = sourceOf(arrival);
      };
      page.requests.waitFor(page.requests.start(realm, { url, kind: 'script' }, keep, undefined, 'classic'));
      if (!loaded) return false;
      try {
        const { source, url: from } = loaded;
        source.script ??= realm.compiling(source, () => compile(source.text, from));
        realm.run(source.script);
        return true;
      } catch (error) {
        // An error's text may quote another origin's response.
        realm.enter(() => realm.entry.importFailed(realm.own(loaded?.isOpaque ? new Error('Script error.') : error)));
        return false;
      }
    },
  } satisfies Partial<DocumentServices>;
}
