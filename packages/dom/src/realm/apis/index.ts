// The web APIs beyond the DOM. A page pays only for those that it uses.
import { exposeLazily, lazy, lookNative } from '../dom/idl.js';
import { Document } from '../dom/nodes/document.js';
import { Element } from '../dom/nodes/element.js';
import './language.js';
import { defineGlobals, extend, lazyGlobals } from '../globals.js';
import { settings } from '../settings.js';

const motion = lazy(() => require('../dom/css/motion.js') as typeof import('../dom/css/motion.js'));
const animations = lazy(() => require('./animations.js') as typeof import('./animations.js'));
const conveniences = lazy(() => require('./conveniences.js') as typeof import('./conveniences.js'));
const fonts = lazy(() => require('./fonts.js') as typeof import('./fonts.js'));
const xpath = lazy(() => require('./xpath.js') as typeof import('./xpath.js'));

exposeLazily('DOMException', () => require('./dom-exception.js'));
exposeLazily('AbortController AbortSignal', () => require('./abort.js'));
exposeLazily('fetch Request Response', () => require('./fetch.js'));
exposeLazily('Headers', () => require('./headers.js'));
exposeLazily('XMLHttpRequest XMLHttpRequestEventTarget XMLHttpRequestUpload', () => require('./xhr.js'));
exposeLazily('EventSource', () => require('./event-source.js'));
exposeLazily('WebSocket', () => require('./websocket.js'));
exposeLazily('Blob File FileReader', () => require('./blob.js'));
exposeLazily('FileList DataTransfer', () => require('./data-transfer.js'));
exposeLazily('FormData', () => require('./form-data.js'));
exposeLazily('MessageChannel MessagePort BroadcastChannel', () => require('./messaging.js'));
exposeLazily('Worker SharedWorker', () => require('../workers/owner.js'));
exposeLazily('navigation Navigation NavigateEvent NavigationHistoryEntry', () =>
  require('../window/navigation-api.js'),
);
exposeLazily('structuredClone', () => require('./structured-clone.js'));
exposeLazily('MutationObserver WebKitMutationObserver MutationRecord', () => require('./mutation-observer.js'));
exposeLazily('crypto Crypto SubtleCrypto', () => require('./crypto.js'));
exposeLazily('navigator clientInformation Navigator screen Screen visualViewport Notification', () =>
  require('./navigator.js'),
);
exposeLazily(
  'indexedDB IDBCursor IDBCursorWithValue IDBDatabase IDBFactory IDBIndex IDBKeyRange IDBObjectStore IDBOpenDBRequest IDBRecord IDBRequest ' +
    'IDBTransaction IDBVersionChangeEvent',
  () => require('./indexed-db.js').indexedDbGlobals,
);
exposeLazily('DOMRect DOMRectReadOnly DOMRectList', () => require('./geometry.js'));
exposeLazily('Animation KeyframeEffect', animations);
exposeLazily('FontFace', fonts);
exposeLazily('trustedTypes scheduler cookieStore', conveniences);

const { width, height } = settings.viewport;
for (const name of ['setTimeout', 'setInterval', 'requestAnimationFrame', 'queueMicrotask', 'postMessage'])
  lookNative(Reflect.get(globalThis, name));

const nothing = () => {};
defineGlobals({
  devicePixelRatio: 1,
  outerWidth: width,
  outerHeight: height,
  screenX: 0,
  screenY: 0,
  screenLeft: 0,
  screenTop: 0,
  external: {},
});
defineGlobals({ focus: nothing, blur: nothing, moveTo: nothing, resizeTo: nothing, captureEvents: nothing });
exposeLazily('XPathEvaluator XPathExpression XPathResult', xpath);
exposeLazily(
  'ReadableStream ReadableStreamDefaultReader ReadableStreamDefaultController WritableStream TransformStream TextEncoderStream TextDecoderStream ' +
    'ReadableByteStreamController ReadableStreamBYOBReader WritableStreamDefaultWriter ByteLengthQueuingStrategy CountQueuingStrategy',
  () => require('./streams.js'),
);

exposeLazily('DOMMatrix DOMMatrixReadOnly DOMPoint DOMPointReadOnly', () => require('./matrices.js'));

lazyGlobals({
  WebKitCSSMatrix: () => DOMMatrix,
  webkitRequestAnimationFrame: () => requestAnimationFrame,
  webkitCancelAnimationFrame: () => cancelAnimationFrame,
});

type Evaluator = InstanceType<ReturnType<typeof xpath>['XPathEvaluator']>;

extend<Document>(Document.prototype, {
  get fonts() {
    return fonts().fonts;
  },
  getAnimations() {
    return motion().animationsIn(this, true);
  },
  evaluate: (...query: Parameters<Evaluator['evaluate']>) => new (xpath().XPathEvaluator)().evaluate(...query),
  createExpression: (...query: Parameters<Evaluator['createExpression']>) => new (xpath().XPathExpression)(...query),
  startViewTransition: (update?: () => unknown) => conveniences().startViewTransition(update),
  timeline: {
    get currentTime() {
      return performance.now();
    },
  },
  createNSResolver: (node: unknown) => node,
});

extend<Element>(Element.prototype, {
  animate(keyframes: unknown, timing?: number) {
    return animations().animate(this, keyframes, timing);
  },
  getAnimations(options?: GetAnimationsOptions) {
    return motion().animationsIn(this, options?.subtree);
  },
});
