// The events of a mouse that moves to an element and clicks it.
import { POINTER } from '../../signals/layout.js';
import { afterTask } from '../../tasks.js';
import { dismissPopovers } from '../elements/overlays.js';
import { isDisabled } from '../elements/states.js';
import { fire } from '../events/dispatch.js';
import { hasCaret, setSelection } from '../forms/values.js';
import { pageDocument } from '../nodes/document.js';
import type { Element } from '../nodes/element.js';
import type { Node } from '../nodes/node.js';
import { childElementsOf } from '../nodes/walk.js';
import { CONNECTED, LOCAL_NAME, OWNER, PARENT, STATE } from '../slots.js';
import { flatAncestry, focusByPointer } from './focus.js';

type Init = Record<string, unknown>;

function send(element: Node, type: string, init: Init): boolean {
  const travels = !/enter|leave/.test(type);
  const common = {
    bubbles: travels,
    cancelable: travels,
    composed: travels,
    view: element[OWNER].defaultView,
    ...POINTER,
    ...init,
  };
  if (type.startsWith('mouse')) return fire(element, type, common, 'MouseEvent');
  const pointer = { pointerId: 1, pointerType: 'mouse', isPrimary: type !== 'click', pressure: init.buttons ? 0.5 : 0 };
  return fire(
    element,
    type,
    { ...pointer, ...common, ...(!/down|up|click/.test(type) && { button: -1 }) },
    'PointerEvent',
  );
}

/** The element under the pointer and its ancestors, each with its place among its siblings. */
let trail: [element: Element, index: number][] = [];

// The pointer stays where it is, so what is drawn in place of a removed element is now under it.
afterTask(() => {
  const state = pageDocument[STATE];
  const kept = state.hovered?.[CONNECTED] ? -1 : trail.findIndex(([element]) => element[CONNECTED]);
  if (kept < 0) return;
  let under = trail[kept]?.[0] as Element;
  for (const [gone, index] of trail.slice(0, kept).reverse()) {
    const successor = childElementsOf(under)[index];
    if (successor?.[LOCAL_NAME] !== gone[LOCAL_NAME]) break;
    under = successor;
  }
  state.hovered = under;
});

export function hover(element: Element): void {
  const state = element[OWNER][STATE];
  const previous = state.hovered?.[CONNECTED] ? state.hovered : null;
  state.hovered = element;
  trail = flatAncestry(element).map((step) => [step, step[PARENT] ? childElementsOf(step[PARENT]).indexOf(step) : 0]);
  const [left, entered] = [flatAncestry(previous), flatAncestry(element)];
  for (const device of previous === element ? [] : ['pointer', 'mouse']) {
    if (previous) send(previous, `${device}out`, { relatedTarget: element });
    for (const ancestor of left)
      if (!entered.includes(ancestor)) send(ancestor, `${device}leave`, { relatedTarget: element });
    send(element, `${device}over`, { relatedTarget: previous });
    if (!previous) send(element[OWNER], `${device}enter`, {});
    for (const ancestor of entered.toReversed())
      if (!left.includes(ancestor)) send(ancestor, `${device}enter`, { relatedTarget: previous });
  }
  send(element, 'pointermove', {});
  send(element, 'mousemove', {});
}

export function clickWithMouse(element: Element): void {
  const chain = flatAncestry(element);
  hover(element);
  // If a listener removes the element, the pointer is over what held it.
  const under = () => chain.find((ancestor) => ancestor[CONNECTED]) ?? element;
  const isDead = () => chain.some((ancestor) => ancestor.localName !== 'fieldset' && isDisabled(ancestor));
  const sendsMouse = send(under(), 'pointerdown', { buttons: 1 }) && !isDead();
  const pressed = under();
  if (!sendsMouse || send(pressed, 'mousedown', { buttons: 1, detail: 1 })) {
    if (sendsMouse) focusByPointer(under());
    if (hasCaret(element)) setSelection(element, -1, -1);
  }
  dismissPopovers(under());
  send(under(), 'pointerup', {});
  if (sendsMouse) send(under(), 'mouseup', { detail: 1 });
  if (pressed[CONNECTED] && !isDead()) send(pressed, 'click', { detail: 1 });
}
