// The events of a key press, and what the browser does if the page lets it.
import { choose } from '../forms/options.js';
import { hasCaret, selectAll, stepBy } from '../forms/values.js';
import {
  buttonKind,
  controlsOf,
  controlValue,
  editingHostOf,
  formOwnerOf,
  inputType,
  isDisabled,
  isListBox,
  isTextField,
  optionElementsOf,
  radioGroupOf,
  selectedOptionsOf,
} from '../read/controls.js';
import type { PageElement, PageRoot } from '../read/snapshot.js';
import { linkTarget } from '../read/urls.js';
import { childElements, documentOf, firstChildNamed } from '../read/walk.js';
import { stateOf } from '../tree/nodes.js';
import { click } from './activation.js';
import { selectAllIn } from './carets.js';
import { edit, type InputType, inputMembers, moveCaret, NEEDS_EDITOR } from './editing.js';
import { commit, isFrame, moveFocus, nextTabStop } from './focus.js';
import { type Key, keyNamed, MODIFIER_FLAGS, namesIn } from './keys.js';
import { closeTopmost, detailsOpenedBy } from './overlays.js';
import { editRichText, moveRichCaret } from './rich-text.js';
import { fire, fireInputAndChange, type Steps, signal } from './steps.js';
import { requestSubmit } from './submission.js';

type Modifiers = Record<string, boolean>;

const ARROWS: Record<string, number | undefined> = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 };
const DELETIONS: Record<string, InputType | undefined> = {
  Backspace: 'deleteContentBackward',
  Delete: 'deleteContentForward',
};
const ALL_PAGES = 1e6;
const PAGE_KEYS: Record<string, number | undefined> = { PageUp: -1, PageDown: 1, Home: -ALL_PAGES, End: ALL_PAGES };
/** With Control, Alt or Meta, these paste, undo or go by words. */
const EDITING_CHORD = /^(?:[biuvxyz]|Backspace|Delete|Home|End|Arrow\w+)$/;

const typeOf = (element: PageElement) => inputType(element) ?? element.name;
const isButton = (element: PageElement) => buttonKind(element) !== undefined || detailsOpenedBy(element) !== undefined;
const isBox = (element: PageElement) => typeOf(element) === 'checkbox' || typeOf(element) === 'radio';
/** A date or time, which has a stop and a way of typing for each of its parts. */
const hasParts = (element: PageElement) => isTextField(element) && !hasCaret(element);

/** Where keys go. */
function targetIn(document: PageRoot): PageElement {
  const root = childElements(document)[0] as PageElement;
  return stateOf(document).focused ?? firstChildNamed(root, 'body') ?? root;
}

/** Types or deletes in whatever has the focus. */
export function* editFocused(document: PageRoot, type: InputType, data?: string): Steps {
  const element = targetIn(document);
  const host = editingHostOf(element);
  if (hasCaret(element)) yield* edit(element, type, data);
  else if (host) yield* editRichText(host, type, data);
}

/** Enter in a field clicks the default button, or sends a form that has none and one text field. */
function* submitImplicitly(field: PageElement): Steps {
  const form = formOwnerOf(field);
  if (!form) return;
  const buttons = controlsOf(form).filter((control) => buttonKind(control) === 'submit');
  const isTyped = (control: PageElement) => control.name === 'input' && isTextField(control);
  // From a checkbox or the like, Chromium passes over disabled buttons.
  const button = isTyped(field) ? buttons[0] : buttons.find((each) => !isDisabled(each));
  if (button && isDisabled(button)) yield { type: 'unsent', reason: 'its first submit button is disabled' };
  else if (button) yield* click(button, false);
  else if (isTyped(field) && controlsOf(form).filter(isTyped).length === 1) yield* requestSubmit(form);
  else if (isTyped(field)) yield { type: 'unsent', reason: 'it has several fields and no submit button' };
}

function* pressEnter(element: PageElement, { shiftKey }: Modifiers): Steps {
  const type = typeOf(element);
  if (type === 'textarea') yield* edit(element, 'insertLineBreak', '\n');
  else if (isButton(element)) yield* click(element, false);
  else if (element.name !== 'input')
    yield* editFocused(documentOf(element), shiftKey ? 'insertLineBreak' : 'insertParagraph', '\n');
  else if (type !== 'file' && type !== 'color') {
    if (hasCaret(element))
      yield* fire(element, 'beforeinput', { ...inputMembers('insertLineBreak', ''), cancelable: true }, 'InputEvent');
    yield* commit(element);
    if (type === 'search') yield* fire(element, 'search', { bubbles: true });
    yield* submitImplicitly(element);
  }
}

function* pressArrow(element: PageElement, key: string, step: number): Steps {
  const type = typeOf(element);
  if (type === 'radio') {
    const group = radioGroupOf(element).filter((radio) => !isDisabled(radio));
    const next = group.at((group.indexOf(element) + step) % group.length) as PageElement;
    yield* moveFocus(documentOf(element), next);
    yield* click(next, false);
  } else if (type === 'select' && !isListBox(element)) {
    const [chosen] = selectedOptionsOf(element);
    const usable = optionElementsOf(element).filter((option) => option === chosen || !isDisabled(option));
    const next = usable[usable.indexOf(chosen as PageElement) + step];
    if (!next) return;
    choose(element, [next]);
    yield* fireInputAndChange(element);
  } else if (type === 'number' || type === 'range') {
    const before = controlValue(element);
    stepBy(element, key === 'ArrowUp' || key === 'ArrowRight' ? 1 : -1);
    if (controlValue(element) !== before) yield* fireInputAndChange(element);
  } else if (type === 'select' || hasParts(element)) yield signal(NEEDS_EDITOR);
}

function* pressTab(element: PageElement, backwards: boolean): Steps {
  const document = documentOf(element);
  const next = nextTabStop(document, backwards);
  if (hasParts(element)) yield signal('Tab was pressed in a date or time field');
  else if (next ? isFrame(next) : document.host) yield signal('Tab went into or out of a frame');
  yield* moveFocus(document, next);
  if (next?.name === 'input' && hasCaret(next)) selectAll(next);
}

function* pressEscape(element: PageElement): Steps {
  if (typeOf(element) !== 'search' || !controlValue(element)) yield* closeTopmost(documentOf(element));
  else {
    selectAll(element);
    yield* edit(element, 'deleteContentBackward');
  }
}

function* pressChord(element: PageElement, key: string): Steps {
  const host = editingHostOf(element);
  if (key.toLowerCase() === 'a' && hasCaret(element)) selectAll(element);
  else if (key.toLowerCase() === 'a' && host) yield* selectAllIn(host);
  else if ((host || hasCaret(element)) && EDITING_CHORD.test(key)) yield signal(NEEDS_EDITOR);
}

/** What follows a `keydown` that was not cancelled. */
function* keyDown(element: PageElement, key: string, { shiftKey = false, ctrlKey, metaKey, altKey }: Modifiers): Steps {
  const [step, deletion, pages] = [ARROWS[key], DELETIONS[key], PAGE_KEYS[key]];
  const host = editingHostOf(element);
  const movesCaret = hasCaret(element) && !(typeOf(element) === 'number' && (key === 'ArrowUp' || key === 'ArrowDown'));
  if (key === 'Tab') yield* pressTab(element, shiftKey);
  else if (key === 'Escape') yield* pressEscape(element);
  else if (key === 'Enter' && linkTarget(element) !== undefined) yield* click(element, false);
  else if (ctrlKey || metaKey || altKey) yield* pressChord(element, key);
  else if (deletion) yield* hasParts(element) ? [signal(NEEDS_EDITOR)] : editFocused(documentOf(element), deletion);
  else if (movesCaret) yield* moveCaret(element, key, shiftKey);
  else if (host && (step || pages)) yield* moveRichCaret(host, key, shiftKey);
  else if (step) yield* pressArrow(element, key, step);
  else if (pages)
    yield typeOf(element) === 'select' || typeOf(element) === 'range'
      ? signal(NEEDS_EDITOR)
      : { type: 'scrollPage', pages };
}

function* keyPress(element: PageElement, { key, text }: Key, modifiers: Modifiers): Steps {
  if (key === 'Enter') yield* pressEnter(element, modifiers);
  else if (key !== ' ' && (element.name === 'select' || hasParts(element))) yield signal(NEEDS_EDITOR);
  else yield* editFocused(documentOf(element), 'insertText', text);
}

function send(
  document: PageRoot,
  name: string,
  { key, code, keyCode, text = '' }: Key,
  modifiers: Modifiers,
): Steps<boolean> {
  const charCode = name === 'keypress' ? (text.codePointAt(0) ?? 0) : 0;
  const about = { key, code, charCode, keyCode: charCode || keyCode, location: key in MODIFIER_FLAGS ? 1 : 0 };
  return fire(
    targetIn(document),
    name,
    { bubbles: true, cancelable: true, composed: true, ...about, ...modifiers },
    'KeyboardEvent',
  );
}

/** `chord` is in Playwright's form, such as `Control+a`. */
export function* press(document: PageRoot, chord: string): Steps {
  const modifiers: Modifiers = {};
  const held: Key[] = [];
  let clicksOnRelease = false;
  for (const name of namesIn(chord)) {
    const key = keyNamed(name, modifiers.shiftKey === true);
    const flag = MODIFIER_FLAGS[key.key];
    held.unshift(key);
    if (flag) modifiers[flag] = true;
    if (!(yield* send(document, 'keydown', key, modifiers)) || flag) continue;
    const element = targetIn(document);
    yield* keyDown(element, key.key, modifiers);
    clicksOnRelease = key.key === ' ';
    const isChord = modifiers.ctrlKey || modifiers.altKey || modifiers.metaKey;
    const types = key.text && !isChord && !(key.key === 'Enter' && linkTarget(element) !== undefined);
    if (types && (yield* send(document, 'keypress', key, modifiers)))
      yield* keyPress(targetIn(document), key, modifiers);
  }
  for (const key of held) {
    const [flag, element] = [MODIFIER_FLAGS[key.key], targetIn(document)];
    if (flag) modifiers[flag] = false;
    const isAllowed = yield* send(document, 'keyup', key, modifiers);
    if (isAllowed && clicksOnRelease && key.key === ' ' && (isButton(element) || isBox(element)))
      yield* click(element, false);
  }
}
