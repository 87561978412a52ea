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
import { type EventMembers, type EventStep, type Steps, signal } from './steps.js';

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
const CLICKS = new Set(['click', 'auxclick', 'contextmenu']);
const RIGHT_BUTTON = 2;
const NO_BUTTON = -1;
const PRESSED_PRESSURE = 0.5;

function mouseEvent(target: ParentNode, name: string, { x, y }: Landing, own: EventMembers = {}): EventStep {
  const travels = !name.endsWith('enter') && !name.endsWith('leave');
  // Only pointer events keep the fractions.
  const [clientX, clientY] = name.startsWith('pointer') ? [x, y] : [Math.floor(x), Math.floor(y)];
  const position = { clientX, clientY, screenX: clientX, screenY: clientY };
  const members = { bubbles: travels, cancelable: travels, composed: travels, ...position, ...own };
  if (name.startsWith('drag') || name === 'drop')
    return { type: 'event', target, name, kind: 'DragEvent', members: { ...members, bubbles: true, composed: true } };
  if (name.startsWith('mouse') || name === 'dblclick')
    return { type: 'event', target, name, kind: 'MouseEvent', members };
  const pointer = {
    pointerId: 1,
    pointerType: 'mouse',
    isPrimary: !CLICKS.has(name),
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

/** `count` says which click of a series it is. */
export function* clickWithMouse(landing: Landing, count = 1): Steps {
  const { element } = landing;
  const chain = flatAncestry(element);
  if (count === 1) yield* hover(landing);
  // If a listener removes the element, the pointer is over what held it.
  const under = () => chain.find(isConnected) ?? element;
  const isDead = () => chain.some((ancestor) => ancestor.name !== 'fieldset' && isDisabled(ancestor));
  const sendsMouse = (yield mouseEvent(under(), 'pointerdown', landing, { buttons: 1 })) && !isDead();
  const pressed = under();
  if (sendsMouse && (yield mouseEvent(pressed, 'mousedown', landing, { buttons: 1, detail: count }))) {
    yield* focusByPointer(under());
    yield* placeCaret(under());
  }
  yield* dismissPopovers(under());
  yield mouseEvent(under(), 'pointerup', landing);
  if (sendsMouse) yield mouseEvent(under(), 'mouseup', landing, { detail: count });
  if (!isConnected(pressed) || isDead()) return;
  yield* chooseRow(pressed);
  if (inputType(pressed) === 'image')
    rareOf(pressed).clickedAt = [Math.floor(landing.offsetX), Math.floor(landing.offsetY)];
  yield* dispatchClick(pressed, mouseEvent(pressed, 'click', landing, { detail: count }), {
    bubbles: true,
    isSynthetic: false,
  });
}

export function* doubleClick(landing: Landing): Steps {
  const { element } = landing;
  if (hasCaret(element) || editingHostOf(element)) return void (yield signal('a double click selects a word'));
  yield* clickWithMouse(landing);
  if (!isConnected(element)) return void (yield signal('the page changed under a double click'));
  yield* clickWithMouse(landing, 2);
  if (!flatAncestry(element).some(isDisabled)) yield mouseEvent(element, 'dblclick', landing, { detail: 2 });
}

export function* rightClick(landing: Landing): Steps {
  const { element } = landing;
  const [down, up] = [{ button: RIGHT_BUTTON, buttons: RIGHT_BUTTON }, { button: RIGHT_BUTTON }];
  yield* hover(landing);
  const sendsMouse = yield mouseEvent(element, 'pointerdown', landing, down);
  if (sendsMouse && (yield mouseEvent(element, 'mousedown', landing, { ...down, detail: 1 })))
    yield* focusByPointer(element);
  yield mouseEvent(element, 'contextmenu', landing, down);
  yield mouseEvent(element, 'pointerup', landing, up);
  if (sendsMouse) yield mouseEvent(element, 'mouseup', landing, { ...up, detail: 1 });
  yield mouseEvent(element, 'auxclick', landing, { ...up, detail: 1 });
}

/** What the mouse holds in each document, between the two halves of a drag. */
const dragged = new WeakMap<ParentNode, PageElement>();

/** Starts HTML's own drag and drop. A script that follows the mouse by itself needs the places of things. */
export function* grab(landing: Landing): Steps {
  const source = flatAncestry(landing.element).find(({ attribs }) => attribs.draggable === 'true');
  if (!source) return void (yield signal('an element was dragged with the mouse'));
  yield* hover(landing);
  const sendsMouse = yield mouseEvent(landing.element, 'pointerdown', landing, { buttons: 1 });
  const isHeld = !sendsMouse || (yield mouseEvent(landing.element, 'mousedown', landing, { buttons: 1, detail: 1 }));
  if (isHeld) yield* focusByPointer(landing.element);
  if (!isHeld || !(yield mouseEvent(source, 'dragstart', landing, { buttons: 1 })))
    return void (yield signal('an element was dragged with the mouse'));
  yield mouseEvent(landing.element, 'pointercancel', landing);
  dragged.set(documentOf(source), source);
}

export function* drop(landing: Landing): Steps {
  const { element } = landing;
  const source = dragged.get(documentOf(element));
  dragged.delete(documentOf(element));
  if (!source) return void (yield signal('an element was dragged to another frame'));
  yield mouseEvent(source, 'drag', landing);
  yield mouseEvent(element, 'dragenter', landing, { cancelable: true });
  // An element takes a drop by cancelling this event.
  const isRefused = yield mouseEvent(element, 'dragover', landing);
  yield mouseEvent(element, isRefused ? 'dragleave' : 'drop', landing);
  yield mouseEvent(source, 'dragend', landing);
}
