// SVG and MathML elements. The classes for shapes, with their lengths and transforms, are happy-dom's.
import { extend } from '../../globals.js';
import { layout } from '../../signals/index.js';
import type { Event } from '../events/event.js';
import { named } from '../idl.js';
import { Element } from '../nodes/element.js';
import { ACTIVATE } from '../slots.js';
import { addSharedMembers } from './html-element.js';
import { activateLink } from './links.js';
import { SVGElement } from './svg-element.js';

type ElementClass = new () => Element;

export class MathMLElement extends Element {}
addSharedMembers(named('MathMLElement', MathMLElement).prototype);

export class SVGAElement extends SVGElement {
  override [ACTIVATE](event: Event) {
    return activateLink(this, event);
  }
}
named('SVGAElement', SVGAElement);

const CLASSES: Record<string, () => ElementClass> = {
  a: () => SVGAElement,
  svg: () => require('happy-dom/lib/nodes/svg-svg-element/SVGSVGElement.js').default,
  g: () => require('happy-dom/lib/nodes/svg-g-element/SVGGElement.js').default,
  path: () => require('happy-dom/lib/nodes/svg-path-element/SVGPathElement.js').default,
  use: () => require('happy-dom/lib/nodes/svg-use-element/SVGUseElement.js').default,
  circle: () => require('happy-dom/lib/nodes/svg-circle-element/SVGCircleElement.js').default,
  rect: () => require('happy-dom/lib/nodes/svg-rect-element/SVGRectElement.js').default,
  line: () => require('happy-dom/lib/nodes/svg-line-element/SVGLineElement.js').default,
  polygon: () => require('happy-dom/lib/nodes/svg-polygon-element/SVGPolygonElement.js').default,
  polyline: () => require('happy-dom/lib/nodes/svg-polyline-element/SVGPolylineElement.js').default,
  ellipse: () => require('happy-dom/lib/nodes/svg-ellipse-element/SVGEllipseElement.js').default,
  text: () => require('happy-dom/lib/nodes/svg-text-element/SVGTextElement.js').default,
  tspan: () => require('happy-dom/lib/nodes/svg-t-span-element/SVGTSpanElement.js').default,
  image: () => require('happy-dom/lib/nodes/svg-image-element/SVGImageElement.js').default,
  foreignObject: () => require('happy-dom/lib/nodes/svg-foreign-object-element/SVGForeignObjectElement.js').default,
  symbol: () => require('happy-dom/lib/nodes/svg-symbol-element/SVGSymbolElement.js').default,
  defs: () => require('happy-dom/lib/nodes/svg-defs-element/SVGDefsElement.js').default,
  linearGradient: () => require('happy-dom/lib/nodes/svg-linear-gradient-element/SVGLinearGradientElement.js').default,
  stop: () => require('happy-dom/lib/nodes/svg-stop-element/SVGStopElement.js').default,
};

const length = () => layout().guessedLength();
const matrix = () => new DOMMatrix().translate(length());

const svgMeasurements = {
  getBBox: () => layout().guessedRect(),
  getTotalLength: length,
  getComputedTextLength: length,
  getSubStringLength: length,
  getPointAtLength: () => ({ x: length(), y: length() }),
  getCTM: matrix,
  getScreenCTM: matrix,
};

/** Takes away happy-dom's own `on…` accessors, and its measurements that are always zero. */
function corrected(Class: ElementClass): ElementClass {
  for (let { prototype } = Class; prototype !== SVGElement.prototype; prototype = Object.getPrototypeOf(prototype))
    for (const key of Object.getOwnPropertyNames(prototype))
      if (/^(on|getElementsBy)/.test(key) || Object.hasOwn(svgMeasurements, key))
        Reflect.deleteProperty(prototype, key);
  return Class;
}

extend(SVGElement.prototype, svgMeasurements);

/** happy-dom's lacks `consolidate`, by which D3 reads a transform. */
function addConsolidate(): void {
  extend<Iterable<SVGTransform>>(require('happy-dom/lib/svg/SVGTransformList.js').default.prototype, {
    consolidate() {
      const matrices = [...this].map(({ matrix: { a, b, c, d, e, f } }) => new DOMMatrix([a, b, c, d, e, f]));
      return matrices.length > 0
        ? { type: 1, angle: 0, matrix: matrices.reduce((all, next) => all.multiply(next)) }
        : null;
    },
  });
}

const loaded = new Map<string, ElementClass>();

export function svgClassOf(localName: string): ElementClass {
  if (!Object.hasOwn(CLASSES, localName)) return SVGElement;
  if (loaded.size === 0) addConsolidate();
  if (!loaded.has(localName)) {
    const name = localName.replace(/^(svg|ts|.)/, (start) => start.toUpperCase());
    loaded.set(localName, named(`SVG${name}Element`, corrected((CLASSES[localName] as () => ElementClass)())));
  }
  return loaded.get(localName) as ElementClass;
}

/** By the part of its name between `SVG` and `Element`. */
export const svgClassNamed = (name: string): ElementClass =>
  svgClassOf(Object.keys(CLASSES).find((tag) => tag.toLowerCase() === name.toLowerCase()) ?? '');

export { SVGElement };
