// What this engine cannot answer. A page that asks moves up at that call.
import { signal } from '../report.js';

/** Any other name is its own reason. */
const REASONS: [names: RegExp, reason: string][] = [
  [/ImageBitmap|^canvas\./, 'the page read a canvas'],
  [/Audio|^Media|^media\./, 'the page used audio or video'],
  [/^requestFullscreen$/, 'the page went full screen'],
  [/^designMode$/, 'the page used a rich text editor'],
];

/**
 * Libraries take these up wherever they find them, and have another way to the same content.
 * They stay absent, since a stand-in would send every such page to Chromium.
 */
const OPTIONAL =
  /^(Navigation\w+|CloseWatcher|Observable|OffscreenCanvas|ReportingObserver|Sanitizer|(Scroll|View)Timeline|Task(Controller|Signal)|URLPattern|CompressionStream|fetchLater|when|setHTML|computedStyleMap|attributeStyleMap|getBattery|highlights|paintWorklet|all|featurePolicy|gpu|memory|userAgentData|eventCounts|interactionCount|fragmentDirective|customElementRegistry|editContext|virtualKeyboard|windowControlsOverlay|devicePosture|mediaSession|wakeLock|keyboard|webkit\w+Storage)$/;

export const isOptional = (name: string): boolean => OPTIONAL.test(name);

const reasonFor = (name: string) => REASONS.find(([names]) => names.test(name))?.[1] ?? `the page used ${name}`;

export const moveUpFor = (name: string): void => signal('certain', reasonFor(name));

/** For what pages get by without. The page moves up only if it then turns out empty or broken. */
export const noteLackOf = (name: string): void => signal('suspect', reasonFor(name));
