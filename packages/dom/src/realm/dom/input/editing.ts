import { ask } from '../../bridge.js';
import { signal } from '../../report.js';
import { integerAttribute } from '../elements/reflect.js';
import { fire } from '../events/dispatch.js';
import { typeOf } from '../forms/association.js';
import { fieldOf, fieldValue, selectionOf, setSelection } from '../forms/values.js';
import type { Element } from '../nodes/element.js';
import { settle } from '../nodes/reactions.js';
import { hasAttr } from '../nodes/walk.js';
import { NUMBER } from '../slots.js';

const shownText = (control: Element) => ask('typed', control[NUMBER]) ?? fieldValue(control);

/** Rich text is edited by ranges and layout, and editors depend on both. */
export const needsEditor = (): void => signal('certain', 'text was typed into a rich text editor');

export const selectAll = (control: Element): void => setSelection(control, 0, -1);

/** The position one character before or after `at`. */
function neighbour(text: string, at: number, step: number): number {
  const found = new Intl.Segmenter().segment(text).containing(step < 0 ? at - 1 : at);
  if (!found) return at;
  return step < 0 ? found.index : found.index + found.segment.length;
}

/** What the field takes of `data`, given how much of its text stays. */
function accepted(control: Element, data: string, kept: number): string {
  const type = typeOf(control);
  if (type === 'number') return data.replace(/[^\d.eE+-]/g, '');
  const text =
    type === 'textarea' ? data.replace(/\r\n?/g, '\n') : data.replace(/[\r\n]+$/, '').replace(/\r\n?|\n/g, ' ');
  const max = integerAttribute(control, 'maxlength', -1);
  return max < 0 ? text : text.slice(0, Math.max(0, max - kept)).replace(/[\ud800-\udbff]$/, '');
}

/** Replaces the selection with `data`. With no selection, a `step` deletes the character on that side. */
export function edit(control: Element, inputType: string, data: string, step = 0): void {
  const init = { bubbles: true, composed: true, inputType, data: inputType === 'insertText' ? data : null };
  if (hasAttr(control, 'readonly') || !fire(control, 'beforeinput', { ...init, cancelable: true }, 'InputEvent'))
    return;
  if (data && !fire(control, 'textInput', { bubbles: true, composed: true, cancelable: true, data }, 'TextEvent'))
    return;
  const [field, text] = [fieldOf(control), shownText(control)];
  let [start, end] = selectionOf(control);
  if (start === end && step < 0) start = neighbour(text, start, step);
  else if (start === end && step > 0) end = neighbour(text, end, step);
  const inserted = accepted(control, data, text.length - (end - start));
  if (!inserted && start === end) return;
  field.committed ??= fieldValue(control);
  settle(ask('setTyped', control[NUMBER], text.slice(0, start) + inserted + text.slice(end)));
  setSelection(control, start + inserted.length, start + inserted.length);
  fire(control, 'input', { ...init, data: init.data && inserted }, 'InputEvent');
}

/** False when the key does not move a caret. */
export function moveCaret(control: Element, key: string, extending: boolean): boolean {
  const [text, [start, end, direction]] = [shownText(control), selectionOf(control)];
  const [anchor, caret] = direction === 'backward' ? [end, start] : [start, end];
  const collapses = start !== end && !extending;
  const lineStart = text.slice(0, caret).lastIndexOf('\n') + 1;
  const lineEnd = `${text}\n`.indexOf('\n', caret);
  const places: Record<string, () => number> = {
    ArrowLeft: () => (collapses ? start : neighbour(text, caret, -1)),
    ArrowRight: () => (collapses ? end : neighbour(text, caret, 1)),
    Home: () => lineStart,
    End: () => lineEnd,
    ArrowUp: () => 0,
    ArrowDown: () => text.length,
  };
  const to = places[key]?.();
  if (to === undefined) return false;
  if (/Up|Down/.test(key) && text.includes('\n')) needsEditor();
  const from = extending ? anchor : to;
  setSelection(control, Math.min(from, to), Math.max(from, to), to < from ? 'backward' : 'forward');
  return true;
}
