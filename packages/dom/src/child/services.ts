// What one document may ask of the process. Each service is bound to its document, so none can speak for another.
import { isWrite } from '@lp/net/types';
import type { DialogAnswer } from '@lp/web/engine/contract';
import type { RequestInit } from '../protocol.js';
import { type DocumentServices, FRAME_MS, type FrameNavigation, type RequestProgress } from '../services.js';
import { frameServices } from './frame.js';
import { compile, type Realm } from './realm.js';
import type { Arrival, LoadedSource } from './requests.js';
import type { Task } from './scheduler.js';
import { inlineSource, type Source } from './sources.js';
import { bytesOf, decode } from './utilities.js';
import { workerServices } from './workers.js';

/** A page that logs in a loop must not fill lp's memory. */
const MAX_LOGS = 10_000;
const MAX_LOG_LENGTH = 20_000;

const SCRIPT_KINDS = new Set(['fetch', 'xhr', 'eventsource', 'websocket', 'beacon', 'other']);

function taskServices(realm: Realm) {
  const { scheduler } = realm.page;
  const tasks = new Map<number, Task<Realm>>();
  const origin = performance.now();
  const documentNumber = ++realm.page.lastNumber;
  return {
    now: () => Math.ceil((performance.now() - origin) * 10) / 10,
    schedule(id, delay, kind) {
      if (realm.isClosed) return;
      const run = () => {
        tasks.delete(id);
        realm.entry.run(id, '');
      };
      const time = Number(delay) || 0;
      if (kind === 'task') tasks.set(id, scheduler.queue(realm, run));
      else if (kind === 'frame') tasks.set(id, scheduler.setTimer(realm, run, FRAME_MS, origin + time));
      else tasks.set(id, scheduler.setTimer(realm, run, time));
    },
    trace(json) {
      if (realm.frame.worker) return;
      const frame = realm.frame.id === 0 ? undefined : { number: documentNumber, url: realm.settings.url };
      realm.page.send({ type: 'trace', trace: { ...JSON.parse(json), frame } });
    },
    unschedule(id) {
      const task = tasks.get(id);
      if (task) scheduler.cancel(task);
      tasks.delete(id);
    },
  } satisfies Partial<DocumentServices>;
}

function reportServices(realm: Realm) {
  const { page, frame } = realm;
  let logs = 0;
  const cut = (text: string) => text.slice(0, MAX_LOG_LENGTH);
  return {
    isActivated: () => page.isActivated,
    signal: (strength, reason) => page.send({ type: 'event', event: { type: 'signal', signal: { strength, reason } } }),
    pageError(text) {
      if (++logs <= MAX_LOGS) page.send({ type: 'event', event: { type: 'pageerror', text: cut(text) } });
    },
    console(level, text) {
      if (++logs <= MAX_LOGS) page.send({ type: 'event', event: { type: 'console', level, text: cut(text) } });
    },
    reached(state) {
      if (frame === page.top) {
        page.parsedAt ??= page.clock();
        page.send({ type: 'reached', state });
      } else if (state === 'load') frame.loaded();
    },
    reply(id, json, code) {
      realm.reply(id, code ? { failure: { code, message: String(json) } } : { value: json });
    },
    dialog(type, message, defaultText) {
      if (!frame.allows('allow-modals')) return undefined;
      const answer = page.ask<DialogAnswer>({ about: 'dialog', dialog: { type, message: cut(message) } });
      return answer?.accept || type === 'beforeunload' ? (answer?.text ?? defaultText) : undefined;
    },
  } satisfies Partial<DocumentServices>;
}

function networkServices(realm: Realm) {
  const { requests } = realm.page;
  const bodies = new Map<number, { request: number; chunks: Buffer[]; isComplete: boolean }>();

  function start(
    id: number,
    json: string,
    body: string | undefined,
    tell: Parameters<typeof requests.start>[2],
    isSync = false,
  ) {
    const init: RequestInit = { ...JSON.parse(json), isSync };
    if (!SCRIPT_KINDS.has(init.kind)) throw new TypeError('Not a request of a script');
    // A move cannot give a worker its clock and its chance again, and so could not match the write.
    if (realm.frame.worker && isWrite(init.method))
      realm.page.send({
        type: 'event',
        event: { type: 'signal', signal: { strength: 'certain', reason: 'a worker sent a write' } },
      });
    const state = { request: 0, chunks: [] as Buffer[], isComplete: false };
    bodies.set(id, state);
    state.request = requests.start(
      realm,
      init,
      (arrival, payload, chain) => {
        if (payload) state.chunks.push(payload);
        state.isComplete = arrival.type === 'end';
        if (arrival.type === 'error' || arrival.type === 'closed' || (state.isComplete && state.chunks.length === 0))
          bodies.delete(id);
        tell(arrival, payload, chain);
      },
      bytesOf(body),
    );
    return state.request;
  }

  function take(id: number): Buffer {
    const state = bodies.get(id);
    if (state?.isComplete) bodies.delete(id);
    return Buffer.concat(state?.chunks.splice(0) ?? []);
  }

  return {
    request(id, init, body) {
      if (realm.isClosed) return;
      start(id, init, body, (arrival, _, chain) => {
        realm.queue(() => realm.entry.run(id, JSON.stringify(arrival as RequestProgress)), chain);
      });
    },
    requestSync(id, init, body) {
      if (realm.isClosed) return undefined;
      const arrivals: Arrival[] = [];
      requests.waitFor(start(id, init, body, (arrival) => arrivals.push(arrival), true));
      realm.page.stores.endTask();
      const [first] = arrivals;
      return first?.type === 'head' && arrivals.at(-1)?.type === 'end' ? JSON.stringify(first.head) : undefined;
    },
    orderSocket: (id, order) => requests.order(bodies.get(id)?.request ?? 0, JSON.parse(order)),
    takeBytes: (id) => take(id).toString('latin1'),
    takeText: (id, encoding) => decode(take(id), encoding) ?? '',
    abort(id) {
      requests.abort(bodies.get(id)?.request ?? 0);
      bodies.delete(id);
    },
  } satisfies Partial<DocumentServices>;
}

function scriptServices(realm: Realm) {
  const { requests } = realm.page;
  const scripts = new Map<number, LoadedSource>();

  function run(source: Source, url?: string, isOpaque = false): void {
    try {
      source.script ??= realm.compiling(source, () => compile(source.text, url));
      realm.run(source.script);
    } catch (error) {
      // An error's text may quote another origin's response.
      if (isOpaque) realm.report(new Error('Script error.'), '');
      else realm.report(error, url ?? realm.url);
    }
  }

  return {
    loadSource(id, json, as) {
      if (realm.isClosed) return;
      const init: RequestInit = JSON.parse(json);
      requests.loadSource(realm, init, as, (loaded) => {
        if (as === 'css') realm.sheets.texts.set(init.url, loaded?.source.text);
        else if (loaded) scripts.set(id, loaded);
        realm.entry.run(id, loaded ? 'ok' : '');
      });
    },
    beginAction: () => realm.page.scheduler.beginAction(),
    loadImage: (id, url) => realm.images.load(id, `${url}`),
    stylesheetText: (url) => realm.styles.sheetAt(url),
    preloadStylesheet: (url) => realm.sheets.preload(`${url}`),
    runSource(id) {
      const loaded = scripts.get(id);
      scripts.delete(id);
      if (loaded) run(loaded.source, loaded.url, loaded.isOpaque);
    },
    allowsScript: (script) => realm.policies.allowsScript(JSON.parse(script)),
    addPolicy: (text) => realm.policies.add(text),
    runInline: (code) => run(inlineSource(code)),
    addImportMap: (json, base) => realm.modules.addImportMap(json, base),
    loadModule: (id, url, code, withCredentials) => realm.modules.load(id, url, code, withCredentials),
    preloadModule: (url) => realm.modules.preload(`${url}`),
    runModule: (id) => realm.modules.run(id),
    resolveModule: (specifier, base) => realm.modules.resolve(specifier, base),
  } satisfies Partial<DocumentServices>;
}

function navigationServices(realm: Realm) {
  const { page, frame } = realm;
  // Chromium keeps a frame of another origin, such as an advertisement, from taking the tab away unasked.
  const maySteerTop = () =>
    page.isActivated
      ? frame.allows('allow-top-navigation') || frame.allows('allow-top-navigation-by-user-activation')
      : frame.allows('allow-top-navigation') && realm.origin === page.top.realm?.origin;
  return {
    setUrl(url) {
      realm.url = url;
      realm.document.url = url;
      realm.styles.addressChanged();
      if (frame === page.top) page.send({ type: 'url', url });
    },
    navigate(json, binary) {
      if (realm.isClosed) return;
      const { init, target, ...how }: FrameNavigation = JSON.parse(json);
      const body = bytesOf(binary);
      const popup = target === 'popup';
      const leave = () => page.send({ ...how, type: 'navigate', from: realm.claim(), init, popup }, body);
      if (how.download !== undefined || popup) {
        if (frame.allows(popup ? 'allow-popups' : 'allow-downloads')) leave();
      } else if (target !== 0) page.frames.get(target)?.navigate(realm, init, body);
      else if (maySteerTop()) page.pendingNavigation = leave;
    },
    traverse(delta) {
      if (frame === page.top) page.pendingNavigation = () => page.send({ type: 'traverse', delta });
    },
    keep(what, value) {
      if (frame === page.top) page.send({ type: 'keep', what, value });
    },
    awaitLeave() {
      if (frame === page.top) page.send({ type: 'awaitsLeave' });
    },
    closeWindow() {
      if (frame === page.top) page.send({ type: 'event', event: { type: 'close' } });
    },
    download: (name, bytes) => page.send({ type: 'download', name }, bytesOf(bytes)),
  } satisfies Partial<DocumentServices>;
}

export const documentServices = (realm: Realm): DocumentServices =>
  Object.assign(
    { settings: () => JSON.stringify(realm.settings) },
    Object.assign(taskServices(realm), reportServices(realm), networkServices(realm), scriptServices(realm)),
    Object.assign(navigationServices(realm), frameServices(realm), workerServices(realm)),
    realm.page.stores.servicesFor(realm),
  );
