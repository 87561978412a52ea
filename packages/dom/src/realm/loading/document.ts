// Loading the document: the parser with the scripts that stop it, `document.write`, and the events at the end.
import { call } from '../bridge.js';
import { asBrowser, dispatch, fire } from '../dom/events/dispatch.js';
import { Event } from '../dom/events/event.js';
import { Document, pageDocument } from '../dom/nodes/document.js';
import { replaceAll } from '../dom/nodes/tree.js';
import { LISTENERS } from '../dom/slots.js';
import { extend } from '../globals.js';
import { TreeBuilder } from '../markup/tree-builder.js';
import { settings } from '../settings.js';
import { checkpoint, queueTask } from '../tasks.js';
import { location } from '../window/history.js';
import { onStop, whenLoaded } from './load-event.js';
import { documentLoaded, requestRefresh } from './refresh.js';
import { deferred, leaveToParser, neverRun, type Pending, prepare, runDetached, scripting } from './scripts.js';

/** Chromium's bound on scripts that write scripts. */
const MAX_WRITE_DEPTH = 20;

let readyState: DocumentReadyState = 'loading';
let loading: Loading | undefined;
let isAborted = false;

function setReadyState(state: DocumentReadyState): void {
  if (readyState === state) return;
  readyState = state;
  fire(pageDocument, 'readystatechange');
}

function complete(): void {
  setReadyState('complete');
  dispatch(window, new Event('load'), pageDocument);
  dispatch(window, Object.assign(new Event('pageshow'), { persisted: false }), pageDocument);
  documentLoaded();
  call('reached', 'load');
}

/** One run of the parser over the document. */
class Loading {
  /** True from `document.open()` until `close()`. */
  isOpen: boolean;
  readonly #builder: TreeBuilder;
  #blocker: Pending | undefined;
  /** The input that waits behind the blocking script. */
  #queued = '';
  /** How many of the parser's scripts are running. */
  #depth = 0;
  #hasLookedAhead = false;

  constructor(isOpen: boolean) {
    this.isOpen = isOpen;
    this.#builder = new TreeBuilder(
      pageDocument,
      { scripting: settings.scripting, stopsAtScripts: true, allowsShadowRoots: true },
      leaveToParser,
    );
  }

  get takesWrites(): boolean {
    return this.isOpen || this.#depth > 0;
  }

  /** `isOutermost` says that no script is on the stack. */
  write(text: string, isLast = false, isOutermost = false): void {
    if (this.#depth > MAX_WRITE_DEPTH) return;
    let rest = text;
    while (!this.#blocker) {
      const stop = this.#builder.feed(rest, isLast);
      if (!stop) {
        if (isLast) this.#finish(isOutermost);
        return;
      }
      rest = stop.rest;
      if (isOutermost) checkpoint();
      this.#depth++;
      const blocker = prepare(stop.script, true, isOutermost);
      this.#depth--;
      if (loading !== this) return;
      if (blocker) this.#block(blocker, rest);
    }
    this.#queued += rest;
  }

  #block(blocker: Pending, rest: string): void {
    this.#blocker = blocker;
    if (!this.#hasLookedAhead && /<script[^>]*\ssrc/i.test(rest)) {
      this.#hasLookedAhead = true;
      (require('./preload.js') as typeof import('./preload.js')).preloadScripts(rest);
    }
    blocker.onReady = () => {
      if (loading !== this) return;
      const queued = this.#queued;
      this.#blocker = undefined;
      this.#queued = '';
      this.#depth++;
      blocker.run?.();
      this.#depth--;
      if (loading === this) this.write(queued, !this.isOpen, true);
    };
  }

  close(): void {
    if (!this.isOpen) return;
    this.isOpen = false;
    if (this.#depth === 0) this.write('', true);
    else queueTask(() => loading === this && readyState === 'loading' && this.write('', true, true));
  }

  #finish(isOutermost: boolean): void {
    onStop(undefined);
    setReadyState('interactive');
    if (isOutermost) checkpoint();
    queueTask(() => this.#runDeferred());
  }

  #runDeferred(): void {
    while (loading === this && deferred[0]?.run) runDetached(deferred.shift() as Pending);
    if (loading !== this) return;
    if (deferred[0]) {
      deferred[0].onReady = () => this.#runDeferred();
      return;
    }
    asBrowser(() => fire(pageDocument, 'DOMContentLoaded', { bubbles: true }));
    call('reached', 'domcontentloaded');
    whenLoaded(() => loading === this && asBrowser(complete));
  }
}

function abort(): void {
  onStop(undefined);
  loading = undefined;
  isAborted = true;
  queueTask(() => {
    setReadyState('complete');
    call('reached', 'load');
  });
}

export function load(html: string, isBlank: boolean): void {
  if (isBlank) {
    new TreeBuilder(pageDocument, { scripting: true }).feed('', true);
    readyState = 'complete';
    return;
  }
  if (settings.refresh) requestRefresh(settings.refresh);
  loading = new Loading(false);
  onStop(abort);
  loading.write(html, true, true);
  if (settings.isXml) (require('../markup/xml.js') as typeof import('../markup/xml.js')).addXmlElements(pageDocument);
}

/** Parsers of documents that no window shows. */
const inertParsers = new WeakMap<Document, TreeBuilder>();

function open(document: Document): void {
  if (document === pageDocument && loading?.takesWrites && !loading.isOpen) return;
  document[LISTENERS] = undefined;
  replaceAll(document, null);
  if (document !== pageDocument) {
    inertParsers.set(document, new TreeBuilder(document, { scripting: false }, neverRun));
    return;
  }
  Reflect.deleteProperty(globalThis, LISTENERS);
  deferred.length = 0;
  loading = new Loading(true);
  setReadyState('loading');
  // A page that never calls `close()` is still there to be read.
  queueTask(() => call('reached', 'domcontentloaded'));
}

function write(document: Document, text: string): void {
  if (document !== pageDocument) {
    if (!inertParsers.has(document)) open(document);
    inertParsers.get(document)?.feed(text, false);
    return;
  }
  if (!loading?.takesWrites) {
    if (scripting.isDetached || isAborted) return;
    open(document);
  }
  loading?.write(text);
}

const hasCookies = (document: Document): boolean => document === pageDocument && settings.origin !== 'null';
const encodingOf = (document: Document): string => (document === pageDocument ? settings.encoding : 'UTF-8');

extend<Document>(Document.prototype, {
  get readyState() {
    return this === pageDocument ? readyState : 'complete';
  },
  get currentScript() {
    return this === pageDocument ? scripting.current : null;
  },
  get location(): unknown {
    return this === pageDocument ? location : null;
  },
  set location(url) {
    location.href = url;
  },
  get referrer() {
    return this === pageDocument ? settings.referrer : '';
  },
  get characterSet() {
    return encodingOf(this);
  },
  get charset() {
    return encodingOf(this);
  },
  get inputEncoding() {
    return encodingOf(this);
  },
  get lastModified() {
    const date = new Date(settings.lastModified ?? Date.now());
    const two = (part: number) => `${part}`.padStart(2, '0');
    return `${two(date.getMonth() + 1)}/${two(date.getDate())}/${date.getFullYear()} ${date.toTimeString().slice(0, 8)}`;
  },
  get cookie(): string {
    return hasCookies(this) ? call('readCookies') : '';
  },
  set cookie(text: unknown) {
    if (hasCookies(this)) call('writeCookie', `${text}`);
  },
  open() {
    open(this);
    return this;
  },
  write(...parts: unknown[]) {
    write(this, parts.map(String).join(''));
  },
  writeln(...parts: unknown[]) {
    write(this, `${parts.map(String).join('')}\n`);
  },
  close() {
    if (this === pageDocument) loading?.close();
    inertParsers.get(this)?.feed('', true);
    inertParsers.delete(this);
  },
});
