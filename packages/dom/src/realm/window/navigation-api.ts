// The Navigation API, over the entries of this document. It loads when a page first reads `navigation`.
import { deserialize, serialize } from '../apis/structured-clone.js';
import { dispatch, fire } from '../dom/events/dispatch.js';
import { Event, type EventInit } from '../dom/events/event.js';
import { EventTarget } from '../dom/events/event-target.js';
import { defineHandlers } from '../dom/events/handlers.js';
import { type Deferred, deferred, domError, interfaces } from '../dom/idl.js';
import { STATE } from '../dom/slots.js';
import { navigateFrame } from '../navigation.js';
import { describeError } from '../report.js';
import { settings } from '../settings.js';
import { moveUpFor } from '../signals/beyond.js';
import { resolveUrl } from '../urls.js';
import {
  canRewriteTo,
  commit,
  currentEntry,
  type Departure,
  type Entry,
  entries,
  go,
  keep,
  router,
} from './history.js';

type Handler = () => unknown;
type Options = { state?: unknown; info?: unknown; history?: string };

/** A call of `navigate`, `reload` or a traversal, whose promises wait for its outcome. */
interface Call {
  committed: Deferred<NavigationHistoryEntry>;
  finished: Deferred<NavigationHistoryEntry>;
  info: unknown;
  state: string | undefined;
}

/** A new tab begins at about:blank, which is of no origin. */
const ENTRIES_OF_A_NEW_TAB = 1;

let upcoming: Call | undefined;
let ongoing:
  | { controller: AbortController; call: Call | undefined; handlers: Handler[]; transition?: Deferred<void> }
  | undefined;
let transition: object | null = null;
let lastKey = 0;

const stateOf = (text: string | undefined) => (text === undefined ? undefined : deserialize(text));

export class NavigationHistoryEntry extends EventTarget {
  readonly id = `entry-${++lastKey}`;
  readonly sameDocument = true;
  /** It stays with a place in the list when the entry there is replaced. */
  key = this.id;
  readonly #entry: Entry;

  constructor(entry: Entry) {
    super();
    this.#entry = entry;
  }

  get url() {
    return this.#entry.url;
  }
  get index() {
    return entries.indexOf(this.#entry);
  }
  getState() {
    return stateOf(this.#entry.routerState);
  }
}

const faces = new WeakMap<Entry, NavigationHistoryEntry>();

function faceOf(entry: Entry): NavigationHistoryEntry {
  const face = faces.get(entry) ?? new NavigationHistoryEntry(entry);
  faces.set(entry, face);
  return face;
}

export class NavigateEvent extends Event {
  declare readonly canIntercept: boolean;

  constructor(type: string, { cancelable, ...members }: EventInit) {
    super(type, { cancelable });
    Object.assign(this, members);
  }

  intercept({ handler, precommitHandler }: { handler?: Handler; precommitHandler?: Handler } = {}) {
    if (!this.canIntercept) throw domError('SecurityError', 'A navigation to this URL cannot be intercepted.');
    if (this[STATE].phase === 0 || this[STATE].cancelled)
      throw domError('InvalidStateError', 'It is too late to intercept.');
    if (precommitHandler) moveUpFor('precommitHandler');
    ongoing?.handlers.push(handler ?? (() => {}));
  }

  scroll() {}
}

function end(error?: { reason: unknown }): void {
  const ended = ongoing;
  if (!ended) return;
  ongoing = undefined;
  transition = null;
  if (error) {
    ended.controller.abort(error.reason);
    fire(navigation, 'navigateerror', { error: error.reason, message: describeError(error.reason) }, 'ErrorEvent');
    for (const each of [ended.call?.committed, ended.call?.finished, ended.transition]) each?.reject(error.reason);
  } else {
    fire(navigation, 'navigatesuccess');
    ended.call?.finished.resolve(faceOf(currentEntry()));
    ended.transition?.resolve();
  }
}

const abort = () => end({ reason: domError('AbortError', 'Navigation was aborted') });

/** A page need not look at these promises. */
function unwatched<Value>(): Deferred<Value> {
  const made = deferred<Value>();
  made.promise.catch(() => {});
  return made;
}

router.mayGo = (departure: Departure): boolean => {
  const { type, url, target, isSameDocument = false, source = null, formData = null, download = null } = departure;
  const call = upcoming;
  upcoming = undefined;
  abort();
  const started: NonNullable<typeof ongoing> = { controller: new AbortController(), call, handlers: [] };
  ongoing = started;
  const state = call?.state ?? (type === 'reload' ? currentEntry() : target)?.routerState;
  const { key = '', id = '', index = -1 } = target ? faceOf(target) : {};
  const event = new NavigateEvent('navigate', {
    cancelable: true,
    navigationType: type,
    destination: { url, key, id, index, sameDocument: isSameDocument, getState: () => stateOf(state) },
    canIntercept: canRewriteTo(url),
    userInitiated: departure.isByUser === true,
    hashChange: departure.isHashChange === true,
    signal: started.controller.signal,
    sourceElement: source,
    formData,
    downloadRequest: download,
    info: call?.info,
  });
  if (!dispatch(navigation, event) && ongoing === started) abort();
  // A listener may have begun another navigation.
  if (ongoing !== started) return false;
  if (started.handlers.length === 0) {
    if (!isSameDocument && call?.state !== undefined) moveUpFor('the state of a navigation to another document');
    return true;
  }
  started.transition = unwatched();
  transition = { navigationType: type, from: faceOf(currentEntry()), finished: started.transition.promise };
  commit(departure);
  return false;
};

router.went = (type, before) => {
  const started = ongoing;
  const [from, entry] = [faceOf(before), currentEntry()];
  if (type === 'replace') faceOf(entry).key = from.key;
  if (started?.call?.state !== undefined) keep(started.call.state);
  started?.call?.committed.resolve(faceOf(entry));
  dispatch(navigation, Object.assign(new Event('currententrychange'), { navigationType: type, from }));
  if (type === 'replace') fire(from, 'dispose');
  Promise.all((started?.handlers ?? []).map(async (handler) => handler())).then(
    () => ongoing === started && end(),
    (reason) => ongoing === started && end({ reason }),
  );
};

function track({ state, info }: Options, begin: () => void) {
  const call: Call = { committed: unwatched(), finished: unwatched(), info, state: undefined };
  try {
    call.state = state === undefined ? undefined : serialize(state);
    upcoming = call;
    begin();
  } catch (error) {
    upcoming = undefined;
    call.committed.reject(error);
    call.finished.reject(error);
  }
  return { committed: call.committed.promise, finished: call.finished.promise };
}

/** lp keeps the entries of earlier documents, and Chromium would list those of this origin. */
function needEarlierEntries(): void {
  if (settings.tab.entriesBefore > ENTRIES_OF_A_NEW_TAB) moveUpFor('the entries of earlier documents');
}

function traverseTo(target: Entry | undefined, options: Options) {
  if (!target) needEarlierEntries();
  return track(options, () => {
    if (!target) throw domError('InvalidStateError', 'There is no such entry.');
    if (target !== currentEntry()) return go(faceOf(target).index - navigation.currentEntry.index);
    for (const each of [upcoming?.committed, upcoming?.finished]) each?.resolve(faceOf(target));
    upcoming = undefined;
  });
}

export class Navigation extends EventTarget {
  get currentEntry(): NavigationHistoryEntry {
    return faceOf(currentEntry());
  }
  get transition() {
    return transition;
  }
  get activation() {
    return moveUpFor('navigation.activation');
  }
  get canGoBack() {
    if (this.currentEntry.index === 0) needEarlierEntries();
    return this.currentEntry.index > 0;
  }
  get canGoForward() {
    return this.currentEntry.index < entries.length - 1;
  }

  entries() {
    needEarlierEntries();
    return entries.map(faceOf);
  }

  updateCurrentEntry({ state }: Options) {
    keep(serialize(state));
    dispatch(this, Object.assign(new Event('currententrychange'), { navigationType: null, from: this.currentEntry }));
  }

  navigate(address: unknown, options: Options = {}) {
    return track(options, () => {
      const url = resolveUrl(`${address}`);
      if (url === undefined || url.startsWith('javascript:'))
        throw domError('SyntaxError', `Invalid URL '${address}'.`);
      navigateFrame(settings.frame, { url, replace: options.history === 'replace' });
    });
  }

  reload(options: Options = {}) {
    return track(options, () => go(0));
  }
  back(options: Options = {}) {
    return traverseTo(entries[this.currentEntry.index - 1], options);
  }
  forward(options: Options = {}) {
    return traverseTo(entries[this.currentEntry.index + 1], options);
  }
  traverseTo(key: string, options: Options = {}) {
    return traverseTo(
      entries.find((entry) => faceOf(entry).key === key),
      options,
    );
  }
}

defineHandlers(Navigation.prototype, ['navigate', 'navigatesuccess', 'navigateerror', 'currententrychange']);
defineHandlers(NavigationHistoryEntry.prototype, ['dispose']);
interfaces({ Navigation, NavigateEvent, NavigationHistoryEntry });

export const navigation: Navigation = new Navigation();
