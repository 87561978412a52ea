// The bundle that turns a fresh context into a window. The order of the imports is the order of installation.
import './workers/language-globals.js';
import './window/index.js';
import './dom/index.js';
import './apis/index.js';
import './layout/index.js';
import './signals/index.js';
import './markup/index.js';
import './loading/links.js';
import './window/named-access.js';
import type { RealmEntry } from '../services.js';
import { textOfUrl } from './blobs.js';
import { call, parseJson } from './bridge.js';
import { act, evaluate } from './commands.js';
import { onListen } from './dom/events/event-target.js';
import { HTMLDocument, pageDocument } from './dom/nodes/document.js';
import { table } from './dom/nodes/wrappers.js';
import { load } from './loading/document.js';
import { elementOf } from './loading/frames.js';
import { leave } from './loading/unload.js';
import { runScriptUrl } from './navigation.js';
import { keepOriginals } from './originals.js';
import { reportError, reportRejection } from './report.js';
import { settings } from './settings.js';
import { endTask, runCallback } from './tasks.js';
import { traverseWithin } from './window/history.js';
import { deliver, PEER, type Peer, receiveMessage } from './window/other-windows.js';

const errors: Record<string, ErrorConstructor> = { Error, TypeError, SyntaxError, RangeError };

const workerScope = () => require('./workers/scope.js') as typeof import('./workers/scope.js');

const entry: RealmEntry = {
  start: (html, isBlank) => (settings.worker ? workerScope().startWorker(html) : load(html, isBlank)),
  hearOwner: (text) => workerScope().hearOwner(text),
  importFailed: (error) => workerScope().importFailed(error),
  run: runCallback,
  endTask,
  reportError,
  reportRejection,
  makeError: (name, message) => new (errors[name] ?? (errors.Error as ErrorConstructor))(message),
  parseJson,
  fillImportMeta(meta, url) {
    const resolve = (specifier: unknown) => {
      const resolved = call('resolveModule', `${specifier}`, url);
      if (resolved === undefined) throw new TypeError(`Failed to resolve module specifier "${specifier}"`);
      return resolved;
    };
    Object.assign(meta, { url, resolve });
  },
  baseUrl: () => pageDocument.baseURI,
  blobText: textOfUrl,
  wrappers: table,
  act,
  evaluate,
  traverse: traverseWithin,
  leave,
  makeSheet(text) {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(text);
    return sheet;
  },
  receiveMessage,
};

onListen('beforeunload pagehide unload visibilitychange', () => call('awaitLeave'));
Object.setPrototypeOf(pageDocument, HTMLDocument.prototype);
keepOriginals(() => call('randomUuid'));
Object.defineProperty(globalThis, PEER, { value: { deliver, elementOf, runScriptUrl } satisfies Peer });
// The process takes it away again before any script of the page runs.
Object.assign(globalThis, { lpEntry: entry });
