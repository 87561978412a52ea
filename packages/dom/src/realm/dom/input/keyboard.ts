// The events of a key press, and what the browser does if the page lets it.
import { signal } from '../../report.js';
import { scrolledByUser } from '../../signals/scrolling.js';
import { click } from '../elements/html-element.js';
import { closeTopmost } from '../elements/overlays.js';
import { editingHostOf, isDisabled, isLink, isOpeningSummary } from '../elements/states.js';
import { dispatch, fire } from '../events/dispatch.js';
import { controlsOf, formOf, isSubmitter, radioGroupOf, typeOf } from '../forms/association.js';
import { fireInputAndChange, stepBy } from '../forms/input.js';
import { chooseAt, isDropDown, optionsOf, selectedOf } from '../forms/options.js';
import { requestSubmit } from '../forms/submission.js';
import { fieldValue, hasCaret } from '../forms/values.js';
import { pageDocument } from '../nodes/document.js';
import type { Element } from '../nodes/element.js';
import { tagOf } from '../nodes/walk.js';
import { STATE } from '../slots.js';
import { edit, moveCaret, needsEditor, selectAll } from './editing.js';
import { commit, moveFocus, nextTabStop } from './focus.js';
import { type Key, keyNamed, MODIFIER_FLAGS, namesIn } from './keys.js';

type Modifiers = Record<string, boolean>;

const STEPS: Record<string, number> = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 };

const current = () => (pageDocument[STATE].focused ?? pageDocument.body ?? pageDocument.documentElement) as Element;
const isButton = (element: Element) =>
  /^(submit|image|reset|button)$/.test(typeOf(element)) || isOpeningSummary(element);
const unknownEffect = () => signal('certain', 'a key was pressed that needs an editor');

function send(type: string, { key, code, keyCode, text = '' }: Key, modifiers: Modifiers): boolean {
  const charCode = type === 'keypress' ? (text.codePointAt(0) ?? 0) : 0;
  const init = {
    bubbles: true,
    cancelable: true,
    composed: true,
    view: window,
    key,
    code,
    charCode,
    keyCode: charCode || keyCode,
  };
  return fire(current(), type, { ...init, ...modifiers, location: key in MODIFIER_FLAGS ? 1 : 0 }, 'KeyboardEvent');
}

function submitImplicitly(field: Element): void {
  const form = formOf(field);
  if (!form) return;
  const controls = controlsOf(form);
  const button = controls.find(isSubmitter);
  const isBlocking = (control: Element) => tagOf(control) === 'input' && hasCaret(control);
  if (button) click(button, dispatch);
  else if (isBlocking(field) && controls.filter(isBlocking).length === 1) requestSubmit(form, null);
}

function pressEnter(element: Element): void {
  if (tagOf(element) === 'textarea') edit(element, 'insertLineBreak', '\n');
  else if (isButton(element)) click(element, dispatch);
  else if (tagOf(element) === 'input') {
    if (hasCaret(element))
      fire(
        element,
        'beforeinput',
        { bubbles: true, composed: true, cancelable: true, inputType: 'insertLineBreak' },
        'InputEvent',
      );
    commit(element);
    if (typeOf(element) === 'search') fire(element, 'search', { bubbles: true });
    submitImplicitly(element);
  }
}

function pressArrow(element: Element, key: string, step: number): void {
  const type = typeOf(element);
  if (type === 'radio') {
    const group = radioGroupOf(element).filter((radio) => !isDisabled(radio));
    const next = group.at((group.indexOf(element) + step) % group.length) as Element;
    moveFocus(next);
    click(next, dispatch);
  } else if (type === 'select' && isDropDown(element)) {
    const [options, [chosen]] = [optionsOf(element), selectedOf(element)];
    const usable = options.filter((option) => option === chosen || !isDisabled(option));
    const next = usable[usable.indexOf(chosen as Element) + step];
    if (!next) return;
    chooseAt(element, [options.indexOf(next)]);
    fireInputAndChange(element);
  } else if (type === 'number' || type === 'range') {
    const before = fieldValue(element);
    stepBy(element, /Up|Right/.test(key) ? 1 : -1);
    if (fieldValue(element) !== before) fireInputAndChange(element);
  } else if (type === 'select' || /date|time|month|week/.test(type)) unknownEffect();
}

/** What follows a `keydown` that was not cancelled. */
function keyDown(element: Element, { key }: Key, { shiftKey = false, ctrlKey, metaKey, altKey }: Modifiers): void {
  const isField = hasCaret(element);
  if (key in MODIFIER_FLAGS) return;
  if (key === 'Tab') {
    const next = nextTabStop(shiftKey);
    moveFocus(next);
    if (next && tagOf(next) === 'input' && hasCaret(next)) selectAll(next);
  } else if (key === 'Escape') {
    if (typeOf(element) !== 'search' || !fieldValue(element)) closeTopmost();
    else {
      selectAll(element);
      edit(element, 'deleteContentBackward', '');
    }
  } else if (editingHostOf(element)) needsEditor();
  else if (key === 'Enter') {
    if (isLink(element)) click(element, dispatch);
  } else if (ctrlKey || metaKey || altKey) {
    if (isField && key === 'a') selectAll(element);
    else if (isField && /^([vxyz]|Backspace|Delete|Home|End|Arrow\w+)$/.test(key)) unknownEffect();
  } else if (isField && key === 'Backspace') edit(element, 'deleteContentBackward', '', -1);
  else if (isField && key === 'Delete') edit(element, 'deleteContentForward', '', 1);
  else if (STEPS[key] && (!isField || (typeOf(element) === 'number' && /Up|Down/.test(key))))
    pressArrow(element, key, STEPS[key]);
  else if (isField) moveCaret(element, key, shiftKey);
  else if (/^(PageUp|PageDown|Home|End)$/.test(key))
    scrolledByUser(undefined, 0, /Up|Home/.test(key) ? 0 : innerHeight);
}

function keyPress(element: Element, { key, text = '' }: Key, modifiers: Modifiers): void {
  if (key === 'Enter') pressEnter(element);
  else if (hasCaret(element)) edit(element, 'insertText', text);
  else if (key !== ' ' && !modifiers.ctrlKey && /^(select|date|time|month|week)/.test(typeOf(element))) unknownEffect();
}

export function press(chord: string): void {
  const modifiers: Modifiers = {};
  const held: Key[] = [];
  let mayClick = false;
  for (const name of namesIn(chord)) {
    const key = keyNamed(name, !!modifiers.shiftKey);
    held.unshift(key);
    const flag = MODIFIER_FLAGS[key.key];
    if (flag) modifiers[flag] = true;
    if (!send('keydown', key, modifiers)) continue;
    const element = current();
    keyDown(element, key, modifiers);
    mayClick = key.key === ' ';
    const types =
      key.text &&
      !modifiers.ctrlKey &&
      !modifiers.altKey &&
      !modifiers.metaKey &&
      !(key.key === 'Enter' && isLink(element));
    if (types && send('keypress', key, modifiers)) keyPress(current(), key, modifiers);
  }
  for (const key of held) {
    const [flag, element] = [MODIFIER_FLAGS[key.key], current()];
    if (flag) modifiers[flag] = false;
    const isAllowed = send('keyup', key, modifiers);
    if (isAllowed && mayClick && key.key === ' ' && (isButton(element) || /^(checkbox|radio)$/.test(typeOf(element))))
      click(element, dispatch);
  }
}
