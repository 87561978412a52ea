// Nothing is drawn on a canvas. That is true enough until the page reads it back.
import { Blob } from '../apis/blob.js';
import { ask, call, parseJson } from '../bridge.js';
import { behaviour } from '../dom/elements/behaviour.js';
import { interfaces, memo, peek } from '../dom/idl.js';
import type { Element } from '../dom/nodes/element.js';
import { NUMBER } from '../dom/slots.js';
import { queueTask } from '../tasks.js';
import { moveUpFor, noteLackOf } from './beyond.js';
import { unsupportedObject } from './unsupported.js';

const DRAWING =
  'arc arcTo beginPath bezierCurveTo clearRect clip closePath drawImage ellipse fill fillRect fillText lineTo moveTo putImageData quadraticCurveTo ' +
  'rect resetTransform rotate roundRect scale setTransform stroke strokeRect strokeText transform translate addPath';

/** What `save` keeps. */
const INITIAL_STATE = {
  fillStyle: '#000000',
  strokeStyle: '#000000',
  font: '10px sans-serif',
  filter: 'none',
  direction: 'ltr',
  globalAlpha: 1,
  globalCompositeOperation: 'source-over',
  imageSmoothingEnabled: true,
  lineWidth: 1,
  lineCap: 'butt',
  lineJoin: 'miter',
  lineDashOffset: 0,
  miterLimit: 10,
  shadowBlur: 0,
  shadowColor: 'rgba(0, 0, 0, 0)',
  shadowOffsetX: 0,
  shadowOffsetY: 0,
  textAlign: 'start',
  textBaseline: 'alphabetic',
};

export class ImageData {
  readonly data: Uint8ClampedArray;
  readonly width: number;
  readonly height: number;

  constructor(first: number | Uint8ClampedArray, second: number) {
    this.data = typeof first === 'number' ? new Uint8ClampedArray(Math.abs(first * second * 4)) : first;
    this.width = typeof first === 'number' ? first : second;
    this.height = this.data.length / 4 / this.width;
  }
}

const drawn = new WeakMap<object, 'text' | 'more'>();

function contentOf({ ownerDocument }: Element): string {
  const body = ownerDocument?.body;
  return body ? ask('outerHtml', body[NUMBER]) : '';
}

/**
 * Text alone is drawn out of sight to test for fonts, as WordPress does for emoji. Its pixels differ from machine to
 * machine anyway. A script that goes on to change the body, or that the user has set off, is no such test.
 */
function readPixels(canvas: Element, member: string): void {
  const drawing = drawn.get(peek<object>(canvas, 'context') ?? canvas);
  if (drawing === undefined) return;
  if (drawing === 'more' || canvas.isConnected || call('isActivated')) {
    moveUpFor(member);
    return;
  }
  noteLackOf(member);
  const before = contentOf(canvas);
  void Promise.resolve().then(() => contentOf(canvas) !== before && moveUpFor(member));
}

const paint = () => ({ addColorStop() {}, setTransform() {} });

export class CanvasRenderingContext2D {
  declare font: string;
  readonly #saved: object[] = [];
  #dashes: number[] = [];

  constructor(readonly canvas: Element) {
    this.reset();
  }

  reset() {
    for (const [name, value] of Object.entries(INITIAL_STATE))
      Object.defineProperty(this, name, { value, writable: true, enumerable: true, configurable: true });
  }
  save() {
    this.#saved.push({ ...this });
  }
  restore() {
    Object.assign(this, this.#saved.pop());
  }
  createLinearGradient() {
    return paint();
  }
  createRadialGradient() {
    return paint();
  }
  createConicGradient() {
    return paint();
  }
  createPattern() {
    return paint();
  }
  createImageData(width: number, height: number) {
    return new ImageData(width, height);
  }
  setLineDash(dashes: number[]) {
    this.#dashes = dashes.length % 2 ? [...dashes, ...dashes] : [...dashes];
  }
  getLineDash() {
    return [...this.#dashes];
  }
  getTransform() {
    moveUpFor('canvas.getTransform');
    return new DOMMatrix();
  }
  isPointInPath() {
    moveUpFor('canvas.isPointInPath');
    return false;
  }
  isPointInStroke() {
    return this.isPointInPath();
  }
  getImageData(_x: number, _y: number, width: number, height: number) {
    readPixels(this.canvas, 'canvas.getImageData');
    return new ImageData(Number(width), Number(height));
  }

  measureText(text: string) {
    const [width = 0, ascent = 0, descent = 0]: number[] = parseJson(ask('measureText', `${this.font}`, `${text}`));
    // The outlines of the letters are not known, so their advances and their font stand in for them.
    const outline = (bound: number) => {
      noteLackOf('canvas.actualBoundingBox');
      return bound;
    };
    return {
      width,
      fontBoundingBoxAscent: ascent,
      fontBoundingBoxDescent: descent,
      get actualBoundingBoxLeft() {
        return outline(0);
      },
      get actualBoundingBoxRight() {
        return outline(width);
      },
      get actualBoundingBoxAscent() {
        return outline(ascent);
      },
      get actualBoundingBoxDescent() {
        return outline(descent);
      },
    };
  }
}

export class Path2D {}

for (const name of DRAWING.split(' '))
  for (const { prototype } of [CanvasRenderingContext2D, Path2D])
    Object.assign(prototype, {
      [name]() {
        if (/^(fill|stroke|draw|put)/.test(name))
          drawn.set(this, name.endsWith('Text') ? (drawn.get(this) ?? 'text') : 'more');
      },
    });
interfaces({ ImageData, CanvasRenderingContext2D, Path2D });

export const canvas = behaviour({
  getContext(kind: string) {
    if (kind === '2d') return memo(this, 'context', () => new CanvasRenderingContext2D(this));
    return /webgl|^bitmaprenderer$/.test(kind) ? memo(this, kind, () => unsupportedObject('WebGL')) : null;
  },
  /** A blank canvas is asked only to learn from the answer's type which formats there are. */
  toDataURL(type = 'image/png') {
    noteLackOf('canvas.toDataURL');
    readPixels(this, 'canvas.toDataURL');
    return `data:${/^image\/(jpeg|webp)$/.test(type) ? type : 'image/png'};base64,`;
  },
  toBlob(callback: (blob: Blob) => void) {
    moveUpFor('canvas.toBlob');
    queueTask(() => callback(new Blob()));
  },
  transferControlToOffscreen() {
    moveUpFor('canvas.transferControlToOffscreen');
  },
});
