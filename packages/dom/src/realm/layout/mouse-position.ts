// The members of a mouse event that give its point from other corners than the viewport's.
import type { Event } from '../dom/events/event.js';
import { pageDocument } from '../dom/nodes/document.js';
import type { Node } from '../dom/nodes/node.js';
import { isElement } from '../dom/nodes/walk.js';
import { NUMBER, STATE } from '../dom/slots.js';
import { measure } from './measure.js';
import { boundingRect } from './rects.js';
import { scrollPosition } from './scrolling.js';

const AXES = [
  { axis: 'x', suffix: 'X', border: 'clientLeft' },
  { axis: 'y', suffix: 'Y', border: 'clientTop' },
] as const;

export function definePosition(prototype: object): void {
  for (const { axis, suffix, border } of AXES) {
    const inViewport = (event: Event) => Number(event[STATE].members[`client${suffix}`]);
    const inPage = (event: Event) => inViewport(event) + scrollPosition(pageDocument, axis);
    const inTarget = (event: Event) => {
      const target = event.target as Node | null;
      if (!isElement(target)) return inPage(event);
      const offset = inViewport(event) - boundingRect(target)[axis] - measure('measure', target[NUMBER], border);
      return event.type.startsWith('pointer') ? offset : Math.round(offset);
    };
    const readers = {
      [axis]: inViewport,
      [`page${suffix}`]: inPage,
      [`layer${suffix}`]: inTarget,
      [`offset${suffix}`]: inTarget,
    };
    for (const [name, read] of Object.entries(readers))
      Object.defineProperty(prototype, name, {
        configurable: true,
        get(this: Event) {
          return read(this);
        },
      });
  }
}
