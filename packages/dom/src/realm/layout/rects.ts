import type { Rect } from '@lp/layout/layout';
import { DOMRect, DOMRectList } from '../apis/geometry.js';
import { parseJson } from '../bridge.js';
import type { Element } from '../dom/nodes/element.js';
import { NUMBER, STATE } from '../dom/slots.js';
import { measure, reportLack } from './measure.js';

export const rectOf = ({ x, y, width, height }: Rect): DOMRect => new DOMRect(x, y, width, height);

export const rectListOf = (json: string): DOMRectList => new DOMRectList((parseJson(json) as Rect[]).map(rectOf));

/** Most scripts want only the size, so a lack in the position counts once that is read. */
export function boundingRect(element: Element): DOMRect {
  const [bounds, lack]: [Rect, string | null] = parseJson(measure('boundingRect', element[NUMBER]));
  const rect = rectOf(bounds);
  if (lack) {
    const doubtful = (value: number) => {
      reportLack(lack);
      return value;
    };
    rect[STATE] = {
      ...bounds,
      get x() {
        return doubtful(bounds.x);
      },
      get y() {
        return doubtful(bounds.y);
      },
    };
  }
  return rect;
}
