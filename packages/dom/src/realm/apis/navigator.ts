// What a page can ask about the browser and its screen, as headless Chromium on a desktop answers.
import { EventTarget } from '../dom/events/event-target.js';
import { domError, interfaces, lazy } from '../dom/idl.js';
import { signal } from '../report.js';
import { settings } from '../settings.js';
import { unsupportedObject } from '../signals/unsupported.js';
import { queueTask } from '../tasks.js';
import { resolveUrl } from '../urls.js';

const bodies = lazy(() => require('./body.js') as typeof import('./body.js'));
const network = lazy(() => require('./send.js') as typeof import('./send.js'));

const { userAgent, viewport } = settings;
const target = <Members extends object>(members: Members) => Object.assign(new EventTarget(), members);
const emptyList = () => Object.assign([], { item: () => null, namedItem: () => null, refresh() {} });

function denyPosition(_success: unknown, failure?: (error: object) => void): number {
  if (failure)
    queueTask(() =>
      failure({
        code: 1,
        message: 'User denied Geolocation',
        PERMISSION_DENIED: 1,
        POSITION_UNAVAILABLE: 2,
        TIMEOUT: 3,
      }),
    );
  return 1;
}

/** A first visit is not controlled by a service worker, so one that is only registered changes nothing. */
function serviceWorkers(): object {
  const never = () => {
    signal('suspect', 'the page registered a service worker');
    return new Promise(() => {});
  };
  return Object.defineProperty(
    target({
      controller: null,
      register: never,
      getRegistration: async () => undefined,
      getRegistrations: async () => [],
    }),
    'ready',
    { get: never },
  );
}

const denyReading = () => Promise.reject(domError('NotAllowedError', 'Read permission denied.'));

export class Navigator {
  javaEnabled() {
    return false;
  }
  vibrate() {
    return false;
  }
  getGamepads() {
    return [];
  }

  sendBeacon(given: string, data: unknown = null) {
    const url = resolveUrl(`${given}`);
    if (!url)
      throw new TypeError(
        "Failed to execute 'sendBeacon' on 'Navigator': The URL argument is ill-formed or unsupported.",
      );
    const [source, type] = data === null ? [] : bodies().extractBody(data);
    const init = { url, method: 'POST', body: source?.ready, headers: type ? { 'content-type': type } : undefined };
    network().send(
      { ...init, kind: 'beacon', mode: 'no-cors', credentials: 'include' },
      { head() {}, end() {}, error() {} },
    );
    return true;
  }
}

const FACTS = {
  userAgent,
  appCodeName: 'Mozilla',
  appName: 'Netscape',
  appVersion: userAgent.replace(/^Mozilla\//, ''),
  platform: userAgent.includes('Windows') ? 'Win32' : userAgent.includes('Mac') ? 'MacIntel' : 'Linux x86_64',
  product: 'Gecko',
  productSub: '20030107',
  vendor: 'Google Inc.',
  vendorSub: '',
  language: 'en-US',
  languages: ['en-US'],
  onLine: true,
  cookieEnabled: true,
  doNotTrack: null,
  webdriver: true,
  pdfViewerEnabled: false,
  maxTouchPoints: 0,
  hardwareConcurrency: 4,
  deviceMemory: 8,
  plugins: emptyList(),
  mimeTypes: emptyList(),
  userActivation: { hasBeenActive: true, isActive: true },
  connection: target({ effectiveType: '4g', downlink: 10, rtt: 0, saveData: false }),
  geolocation: { getCurrentPosition: denyPosition, watchPosition: denyPosition, clearWatch() {} },
  permissions: { query: async ({ name }: { name: string }) => target({ name, state: 'prompt' }) },
  serviceWorker: serviceWorkers(),
  scheduling: { isInputPending: () => false },
  // What a page copies goes nowhere. Reading needs a permission that nobody is there to give.
  clipboard: { write: async () => {}, writeText: async () => {}, read: denyReading, readText: denyReading },
};
for (const [name, value] of Object.entries(FACTS))
  Object.defineProperty(Navigator.prototype, name, { get: () => value, configurable: true });
for (const name of ['credentials', 'locks', 'mediaDevices', 'storage'])
  Object.defineProperty(Navigator.prototype, name, {
    get: lazy(() => unsupportedObject(`navigator.${name}`)),
    configurable: true,
  });

export class Screen {
  readonly width = viewport.width;
  readonly height = viewport.height;
  readonly availWidth = viewport.width;
  readonly availHeight = viewport.height;
  readonly availLeft = 0;
  readonly availTop = 0;
  readonly colorDepth = 24;
  readonly pixelDepth = 24;
  readonly orientation = target({ type: 'landscape-primary', angle: 0 });
}
interfaces({ Navigator, Screen });

export const navigator = new Navigator();
export const screen = new Screen();
export const visualViewport = target({ ...viewport, scale: 1, offsetLeft: 0, offsetTop: 0, pageLeft: 0, pageTop: 0 });
export { navigator as clientInformation };

export class Notification extends EventTarget {
  static readonly permission = 'denied';
  static requestPermission = async () => 'denied';
}
