import type { PageBox } from './boxes.js';

const TOLERANCE_PX = 2;
const TOLERANCE_SHARE = 0.02;
const MEASURES = ['width', 'height', 'x', 'y'] as const;

export interface Cause {
  cause: string;
  boxes: number;
  example: string;
}

export interface Comparison {
  boxes: number;
  within: number;
  causes: Cause[];
}

const isClose = (ours: number, theirs: number): boolean =>
  Math.abs(ours - theirs) <= Math.max(TOLERANCE_PX, Math.abs(theirs) * TOLERANCE_SHARE);

/** Adds up causes of the same name, the most common first. */
export function rankCauses(causes: Cause[]): Cause[] {
  const byName = new Map<string, Cause>();
  for (const { cause, boxes, example } of causes) {
    const known = byName.get(cause);
    byName.set(cause, { cause, boxes: boxes + (known?.boxes ?? 0), example: known?.example ?? example });
  }
  return [...byName.values()].sort((a, b) => b.boxes - a.boxes);
}

/** A box that differs is a cause unless its parent's width, one of its children or an earlier sibling explains it. */
export function compareBoxes(chromium: PageBox[], dom: PageBox[]): Comparison {
  const ours = new Map(dom.map((box) => [box.path, box]));
  const differing = chromium.flatMap((box) => {
    const own = ours.get(box.path);
    const measure = own ? MEASURES.find((name) => !isClose(own[name], box[name])) : ('absent' as const);
    return measure ? [{ box, own, measure }] : [];
  });
  const measureOf = new Map(differing.map(({ box, measure }) => [box.path, measure]));
  const firstIn = new Map(differing.toReversed().map(({ box }) => [box.parent, box.path]));
  const causes = differing.flatMap(({ box, own, measure }): Cause[] => {
    const ofParent = measureOf.get(box.parent);
    if (!own || measure === 'absent')
      return ofParent === 'absent' ? [] : [{ cause: `${box.kind} is not rendered`, boxes: 1, example: box.path }];
    const isPlace = measure === 'x' || measure === 'y';
    if (
      ofParent === 'width' ||
      (measure === 'height' && firstIn.has(box.path)) ||
      (isPlace && firstIn.get(box.parent) !== box.path)
    )
      return [];
    const example = `${box.path.split('>').slice(-3).join('>')}: ${own[measure]}, not ${box[measure]}`;
    return [{ cause: `${measure} of ${box.kind}`, boxes: 1, example }];
  });
  return { boxes: chromium.length, within: chromium.length - differing.length, causes: rankCauses(causes) };
}
