// The events of a mouse that moves to an element and clicks it.
import { hasCaret, setSelection, shownText } from '../forms/values.js';
import { editingHostOf, inputType, isDisabled } from '../read/controls.js';
import type { PageElement, ParentNode } from '../read/snapshot.js';
import { documentOf, isConnected } from '../read/walk.js';
import { setUserState } from '../tree/mutate.js';
import { rareOf } from '../tree/nodes.js';
import { chooseRow, dispatchClick } from './activation.js';
import { placeCaretByPointer } from './carets.js';
import { focusByPointer } from './focus.js';
import { dismissPopovers } from './overlays.js';
import { flatAncestry, stateAround } from './page.js';
import type { EventMembers, EventStep, Steps } from './steps.js';

/** Where a pointer is. The engine works that out. */
export interface Landing {
  element: PageElement;
  /** In the viewport. */
  x: number;
  y: number;
  /** From the element's corner. */
  offsetX: number;
  offsetY: number;
}

const BUTTON_EVENTS = new Set(['pointerdown', 'pointerup', 'click']);
const NO_BUTTON = -1;
const PRESSED_PRESSURE = 0.5;

function mouseEvent(target: ParentNode, name: string, { x, y }: Landing, own: EventMembers = {}): EventStep {
  const travels = !name.endsWith('enter') && !name.endsWith('leave');
  // Only pointer events keep the fractions.
  const [clientX, clientY] = name.startsWith('pointer') ? [x, y] : [Math.floor(x), Math.floor(y)];
  const position = { clientX, clientY, screenX: clientX, screenY: clientY };
  const members = { bubbles: travels, cancelable: travels, composed: travels, ...position, ...own };
  if (name.startsWith('mouse')) return { type: 'event', target, name, kind: 'MouseEvent', members };
  const pointer = {
    pointerId: 1,
    pointerType: 'mouse',
    isPrimary: name !== 'click',
    pressure: own.buttons ? PRESSED_PRESSURE : 0,
    button: BUTTON_EVENTS.has(name) ? 0 : NO_BUTTON,
  };
  return { type: 'event', target, name, kind: 'PointerEvent', members: { ...pointer, ...members } };
}

/** The events for the elements that the pointer leaves and enters. */
export function* enter(landing: Landing): Steps {
  const { element } = landing;
  const { hovered } = stateAround(element);
  const previous = hovered && isConnected(hovered) ? hovered : undefined;
  setUserState(documentOf(element), 'hovered', element);
  const [left, entered] = [flatAncestry(previous), flatAncestry(element)];
  for (const device of previous === element ? [] : ['pointer', 'mouse']) {
    if (previous) yield mouseEvent(previous, `${device}out`, landing, { relatedTarget: element });
    for (const ancestor of left)
      if (!entered.includes(ancestor))
        yield mouseEvent(ancestor, `${device}leave`, landing, { relatedTarget: element });
    yield mouseEvent(element, `${device}over`, landing, { relatedTarget: previous });
    if (!previous) yield mouseEvent(documentOf(element), `${device}enter`, landing);
    for (const ancestor of entered.toReversed())
      if (!left.includes(ancestor)) yield mouseEvent(ancestor, `${device}enter`, landing, { relatedTarget: previous });
  }
}

export function* hover(landing: Landing): Steps {
  yield* enter(landing);
  yield mouseEvent(landing.element, 'pointermove', landing);
  yield mouseEvent(landing.element, 'mousemove', landing);
}

function* placeCaret(element: PageElement): Steps {
  const host = editingHostOf(element);
  if (hasCaret(element)) setSelection(element, shownText(element).length, shownText(element).length);
  else if (host) yield* placeCaretByPointer(host, element);
}

export function* clickWithMouse(landing: Landing): Steps {
  const { element } = landing;
  const chain = flatAncestry(element);
  yield* hover(landing);
  // If a listener removes the element, the pointer is over what held it.
  const under = () => chain.find(isConnected) ?? element;
  const isDead = () => chain.some((ancestor) => ancestor.name !== 'fieldset' && isDisabled(ancestor));
  const sendsMouse = (yield mouseEvent(under(), 'pointerdown', landing, { buttons: 1 })) && !isDead();
  const pressed = under();
  if (sendsMouse && (yield mouseEvent(pressed, 'mousedown', landing, { buttons: 1, detail: 1 }))) {
    yield* focusByPointer(under());
    yield* placeCaret(under());
  }
  yield* dismissPopovers(under());
  yield mouseEvent(under(), 'pointerup', landing);
  if (sendsMouse) yield mouseEvent(under(), 'mouseup', landing, { detail: 1 });
  if (!isConnected(pressed) || isDead()) return;
  yield* chooseRow(pressed);
  if (inputType(pressed) === 'image')
    rareOf(pressed).clickedAt = [Math.floor(landing.offsetX), Math.floor(landing.offsetY)];
  yield* dispatchClick(pressed, mouseEvent(pressed, 'click', landing, { detail: 1 }), {
    bubbles: true,
    isSynthetic: false,
  });
}
