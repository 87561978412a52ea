// Turns a window into the global scope of a worker, and runs the worker's script.
import type { WorkerStart } from '../../services.js';
import { textOfUrl } from '../blobs.js';
import { call, plainJson } from '../bridge.js';
import { EventTarget } from '../dom/events/event-target.js';
import { defineHandlers } from '../dom/events/handlers.js';
import { domError, named, tokensOf } from '../dom/idl.js';
import { defineGlobal, defineGlobals, lazyGlobal } from '../globals.js';
import { globalEval } from '../loading/policy.js';
import { passErrorsTo, signal } from '../report.js';
import { settings } from '../settings.js';
import { unsupported, unsupportedGlobal, unsupportedObject } from '../signals/unsupported.js';
import { queueTask, rememberOnce } from '../tasks.js';
import { partsOf, resolveUrl } from '../urls.js';
import { LANGUAGE_GLOBALS } from './language-globals.js';
import { Link, type Transfer } from './link.js';

/** What a worker has of a window's globals. */
const KEPT = tokensOf(`self origin isSecureContext crossOriginIsolated navigator performance console crypto scheduler
  trustedTypes atob btoa fetch setTimeout setInterval clearTimeout clearInterval requestAnimationFrame cancelAnimationFrame
  queueMicrotask structuredClone reportError AbortController AbortSignal Blob File FileList FileReader FormData Headers Request
  Response URL URLSearchParams TextEncoder TextDecoder XMLHttpRequest EventSource Worker MessageChannel MessagePort
  Event EventTarget CustomEvent ErrorEvent MessageEvent ProgressEvent CloseEvent PromiseRejectionEvent DOMException DOMMatrix
  DOMPoint DOMRect Crypto CryptoKey SubtleCrypto Performance PerformanceObserver ReadableStream WritableStream TransformStream
  TextEncoderStream TextDecoderStream ByteLengthQueuingStrategy CountQueuingStrategy CompressionStream DecompressionStream
  ImageData ImageBitmap createImageBitmap caches`);
/** These would have to be shared with the document, could not be carried through a move, or exist only in a worker. */
const BEYOND = tokensOf('BroadcastChannel FileReaderSync OffscreenCanvas IDBKeyRange WebSocket');

const worker = settings.worker as WorkerStart;
const link = new Link('worker', globalThis, (text) => call('tellOwner', text));
/** What the owner has sent before the script has run. */
let waiting: string[] | undefined = [];
let importFailure: { error: unknown } | undefined;

export function hearOwner(text: string): void {
  if (!waiting?.push(text)) link.hear(text);
}

export function importFailed(error: unknown): void {
  importFailure = { error };
}

function importScript(address: unknown): void {
  if (worker.isModule) throw new TypeError("Module scripts don't support importScripts().");
  const url = resolveUrl(`${address}`);
  if (url === undefined) throw domError('SyntaxError', `The URL '${address}' is invalid.`);
  const code = url.startsWith('blob:') ? textOfUrl(url) : undefined;
  if (code !== undefined) globalEval(code);
  else if (url.startsWith('blob:')) signal('certain', "a worker read a blob of its page's");
  else if (!call('importScript', url)) {
    const { error } = importFailure ?? { error: domError('NetworkError', `The script at '${url}' failed to load.`) };
    importFailure = undefined;
    throw error;
  }
}

function replaceGlobals(): void {
  const kept = new Set([...LANGUAGE_GLOBALS, ...KEPT]);
  for (const name of Object.getOwnPropertyNames(globalThis))
    if (!kept.has(name)) Reflect.deleteProperty(globalThis, name);
  for (const name of KEPT) if (!Object.hasOwn(globalThis, name)) lazyGlobal(name, unsupportedGlobal);
  for (const name of BEYOND) defineGlobal(name, unsupported(name));

  const WorkerGlobalScope = named('WorkerGlobalScope', class extends EventTarget {});
  const scopeName = worker.isShared ? 'SharedWorkerGlobalScope' : 'DedicatedWorkerGlobalScope';
  const Scope = named(scopeName, class extends WorkerGlobalScope {});
  Object.setPrototypeOf(globalThis, Scope.prototype);
  defineHandlers(globalThis, [
    'error',
    'unhandledrejection',
    ...(worker.isShared ? ['connect'] : ['message', 'messageerror']),
  ]);
  defineGlobals({
    WorkerGlobalScope,
    [scopeName]: Scope,
    name: worker.name,
    location: { ...partsOf(worker.url), toString: () => worker.url },
    indexedDB: unsupportedObject('indexedDB'),
    close: () => call('closeWorker'),
    importScripts: (...urls: unknown[]) => urls.forEach(importScript),
    ...(!worker.isShared && {
      postMessage: (message: unknown, options?: Transfer) => link.post('message', message, options),
    }),
  });
}

/** Hears one message in each task, until none is left of those that came early. */
function hearWaiting(): void {
  const text = waiting?.shift();
  if (text === undefined) waiting = undefined;
  else {
    queueTask(hearWaiting);
    link.hear(text);
  }
}

/** `code` is the script of a `blob:` URL. */
export function startWorker(code: string): void {
  replaceGlobals();
  passErrorsTo((message, filename) => link.postError({ message, filename }));
  const { url, isModule } = worker;
  const isBlob = url.startsWith('blob:');
  const id = rememberOnce((result) => {
    if (!result) link.postError();
    else {
      call(isModule ? 'runModule' : 'runSource', id);
      // A module runs some microtasks later.
      queueTask(hearWaiting);
    }
  });
  if (isModule) call('loadModule', id, url, isBlob ? code : undefined, false);
  else if (!isBlob) call('loadSource', id, plainJson({ url, kind: 'script' }), 'classic');
  else {
    call('runInline', code);
    queueTask(hearWaiting);
  }
}
