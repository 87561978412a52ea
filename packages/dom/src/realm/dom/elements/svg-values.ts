// The lengths, transforms and points that SVG attributes stand for. These classes are happy-dom's.
import { illegalConstructor } from 'happy-dom/lib/PropertySymbol.js';
import Angle from 'happy-dom/lib/svg/SVGAngle.js';
import AnimatedLength from 'happy-dom/lib/svg/SVGAnimatedLength.js';
import AnimatedLengthList from 'happy-dom/lib/svg/SVGAnimatedLengthList.js';
import AnimatedNumber from 'happy-dom/lib/svg/SVGAnimatedNumber.js';
import AnimatedRatio from 'happy-dom/lib/svg/SVGAnimatedPreserveAspectRatio.js';
import AnimatedRect from 'happy-dom/lib/svg/SVGAnimatedRect.js';
import AnimatedString from 'happy-dom/lib/svg/SVGAnimatedString.js';
import AnimatedTransformList from 'happy-dom/lib/svg/SVGAnimatedTransformList.js';
import Length from 'happy-dom/lib/svg/SVGLength.js';
import Matrix from 'happy-dom/lib/svg/SVGMatrix.js';
import PlainNumber from 'happy-dom/lib/svg/SVGNumber.js';
import Point from 'happy-dom/lib/svg/SVGPoint.js';
import PointList from 'happy-dom/lib/svg/SVGPointList.js';
import Rect from 'happy-dom/lib/svg/SVGRect.js';
import Transform from 'happy-dom/lib/svg/SVGTransform.js';
import TransformList from 'happy-dom/lib/svg/SVGTransformList.js';
import { extend } from '../../globals.js';
import { setAttr } from '../nodes/attributes.js';
import type { Element } from '../nodes/element.js';
import { attr } from '../nodes/walk.js';

const REFLECTING = {
  length: AnimatedLength,
  lengths: AnimatedLengthList,
  number: AnimatedNumber,
  points: PointList,
  ratio: AnimatedRatio,
  rect: AnimatedRect,
  string: AnimatedString,
  transforms: AnimatedTransformList,
};
const STANDALONE = { Angle, Length, Matrix, Number: PlainNumber, Point, Rect, Transform };

export type ReflectingKind = keyof typeof REFLECTING;
export type StandaloneKind = keyof typeof STANDALONE;

/** An object that reads and writes one attribute. */
export function reflecting(kind: ReflectingKind, element: Element, name: string): object {
  const access = {
    getAttribute: () => attr(element, name) ?? attr(element, `xlink:${name}`),
    setAttribute: (value: string) => setAttr(element, name, `${value}`),
  };
  return Reflect.construct(REFLECTING[kind], [illegalConstructor, globalThis, access]);
}

export const standalone = (kind: StandaloneKind): object =>
  Reflect.construct(STANDALONE[kind], [illegalConstructor, globalThis]);

// happy-dom lacks these two. D3 reads a transform by the first, and the pointer's position by the second.
extend<Iterable<SVGTransform>>(TransformList.prototype, {
  consolidate() {
    const matrices = [...this].map(({ matrix: { a, b, c, d, e, f } }) => new DOMMatrix([a, b, c, d, e, f]));
    return matrices.length > 0
      ? { type: 1, angle: 0, matrix: matrices.reduce((all, next) => all.multiply(next)) }
      : null;
  },
});
extend<DOMPoint>(Point.prototype, {
  matrixTransform({ a, b, c, d, e, f }: DOMMatrix) {
    return Object.assign(standalone('Point'), { x: a * this.x + c * this.y + e, y: b * this.x + d * this.y + f });
  },
});
