// SVG and MathML elements.

import { parseJson } from '../../bridge.js';
import { extend } from '../../globals.js';
import { measure, reportLack } from '../../layout/measure.js';
import { lazy, memo, named } from '../idl.js';
import { Element } from '../nodes/element.js';
import { elementById } from '../nodes/walk.js';
import { NUMBER } from '../slots.js';
import { addSharedMembers } from './html-element.js';
import { SVGElement } from './svg-element.js';
import type { ReflectingKind, StandaloneKind } from './svg-values.js';

type ElementClass = new () => Element;

export class MathMLElement extends Element {}
addSharedMembers(named('MathMLElement', MathMLElement).prototype);

const values = lazy(() => require('./svg-values.js') as typeof import('./svg-values.js'));

const BOX = 'x y width height';
const ENDS = 'x1 y1 x2 y2';

/** Each interface, by the part of its name between `SVG` and `Element`: its parent, and the attributes that it reflects. */
const INTERFACES: Record<string, [parent: string, reflects?: Partial<Record<ReflectingKind, string>>]> = {
  Graphics: ['', { transforms: 'transform' }],
  Geometry: ['Graphics', { number: 'pathLength' }],
  TextContent: ['Graphics', { length: 'textLength' }],
  TextPositioning: ['TextContent', { lengths: 'x y dx dy' }],
  Gradient: ['', { string: 'href', transforms: 'gradientTransform' }],
  A: ['Graphics', { string: 'href target' }],
  Circle: ['Geometry', { length: 'cx cy r' }],
  ClipPath: ['', { transforms: 'transform' }],
  Defs: ['Graphics'],
  Ellipse: ['Geometry', { length: 'cx cy rx ry' }],
  ForeignObject: ['Graphics', { length: BOX }],
  G: ['Graphics'],
  Image: ['Graphics', { length: BOX, string: 'href', ratio: 'preserveAspectRatio' }],
  Line: ['Geometry', { length: ENDS }],
  LinearGradient: ['Gradient', { length: ENDS }],
  Path: ['Geometry'],
  Polygon: ['Geometry', { points: 'points' }],
  Polyline: ['Geometry', { points: 'points' }],
  RadialGradient: ['Gradient', { length: 'cx cy r fx fy' }],
  Rect: ['Geometry', { length: `${BOX} rx ry` }],
  Stop: ['', { number: 'offset' }],
  SVG: ['Graphics', { length: BOX, rect: 'viewBox', ratio: 'preserveAspectRatio' }],
  Symbol: ['Graphics', { rect: 'viewBox' }],
  Text: ['TextPositioning'],
  TSpan: ['TextPositioning'],
  Use: ['Graphics', { length: BOX, string: 'href' }],
};
const NAMES_BY_TAG = new Map(Object.keys(INTERFACES).map((name) => [name.toLowerCase(), name]));

const STANDALONE: StandaloneKind[] = ['Angle', 'Length', 'Matrix', 'Number', 'Point', 'Rect', 'Transform'];

const MEMBERS: Record<string, ThisType<Element> & object> = {
  SVG: {
    ...Object.fromEntries(STANDALONE.map((kind) => [`createSVG${kind}`, () => values().standalone(kind)])),
    createSVGTransformFromMatrix(matrix: DOMMatrix) {
      const transform = values().standalone('Transform') as SVGTransform;
      transform.setMatrix(matrix);
      return transform;
    },
    getElementById(id: string) {
      return elementById(this, `${id}`);
    },
    currentScale: 1,
    pauseAnimations() {},
    unpauseAnimations() {},
  },
};

const along = (shape: Element, distance: number): DOMPointInit & { distance: number } =>
  parseJson(measure('svgPointAt', shape[NUMBER], distance));

const matrixOf = (element: Element, toScreen: boolean) =>
  new DOMMatrix(parseJson(measure('svgMatrix', element[NUMBER], toScreen)));

extend<Element>(SVGElement.prototype, {
  getBBox() {
    return parseJson(measure('svgBox', this[NUMBER]));
  },
  getCTM() {
    return matrixOf(this, false);
  },
  getScreenCTM() {
    return matrixOf(this, true);
  },
  getComputedTextLength() {
    return parseJson(measure('svgTextLength', this[NUMBER]));
  },
  getSubStringLength() {
    reportLack('the characters of SVG text');
    return 0;
  },
  getTotalLength() {
    return along(this, Number.POSITIVE_INFINITY).distance;
  },
  getPointAtLength(distance: number) {
    const { x, y } = along(this, Number(distance));
    return Object.assign(values().standalone('Point'), { x, y });
  },
});

function reflect(prototype: object, kind: ReflectingKind, name: string): void {
  Object.defineProperty(prototype, name, {
    configurable: true,
    get(this: Element) {
      return memo(this, name, () => values().reflecting(kind, this, name));
    },
  });
}

const classes = new Map<string, ElementClass>([['', SVGElement]]);

export function svgClassNamed(name: string): ElementClass {
  const known = classes.get(name);
  if (known) return known;
  const [parent = '', reflects = {}] = INTERFACES[name] ?? [];
  const Class = class extends svgClassNamed(parent) {};
  for (const [kind, names] of Object.entries(reflects))
    for (const attribute of names.split(' ')) reflect(Class.prototype, kind as ReflectingKind, attribute);
  extend(Class.prototype, MEMBERS[name] ?? {});
  classes.set(name, named(`SVG${name}Element`, Class));
  return Class;
}

export const svgClassOf = (localName: string): ElementClass =>
  svgClassNamed(NAMES_BY_TAG.get(localName.toLowerCase()) ?? '');

export { SVGElement };
