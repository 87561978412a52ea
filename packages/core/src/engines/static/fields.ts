// Changing the value of a field.

import { controlValue, inputType, isListBox, optionsOf, sanitizeValue, withAsciiDomains } from '@lp/web/read/controls';
import type { PageElement } from '@lp/web/read/snapshot';
import { holdsText } from '@lp/web/read/validity';
import { closest } from '@lp/web/read/walk';
import { replaceAll } from '@lp/web/tree/mutate';
import { createText } from '@lp/web/tree/nodes';
import type { Editor, Tab } from './tab.js';

/** A field that takes its text key by key, unlike a date picker or a slider. */
export const hasCaret = (field: PageElement): boolean => holdsText(field) || inputType(field) === 'number';

export function placeCaret(tab: Tab, field: PageElement, where: 'start' | 'end' | 'all'): Editor {
  const text = tab.editor?.text ?? (hasCaret(field) ? controlValue(field) : '');
  tab.editor = { text, anchor: where === 'end' ? text.length : 0, caret: where === 'start' ? 0 : text.length };
  return tab.editor;
}

/** Puts text in place of the selection, as typing or pasting does. */
export function insertText(tab: Tab, field: PageElement, { text, anchor, caret }: Editor, typed: string): void {
  const type = inputType(field);
  const before = text.slice(0, Math.min(anchor, caret));
  const after = text.slice(Math.max(anchor, caret));
  let added = typed.replace(/\r\n?/g, '\n');
  if (type) added = added.replace(/(?<!\n)\n+$/, '').replaceAll('\n', ' ');
  if (type === 'number') added = added.replace(/[^\d.e+-]/gi, '');
  const most = Number.parseInt(field.attribs.maxlength ?? '', 10);
  const room = Math.max(0, most - before.length - after.length);
  // Half of a surrogate pair is never left behind.
  if (type !== 'number' && most >= 0 && added.length > room)
    added = added.slice(0, room).replace(/[\ud800-\udbff]$/, '');

  const edited = before + added + after;
  const value = type ? sanitizeValue(field, type === 'number' ? edited.replace(/^\+|\.$/g, '') : edited) : edited;
  const end = before.length + added.length;
  tab.editor = { text: edited, anchor: end, caret: end };
  if (type === 'number' && value === '' && edited !== '') tab.badInput.add(field);
  else tab.badInput.delete(field);
  tab.set(field, { value: type === 'email' ? withAsciiDomains(value) : value });
}

export function fill(tab: Tab, field: PageElement, value: string): void {
  tab.focus(field);
  if (hasCaret(field)) insertText(tab, field, placeCaret(tab, field, 'all'), value);
  else if (field.name === 'input') tab.set(field, { value: sanitizeValue(field, value.trim()) });
  else {
    replaceAll(field, createText(value));
    tab.changed();
    if (value.includes('\n')) tab.signal('several lines were typed into an editable element');
  }
}

export function select(tab: Tab, list: PageElement, indexes: readonly number[]): void {
  for (const [index, { element }] of optionsOf(list).entries()) tab.set(element, { selected: indexes.includes(index) });
}

/** A click on a row of a list box. */
export function chooseOption(tab: Tab, option: PageElement): void {
  const list = closest(option, ({ name }) => name === 'select');
  if (list && isListBox(list)) select(tab, list, [optionsOf(list).findIndex(({ element }) => element === option)]);
}
