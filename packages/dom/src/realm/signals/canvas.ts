// Nothing is drawn on a canvas. That is true enough until the page reads it back.
import { Blob } from '../apis/blob.js';
import { behaviour } from '../dom/elements/behaviour.js';
import { interfaces, memo } from '../dom/idl.js';
import type { Element } from '../dom/nodes/element.js';
import { signal } from '../report.js';
import { queueTask } from '../tasks.js';
import { guess } from './guesses.js';

const CANVAS = 'the page read a canvas';
const IMAGE = 'data:image/png;base64,AAAAdW5kcmF3bg==';
const DRAWING =
  'arc arcTo beginPath bezierCurveTo clearRect clip closePath drawImage ellipse fill fillRect fillText lineTo moveTo putImageData quadraticCurveTo ' +
  'rect reset resetTransform restore rotate roundRect save scale setLineDash setTransform stroke strokeRect strokeText transform translate addPath';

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

const paint = () => ({ addColorStop() {}, setTransform() {} });

export class CanvasRenderingContext2D {
  fillStyle = '#000000';
  strokeStyle = '#000000';
  font = '10px sans-serif';
  lineWidth = 1;
  globalAlpha = 1;
  textAlign = 'start';
  textBaseline = 'alphabetic';

  constructor(readonly canvas: Element) {}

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
  getLineDash() {
    return guess(CANVAS, []);
  }
  getTransform() {
    return guess(CANVAS, new DOMMatrix());
  }
  isPointInPath() {
    return guess(CANVAS, false);
  }
  isPointInStroke() {
    return guess(CANVAS, false);
  }

  /**
   * Pixels cannot be recognised later as a made-up size can, so reading them is enough to move up. Text alone is
   * drawn to test for fonts, as WordPress does for emoji, and its pixels differ from machine to machine anyway.
   */
  getImageData(_x: number, _y: number, width: number, height: number) {
    const pixels = new ImageData(Number(width), Number(height));
    if (drawn.get(this) !== 'text') signal('certain', CANVAS);
    return guess(CANVAS, pixels, { isMinor: true });
  }

  measureText() {
    signal('certain', CANVAS);
    const width = 0;
    return {
      width,
      actualBoundingBoxLeft: 0,
      actualBoundingBoxRight: width,
      actualBoundingBoxAscent: 8,
      actualBoundingBoxDescent: 2,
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
    return kind === '2d'
      ? memo(this, 'context', () => new CanvasRenderingContext2D(this))
      : guess('the page asked for WebGL', null);
  },
  toDataURL(type = 'image/png') {
    const url = /^image\/(jpeg|webp)$/.test(type) ? IMAGE.replace('image/png', type) : IMAGE;
    return guess(CANVAS, url, { tracer: IMAGE.slice(-16) });
  },
  toBlob(callback: (blob: Blob) => void) {
    signal('certain', CANVAS);
    queueTask(() => callback(new Blob()));
  },
  transferControlToOffscreen() {
    signal('certain', CANVAS);
  },
});
