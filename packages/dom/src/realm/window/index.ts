// The members of the window that rest on the page process.
import './timers.js';
import './history.js';
import { call } from '../bridge.js';
import { named } from '../dom/idl.js';
import { defineGlobal, defineGlobals, lazyGlobals } from '../globals.js';
import { stopParser } from '../loading/load-event.js';
import { settings } from '../settings.js';
import { peerOf, postMessage, windowOf } from './other-windows.js';

const { frame, parentFrame, origin } = settings;
const { console, WebAssembly } = globalThis;

function base64(result: string | undefined, problem: string): string {
  if (result === undefined) throw new DOMException(problem, 'InvalidCharacterError');
  return result;
}

const parent = parentFrame === undefined ? globalThis : windowOf(parentFrame);
/** A worker takes them away again. */
const configurable = settings.worker !== undefined;
// A top-level `var top` or `let window` must fail as it does in a browser.
Object.defineProperties(globalThis, {
  window: { value: globalThis, enumerable: true, configurable },
  top: { value: frame === 0 ? globalThis : windowOf(0), enumerable: true, configurable },
});

let { name } = settings.tab;
Object.defineProperty(globalThis, 'name', {
  configurable: true,
  enumerable: true,
  get: () => name,
  set(value) {
    name = String(value);
    call('keep', 'windowName', name);
  },
});

defineGlobals({
  self: globalThis,
  frames: globalThis,
  parent,
  length: 0,

  closed: false,
  status: '',
  origin,
  isSecureContext: /^(https:|file:|http:\/\/(localhost|127\.[\d.]+|\[::1\]|.*\.localhost)(:|$))/.test(origin),
  crossOriginIsolated: false,
  alert(message: unknown = '') {
    call('dialog', 'alert', `${message}`, '');
  },
  confirm: (message: unknown = '') => call('dialog', 'confirm', `${message}`, '') !== undefined,
  prompt: (message: unknown = '', given: unknown = '') => call('dialog', 'prompt', `${message}`, `${given}`) ?? null,
  postMessage: (message: unknown, options?: string, transfer?: Transferable[]) =>
    postMessage(frame, message, options, transfer),
  btoa: (text: unknown) =>
    base64(call('toBase64', `${text}`), 'The string has characters outside of the Latin1 range.'),
  atob: (text: unknown) => base64(call('fromBase64', `${text}`), 'The string is not correctly encoded.'),
  close: () => call('closeWindow'),
  stop: () => stopParser(),
  print() {},
});

// Without cross-origin isolation a browser hides it, since it makes a fine clock.
Reflect.deleteProperty(globalThis, 'SharedArrayBuffer');
// Its callbacks would run outside any task. The language allows that they never run.
defineGlobal(
  'FinalizationRegistry',
  class {
    register() {}
    unregister() {
      return false;
    }
  },
);

lazyGlobals({
  frameElement: () => (parentFrame === undefined ? null : (peerOf(parentFrame)?.elementOf(frame) ?? null)),
  opener: () => (settings.tab.hasOpener ? require('./popups.js').openerHandle() : null),
  open: () => require('./popups.js').open,
  console: () => require('./console.js').connect(console),
  WebAssembly: () => require('./wasm.js').connect(WebAssembly),
  URL: () => named('URL', require('./url.js').URL),
  webkitURL: () => require('./url.js').URL,
  URLSearchParams: () => named('URLSearchParams', require('./url.js').URLSearchParams),
  TextEncoder: () => named('TextEncoder', require('./text-codecs.js').TextEncoder),
  TextDecoder: () => named('TextDecoder', require('./text-codecs.js').TextDecoder),
  Storage: () => require('./storage.js').Storage,
  localStorage: () => require('./storage.js').createStorage('local'),
  sessionStorage: () => require('./storage.js').createStorage('session'),
  Performance: () => named('Performance', require('./performance.js').Performance),
  PerformanceObserver: () => named('PerformanceObserver', require('./performance.js').PerformanceObserver),
  performance: () => new (named('Performance', require('./performance.js').Performance))(),
});
