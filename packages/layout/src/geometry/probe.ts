// Answers a question about one box without laying out the document. Most pages that measure at all ask only for a
// width, or try something out in a small box of their own.
import { COLUMNS } from '../modes/columns.js';
import { layOut } from '../modes/lay-out.js';
import { ratioOf } from '../modes/sizing.js';
import { isPercentage } from '../modes/units.js';
import { Box, type Space } from '../tree/box.js';
import { containingBlockOf } from './containers.js';

/** Whether the box's width follows from its parent's, whatever the heights of the boxes around it. */
function hasWidthOfItsOwn(box: Box, parent: Box): boolean {
  const { style } = box;
  if (box.isInline || parent.isInline || ratioOf(box) || isPercentage(style.height) || box.level === 'out-of-flow')
    return false;
  if (parent.mode.name === 'flex')
    return parent.style.flexWrap === 'nowrap' || parent.style.flexDirection.startsWith('row');
  return parent.mode.name === 'grid' || (parent.mode.name === 'block' && parent.mode !== COLUMNS);
}

/** Floats beside it would make it narrower. */
const avoidsFloats = (box: Box): boolean =>
  box.independent &&
  box.level === 'block' &&
  box.parent?.mode.name === 'block' &&
  !box.is('html') &&
  typeof box.style.width !== 'number';

/** The boxes that have no say in the width of the first of the path, which leads from that box up to the viewport. */
function bystandersOf(path: Box[]): Box[] {
  const bystanders = path.slice(0, 1);
  let needsEarlier = false;
  for (const box of path) {
    const siblings = box.parent?.children ?? [];
    // What comes before a box decides which floats it meets.
    needsEarlier = avoidsFloats(box) || (needsEarlier && !box.independent);
    for (const sibling of siblings.slice(needsEarlier ? siblings.indexOf(box) : 0))
      if (sibling instanceof Box && sibling !== box) bystanders.push(sibling);
  }
  return bystanders;
}

/** Its size rests on the viewport alone. */
const standsAlone = (box: Box): boolean =>
  box.level === 'out-of-flow' &&
  !containingBlockOf(box).parent &&
  (box.style.left !== 'auto' || box.style.right !== 'auto' || typeof box.style.width === 'number');

/** Lays out enough for the box's width, or all its sizes. False if that takes the whole document. */
export function probe(box: Box, viewport: Box, space: Space, onlyWidth: boolean): boolean {
  const path: Box[] = [];
  for (let at: Box | undefined = box; at; at = at.parent) path.push(at);
  if (path.some(standsAlone)) {
    [viewport.width, viewport.height] = [space.width, space.baseHeight ?? 0];
    return true;
  }
  if (!onlyWidth || !path.every((each) => !each.parent || hasWidthOfItsOwn(each, each.parent))) return false;
  const others = bystandersOf(path);
  for (const other of others) other.isPassedOver = true;
  try {
    layOut(viewport, space);
  } finally {
    for (const other of others) other.isPassedOver = false;
    for (const each of [...others, ...path]) each.space = each.measures = undefined;
    for (const each of path) each.prepared = undefined;
  }
  return !path.some((each) => each.mayMeetFloats && avoidsFloats(each));
}
