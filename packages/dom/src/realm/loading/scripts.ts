// `script` elements: when each is fetched, and when it runs.
import { scriptKind } from '@lp/web/html/scripts';
import type { RequestInit } from '../../protocol.js';
import { textOfUrl } from '../blobs.js';
import { call, plainJson } from '../bridge.js';
import { fire } from '../dom/events/dispatch.js';
import { setAttr } from '../dom/nodes/attributes.js';
import { pageDocument } from '../dom/nodes/document.js';
import type { Element } from '../dom/nodes/element.js';
import { onElement } from '../dom/nodes/hooks.js';
import { attr, childrenOf, hasAttr, isText, rootOf } from '../dom/nodes/walk.js';
import { ATTRS, CONNECTED, DATA, HTML, NAMESPACE, OWNER } from '../dom/slots.js';
import { extend, onClass } from '../globals.js';
import { settings } from '../settings.js';
import { checkpoint, queueTask, rememberOnce } from '../tasks.js';
import { resolveUrl } from '../urls.js';
import { holdLoad } from './load-event.js';
import { allowsScript } from './policy.js';

/** A script that is on its way. */
export interface Pending {
  /** Set once it has arrived or failed. */
  run?: () => void;
  onReady?: () => void;
}

/** Shared by frames, as a script that is moved into one must not run again. */
const STATUS = Symbol.for('lp.script');
const IN_ORDER = Symbol.for('lp.inOrder');

type Script = Element & { [STATUS]?: 'parser' | 'started'; [IN_ORDER]?: boolean };

/** What runs when the parser has finished, in order. */
export const deferred: Pending[] = [];
const inOrder: Pending[] = [];
const preloads = new Map<string, Fetched>();

export const scripting = {
  current: null as Element | null,
  /** How many scripts are on the stack. */
  depth: 0,
  /** Whether a fetched script is running that the parser did not wait for. It may not replace the document. */
  isDetached: false,
};

export function neverRun(script: Script): void {
  script[STATUS] = 'started';
}

export function leaveToParser(script: Script): void {
  script[STATUS] = 'parser';
  script[IN_ORDER] = true;
}

/** `isOutermost` says that no script is on the stack, so that microtasks run before `currentScript` is cleared. */
function runAs(script: Element | null, isOutermost: boolean, run: () => void): void {
  const { current } = scripting;
  scripting.current = script && rootOf(script) === pageDocument ? script : null;
  scripting.depth++;
  try {
    run();
  } finally {
    scripting.depth--;
    if (isOutermost) checkpoint();
    scripting.current = current;
  }
}

export interface Fetched {
  id: number;
  isLoaded?: boolean;
  onDone?: () => void;
}

function fetchWith(start: (id: number) => void): Fetched {
  const fetched: Fetched = {
    id: rememberOnce((result) => {
      fetched.isLoaded = result === 'ok';
      fetched.onDone?.();
    }),
  };
  start(fetched.id);
  return fetched;
}

export function fetchSource(
  url: string,
  as: 'classic' | 'css',
  crossOrigin: string | null,
  integrity?: string,
): Fetched {
  const init: RequestInit = { url, kind: 'script', credentials: 'include', integrity };
  if (crossOrigin !== null)
    Object.assign(init, { mode: 'cors' }, crossOrigin !== 'use-credentials' && { credentials: 'same-origin' });
  return fetchWith((id) => call('loadSource', id, plainJson(init), as));
}

export const fetchModule = (url: string, code: string | undefined, crossOrigin: string | null): Fetched =>
  fetchWith((id) => call('loadModule', id, url, code, crossOrigin === 'use-credentials'));

/** Starts to fetch a classic script that the parser has yet to reach. */
export function preloadScript(url: string, crossOrigin: string | null, integrity?: string): void {
  const key = `${crossOrigin} ${integrity} ${url}`;
  if (/^https?:/.test(url) && !preloads.has(key))
    preloads.set(key, fetchSource(url, 'classic', crossOrigin, integrity));
}

function fetchClassic(url: string, crossOrigin: string | null, integrity?: string): [Fetched, run: () => void] {
  const code = url.startsWith('blob:') ? textOfUrl(url) : undefined;
  if (code !== undefined) return [{ id: 0, isLoaded: true }, () => call('runInline', code)];
  const key = `${crossOrigin} ${integrity} ${url}`;
  const fetched = preloads.get(key) ?? fetchSource(url, 'classic', crossOrigin, integrity);
  preloads.delete(key);
  return [fetched, () => call('runSource', fetched.id)];
}

function pendingOf(script: Element, fetched: Fetched, run: () => void, isExternal: boolean): Pending {
  const release = holdLoad();
  const pending: Pending = {};
  fetched.onDone = () => {
    pending.run = () => {
      release();
      if (script[OWNER] !== pageDocument) return;
      if (fetched.isLoaded) run();
      if (isExternal || !fetched.isLoaded) fire(script, fetched.isLoaded ? 'load' : 'error');
    };
    pending.onReady?.();
  };
  if (fetched.isLoaded !== undefined) queueTask(fetched.onDone);
  return pending;
}

export function runDetached(pending: Pending): void {
  scripting.isDetached = true;
  try {
    pending.run?.();
  } finally {
    scripting.isDetached = false;
  }
  checkpoint();
}

function runInOrder(): void {
  while (inOrder[0]?.run) runDetached(inOrder.shift() as Pending);
}

/** HTML's "prepare the script element". Returns the script if the parser must wait for it. */
export function prepare(script: Script, isFromParser: boolean, isOutermost = false): Pending | undefined {
  if (script[STATUS] === 'started' || (script[STATUS] === 'parser' && !isFromParser)) return undefined;
  script[STATUS] = undefined;
  const source =
    script[NAMESPACE] === HTML ? attr(script, 'src') : (attr(script, 'href') ?? attr(script, 'xlink:href'));
  let code = '';
  for (const child of childrenOf(script)) if (isText(child)) code += child[DATA];
  if ((source === null && code === '') || !script[CONNECTED]) return undefined;

  const attributes: Record<string, string> = Object.create(null);
  for (const { name, value } of script[ATTRS]) attributes[name] = value;
  const kind = attributes.type?.trim().toLowerCase() === 'importmap' ? 'importmap' : scriptKind(attributes);
  if (!kind) return undefined;
  script[STATUS] = 'started';
  if (script[OWNER] !== pageDocument || !settings.scripting) return undefined;

  const facts = { use: 'element', nonce: attributes.nonce, integrity: attributes.integrity, isFromParser } as const;
  if (source === null && !allowsScript({ ...facts, code })) return undefined;
  if (source === null && kind !== 'module') {
    if (kind === 'importmap') call('addImportMap', code, pageDocument.baseURI);
    else runAs(script, isOutermost, () => call('runInline', code));
    return undefined;
  }
  const url =
    source === null ? pageDocument.baseURI : source === '' ? undefined : resolveUrl(source, pageDocument.baseURI);
  if (url === undefined || kind === 'importmap' || (source !== null && !allowsScript({ ...facts, url }))) {
    queueTask(() => fire(script, 'error'));
    return undefined;
  }

  const crossOrigin = attr(script, 'crossorigin');
  let pending: Pending;
  if (kind === 'module') {
    const fetched = fetchModule(url, source === null ? code : undefined, crossOrigin);
    pending = pendingOf(script, fetched, () => runAs(null, true, () => call('runModule', fetched.id)), source !== null);
  } else {
    const [fetched, run] = fetchClassic(url, crossOrigin, attributes.integrity);
    pending = pendingOf(script, fetched, () => runAs(script, true, run), true);
  }

  if (hasAttr(script, 'async') || !script[IN_ORDER]) pending.onReady = () => runDetached(pending);
  else if (!isFromParser) {
    pending.onReady = runInOrder;
    inOrder.push(pending);
  } else if (kind === 'module' || hasAttr(script, 'defer')) deferred.push(pending);
  else return pending;
  return undefined;
}

onElement<Script>('script', {
  connected: (script) => prepare(script, false),
  children: (script) => script[CONNECTED] && prepare(script, false),
  attribute: (script, name, _, old) => name === 'src' && old === null && script[CONNECTED] && prepare(script, false),
  cloned(copy, script) {
    if (script[STATUS] === 'started') neverRun(copy);
  },
});

onClass<{ prototype: object }>('HTMLScriptElement', (loaded) => {
  Object.assign(loaded, {
    supports: (type: string) => type === 'classic' || type === 'module' || type === 'importmap',
  });
  extend<Script>(loaded.prototype, {
    get async(): boolean {
      return !this[IN_ORDER] || hasAttr(this, 'async');
    },
    set async(value: unknown) {
      this[IN_ORDER] = true;
      setAttr(this, 'async', value ? '' : null);
    },
  });
});
