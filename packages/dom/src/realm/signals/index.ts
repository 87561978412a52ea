// The members through which a page meets what this engine cannot do. Each loads its work on first use.
import { exposeLazily, lazy } from '../dom/idl.js';
import { Document } from '../dom/nodes/document.js';
import { Element } from '../dom/nodes/element.js';
import { ShadowRoot } from '../dom/nodes/fragment.js';
import { extend } from '../globals.js';
import { moveUpFor } from './beyond.js';

const rendering = lazy(() => require('../dom/css/rendering.js') as typeof import('../dom/css/rendering.js'));

export { unsupportedGlobal } from './unsupported.js';

extend<Element>(Element.prototype, {
  checkVisibility(options?: CheckVisibilityOptions) {
    return options?.visibilityProperty || options?.checkVisibilityCSS
      ? rendering().isVisible(this)
      : rendering().isRendered(this);
  },
  async requestFullscreen() {
    moveUpFor('requestFullscreen');
  },
});

for (const { prototype } of [Document, ShadowRoot])
  extend(prototype, {
    fullscreenElement: null,
    pointerLockElement: null,
    pictureInPictureElement: null,
  });

extend(Document.prototype, {
  fullscreen: false,
  webkitIsFullScreen: false,
  webkitFullscreenElement: null,
  webkitCurrentFullScreenElement: null,
  webkitFullscreenEnabled: true,
  pictureInPictureEnabled: true,
  activeViewTransition: null,
  webkitVisibilityState: 'visible',
  execCommand(command: string) {
    if (!/^(copy|BackgroundImageCache)$/i.test(command)) moveUpFor('document.execCommand');
    return command === 'copy';
  },
  queryCommandSupported: () => true,
  get designMode() {
    return 'off';
  },
  set designMode(mode) {
    if (mode === 'on') moveUpFor('designMode');
  },
  queryCommandEnabled: () => moveUpFor('document.execCommand'),
  queryCommandState: () => moveUpFor('document.execCommand'),
});

exposeLazily('CanvasRenderingContext2D ImageData Path2D', () => require('./canvas.js'));
