// Where a pointer lands when it goes to an element, by the rules that the browser engine's driver follows.
import { intersection } from '@lp/layout/geometry/rects';
import type { Point, Rect, ScrollAlignment } from '@lp/layout/layout';
import { flatAncestry, isInert } from '@lp/web/input/page';
import type { Landing } from '@lp/web/input/pointer';
import { inputType, labelsOf } from '@lp/web/read/controls';
import { isVisible } from '@lp/web/read/visibility';
import { closest, documentOf, hasAttribute, isConnected, isElement } from '@lp/web/read/walk';
import type { PageElement } from '@lp/web/tree/nodes';
import { type DocumentLayout, layoutOf } from './layout.js';
import type { World } from './world.js';

/** As it crosses: the element is its number. */
export type Place = Omit<Landing, 'element'> & { element: number };

export type Aim =
  | { type: 'landing'; place: Place }
  /** `problem` ends a sentence. */
  | { type: 'blocked'; problem: string }
  /** A checkbox or radio button that no pointer can reach, through a label or otherwise. */
  | { type: 'unreachable' };

/** Each try scrolls in another way, to get the element out from under a sticky header or footer. */
const ALIGNMENTS: ScrollAlignment[] = ['if-needed', 'end', 'center', 'start'];
const SMALLEST_AREA = 0.99;
const LONGEST_PREVIEW = 160;

const isButtonOrLink = ({ name, attribs: { role } }: PageElement): boolean =>
  name === 'button' || name === 'a' || role === 'button' || role === 'link';

function startTagOf({ name, attribs }: PageElement): string {
  const shown = Object.entries(attribs).filter(([attribute]) => attribute !== 'style' && attribute !== 'value');
  return `${`<${name}${shown.map(([attribute, value]) => ` ${attribute}="${value}"`).join('')}`.slice(0, LONGEST_PREVIEW)}>`;
}

const centreOf = ({ x, y, width, height }: Rect): Point => ({
  x: Math.trunc((x + width / 2) * 100) / 100,
  y: Math.trunc((y + height / 2) * 100) / 100,
});

/** The corner of a frame's viewport in the viewport around it. */
function cornerOf(frame: PageElement, { layout }: DocumentLayout): Point {
  const [outer, client, { content }] = [
    layout.boundingRect(frame),
    layout.clientRect(frame),
    layout.observedSizes(frame),
  ];
  return { x: outer.x + client.x + content.x, y: outer.y + client.y + content.y };
}

/** What covers the frames around a document at this point of its viewport. */
function coverOfFrames(inner: PageElement, point: Point): PageElement | undefined {
  const frame = documentOf(inner).host;
  const owner = frame && layoutOf(frame);
  if (!owner) return undefined;
  const corner = cornerOf(frame, owner);
  const outerPoint = { x: point.x + corner.x, y: point.y + corner.y };
  const [hit = frame] = owner.layout.elementsAt(outerPoint);
  return hit === frame ? coverOfFrames(frame, outerPoint) : hit;
}

function landingAt(element: PageElement, point: Point, { layout }: DocumentLayout): Landing {
  const [outer, client] = [layout.boundingRect(element), layout.clientRect(element)];
  return { element, ...point, offsetX: point.x - outer.x - client.x, offsetY: point.y - outer.y - client.y };
}

/** A string says what is in the way. */
function land(target: PageElement, owner: DocumentLayout): Landing | string {
  const { layout } = owner;
  const rects = layout.clientRects(target).filter(({ width, height }) => width > 0 && height > 0);
  if (rects.length === 0 || !isVisible(target)) return 'it is not visible';
  const view = { x: 0, y: 0, ...owner.viewport };
  const shown = rects
    .map((rect) => intersection(rect, view))
    .find((rect) => rect && rect.width * rect.height > SMALLEST_AREA);
  if (!shown) return 'it is outside of the viewport';
  const point = centreOf(shown);
  const [hit = target] = layout.elementsAt(point);
  const isField = ['input', 'textarea', 'select'].includes(target.name);
  const wanted = (!isField && closest(target, isButtonOrLink)) || target;
  const cover = flatAncestry(hit).includes(wanted) ? coverOfFrames(target, point) : hit;
  return cover ? `${startTagOf(cover)} covers it` : landingAt(hit, point, owner);
}

/** A styled checkbox is often of no size, off screen or under its label. The label is what a person clicks. */
function landOnToggle(toggle: PageElement, owner: DocumentLayout): Landing | undefined {
  for (const candidate of [toggle, ...labelsOf(toggle)]) {
    owner.scrollIntoView(candidate, { block: 'nearest', inline: 'nearest' });
    const { width, height } = owner.layout.boundingRect(candidate);
    const landing = width > 1 && height > 1 ? land(candidate, owner) : '';
    const isOnLink = (hit: PageElement) => closest(hit, (each) => each.name === 'a' && hasAttribute(each, 'href'));
    if (typeof landing !== 'string' && !isOnLink(landing.element)) return landing;
  }
  return undefined;
}

const placeOf = (world: World, landing: Landing): Place => ({ ...landing, element: world.numberOf(landing.element) });

function aimAt(world: World, target: PageElement, owner: DocumentLayout, clicks: boolean): Aim {
  const isToggle = clicks && (inputType(target) === 'checkbox' || inputType(target) === 'radio');
  const landing = isToggle ? landOnToggle(target, owner) : land(target, owner);
  if (landing === undefined) return { type: 'unreachable' };
  // A wrong position still gives the right element, unless it keeps the pointer off, or the element has parts.
  if (typeof landing === 'string') {
    owner.measured(target, 'position');
    return { type: 'blocked', problem: isInert(target) && !landing.startsWith('<') ? 'it is inert' : landing };
  }
  if (target.children.some(isElement)) owner.measured(target, 'content');
  return { type: 'landing', place: placeOf(world, landing) };
}

export const aiming = {
  scrollForPointer(world: World, number: number, tries: number): void {
    const element = world.element(number);
    const alignment = ALIGNMENTS[tries % ALIGNMENTS.length] ?? 'if-needed';
    if (isConnected(element)) layoutOf(element)?.scrollIntoView(element, { block: alignment, inline: alignment });
  },
  /** Returns an `Aim`. */
  aim(world: World, number: number, clicks: boolean): string {
    const target = world.element(number);
    return JSON.stringify(aimAt(world, target, layoutOf(target) as DocumentLayout, clicks));
  },
  /** The `Place` of a pointer that has stayed at this point, if another element is now under it. */
  placeUnder(world: World, number: number, x: number, y: number): string | undefined {
    const document = world.root(number);
    const [owner, point] = [layoutOf(document), { x: Number(x), y: Number(y) }];
    const hit = owner?.layout.elementsAt(point)[0];
    if (!owner || !hit || hit === document.state?.hovered || owner.layout.lackIn(hit, 'position')) return undefined;
    return JSON.stringify(placeOf(world, landingAt(hit, point, owner)));
  },
};
