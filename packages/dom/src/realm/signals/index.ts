// The members through which a page meets what this engine cannot do. Each loads its work on first use.
import { exposeLazily, lazy } from '../dom/idl.js';
import { Document } from '../dom/nodes/document.js';
import { Element } from '../dom/nodes/element.js';
import { ShadowRoot } from '../dom/nodes/fragment.js';
import { extend } from '../globals.js';
import { signal } from '../report.js';

export const guesses = lazy(() => require('./guesses.js') as typeof import('./guesses.js'));
const rendering = lazy(() => require('../dom/css/rendering.js') as typeof import('../dom/css/rendering.js'));

export { unsupportedGlobal } from './unsupported.js';

extend<Element>(Element.prototype, {
  checkVisibility(options?: CheckVisibilityOptions) {
    return options?.visibilityProperty || options?.checkVisibilityCSS
      ? rendering().isVisible(this)
      : rendering().isRendered(this);
  },
  async requestFullscreen() {
    signal('certain', 'the page went full screen');
  },
});

for (const { prototype } of [Document, ShadowRoot])
  extend(prototype, {
    fullscreenElement: null,
    pointerLockElement: null,
    pictureInPictureElement: null,
  });

extend(Document.prototype, {
  execCommand(command: string) {
    if (!/^(copy|BackgroundImageCache)$/i.test(command)) signal('certain', 'the page used document.execCommand');
    return command === 'copy';
  },
  queryCommandSupported: () => true,
  get designMode() {
    return 'off';
  },
  set designMode(mode) {
    if (mode === 'on') signal('certain', 'the page used a rich text editor');
  },
  queryCommandEnabled: () => guesses().guess('the page used document.execCommand', false),
  queryCommandState: () => guesses().guess('the page used document.execCommand', false),
});

exposeLazily('CanvasRenderingContext2D ImageData Path2D', () => require('./canvas.js'));
