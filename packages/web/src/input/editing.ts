// Typing into a text field.
import { selectionOf, setSelection, shownText } from '../forms/values.js';
import { controlValue, inputType, sanitizeValue, withAsciiDomains } from '../read/controls.js';
import type { PageElement } from '../read/snapshot.js';
import { hasAttribute } from '../read/walk.js';
import { setLive } from '../tree/mutate.js';
import { rareOf } from '../tree/nodes.js';
import type { Point } from '../tree/range.js';
import { type EventMembers, fire, type Steps, signal } from './steps.js';

export type InputType =
  'insertText' | 'insertLineBreak' | 'insertParagraph' | 'deleteContentBackward' | 'deleteContentForward';

export const NEEDS_EDITOR = 'a key was pressed that needs an editor';

/** The position one character before or after `at`. */
export function neighbour(text: string, at: number, step: number): number {
  const found = new Intl.Segmenter().segment(text).containing(step < 0 ? at - 1 : at);
  if (!found) return at;
  return step < 0 ? found.index : found.index + found.segment.length;
}

export const inputMembers = (inputType: InputType, data: string): EventMembers => ({
  bubbles: true,
  composed: true,
  inputType,
  data: inputType === 'insertText' ? data : null,
});

/** The events by which a page can refuse an edit. */
export function* mayEdit(
  target: PageElement,
  type: InputType,
  data: string,
  targetRange?: [Point, Point],
): Steps<boolean> {
  const members = { ...inputMembers(type, data), cancelable: true };
  if (!(yield { type: 'event', target, name: 'beforeinput', kind: 'InputEvent', members, targetRange })) return false;
  return (
    !data || (yield* fire(target, 'textInput', { bubbles: true, composed: true, cancelable: true, data }, 'TextEvent'))
  );
}

/** What the field takes of `data`, given how much of its text stays. */
function accepted(field: PageElement, data: string, kept: number): string {
  if (inputType(field) === 'number') return data.replace(/[^\d.eE+-]/g, '');
  const lines = data.replace(/\r\n?/g, '\n');
  const text = field.name === 'textarea' ? lines : lines.replace(/(?<!\n)\n+$/, '').replaceAll('\n', ' ');
  const most = Number.parseInt(field.attribs.maxlength ?? '', 10);
  // Half of a surrogate pair is never left behind.
  return most >= 0 ? text.slice(0, Math.max(0, most - kept)).replace(/[\ud800-\udbff]$/, '') : text;
}

function valueOfTyped(field: PageElement, typed: string): string {
  const type = inputType(field);
  const value = sanitizeValue(field, type === 'number' ? typed.replace(/^\+|\.$/g, '') : typed);
  return type === 'email' ? withAsciiDomains(value) : value;
}

/** Replaces the selection with `data`. With no selection, a deletion takes the character on its side. */
export function* edit(field: PageElement, type: InputType, data = ''): Steps {
  if (hasAttribute(field, 'readonly') || !(yield* mayEdit(field, type, data))) return;
  const text = shownText(field);
  let [start, end] = selectionOf(field);
  if (start === end && type === 'deleteContentBackward') start = neighbour(text, start, -1);
  else if (start === end && type === 'deleteContentForward') end = neighbour(text, end, 1);
  const inserted = accepted(field, data, text.length - (end - start));
  if (!inserted && start === end) return;
  const rare = rareOf(field);
  rare.committed ??= controlValue(field);
  rare.typed = text.slice(0, start) + inserted + text.slice(end);
  setLive(field, { value: valueOfTyped(field, rare.typed) });
  setSelection(field, start + inserted.length, start + inserted.length);
  yield* fire(field, 'input', inputMembers(type, inserted), 'InputEvent');
}

export function* moveCaret(field: PageElement, key: string, extending: boolean): Steps {
  const text = shownText(field);
  const [start, end, direction] = selectionOf(field);
  const [anchor, caret] = direction === 'backward' ? [end, start] : [start, end];
  const collapses = start !== end && !extending;
  const places: Record<string, (() => number) | undefined> = {
    ArrowLeft: () => (collapses ? start : neighbour(text, caret, -1)),
    ArrowRight: () => (collapses ? end : neighbour(text, caret, 1)),
    Home: () => text.slice(0, caret).lastIndexOf('\n') + 1,
    End: () => `${text}\n`.indexOf('\n', caret),
    ArrowUp: () => 0,
    ArrowDown: () => text.length,
  };
  const to = places[key]?.();
  if (to === undefined) return;
  if ((key === 'ArrowUp' || key === 'ArrowDown') && text.includes('\n')) yield signal(NEEDS_EDITOR);
  const from = extending ? anchor : to;
  setSelection(field, Math.min(from, to), Math.max(from, to), to < from ? 'backward' : 'forward');
}
