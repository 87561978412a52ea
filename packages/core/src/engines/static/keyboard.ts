// What a key does, with no script to hear it.
import { inputType, isContentEditable, isDisabled, isTextField, optionsOf, radioGroupOf } from '@lp/web/read/controls';
import type { PageElement } from '@lp/web/read/snapshot';
import { linkTarget } from '@lp/web/read/urls';
import { hasAttribute } from '@lp/web/read/walk';
import { activate } from './click.js';
import { hasCaret, insertText, placeCaret, select } from './fields.js';
import { nextStop } from './focus.js';
import { buttonKind, submitImplicitly } from './forms.js';
import { closeTopmost } from './overlays.js';
import type { Editor, Tab } from './tab.js';

const ALIASES: Record<string, string> = { Space: ' ', NumpadEnter: 'Enter', '\n': 'Enter', '\r': 'Enter' };
const ARROWS: Record<string, number> = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 };
const WITHOUT_EFFECT = /^(?:Shift|Control|Alt|Meta|CapsLock|F\d+)(?:Left|Right)?$/;

interface Key {
  name: string;
  shift: boolean;
  /** Control, Alt or Meta is held. */
  chord: boolean;
  selectsAll: boolean;
}

function parseKey(written: string): Key {
  const [, held = '', last = ''] = /^((?:\w+\+)*)(.+)$/s.exec(written) ?? [];
  const shift = held.includes('Shift');
  const letter = /^Key([A-Z])$/.exec(last)?.[1];
  const digit = shift ? undefined : /^Digit(\d)$/.exec(last)?.[1];
  const name = (shift ? letter : letter?.toLowerCase()) ?? digit ?? ALIASES[last] ?? last;
  const selectsAll = /^Control(?:OrMeta)?\+$/.test(held) && name.toLowerCase() === 'a';
  return { name, shift, chord: /Control|Alt|Meta/.test(held), selectsAll };
}

export async function press(tab: Tab, written: string): Promise<void> {
  const key = parseKey(written);
  const element = tab.focused && tab.holds(tab.focused) ? tab.focused : undefined;
  if (WITHOUT_EFFECT.test(key.name)) return;
  if (key.name === 'Tab' && !key.chord) {
    // A date or time field has a stop for each of its parts.
    if (element && isTextField(element) && !hasCaret(element)) tab.signal('Tab was pressed in a date or time field');
    tab.focus(nextStop(tab, key.shift));
    if (tab.focused?.name === 'input') placeCaret(tab, tab.focused, 'all');
  } else if (key.name === 'Escape') {
    if (element && inputType(element) === 'search' && placeCaret(tab, element, 'all').text)
      edit(tab, element, parseKey('Delete'));
    else closeTopmost(tab);
  } else if (element && !(await pressOn(tab, element, key))) tab.signal('a key was pressed that needs an editor');
}

/** False when the key has an effect that this engine does not know. */
async function pressOn(tab: Tab, element: PageElement, key: Key): Promise<boolean> {
  const type = inputType(element) ?? element.name;
  const isButton = buttonKind(element) !== undefined || type === 'summary';
  const isBox = type === 'checkbox' || type === 'radio';
  const step = ARROWS[key.name];
  if (key.name === 'Enter' && (isButton || linkTarget(element) !== undefined)) await activate(tab, element);
  else if (key.name === 'Enter' && element.name === 'input' && type !== 'file' && type !== 'color') {
    const button = await submitImplicitly(tab, element);
    if (button) await activate(tab, button);
  } else if (key.name === ' ' && (isButton || isBox)) await activate(tab, element);
  else if (hasCaret(element)) return edit(tab, element, key);
  else if (type === 'radio' && step) {
    const group = radioGroupOf(element).filter((radio) => !isDisabled(radio));
    const next = group.at((group.indexOf(element) + step) % group.length) as PageElement;
    tab.focus(next);
    await activate(tab, next);
  } else if (type === 'select' && /^Arrow(?:Up|Down)$/.test(key.name) && !hasAttribute(element, 'multiple')) {
    const options = optionsOf(element);
    let index = options.findIndex(({ selected }) => selected);
    do index += step as number;
    while (options[index]?.disabled);
    if (options[index]) select(tab, element, [index]);
  } else return isButton || isBox || !(element.name === 'input' || type === 'select' || isContentEditable(element));
  return true;
}

/** The position one character before or after the caret. */
function neighbour({ text, caret }: Editor, step: number): number {
  const segment = new Intl.Segmenter().segment(text).containing(step < 0 ? caret - 1 : caret);
  if (!segment) return caret;
  return step < 0 ? segment.index : segment.index + segment.segment.length;
}

function edit(tab: Tab, field: PageElement, { name, shift, chord, selectsAll }: Key): boolean {
  const editor = tab.editor ?? placeCaret(tab, field, 'start');
  const { text, anchor, caret } = editor;
  const type = (typed: string, range = editor) =>
    hasAttribute(field, 'readonly') || insertText(tab, field, range, typed);
  const move = (to: number) => Object.assign(editor, { caret: to, anchor: shift ? anchor : to });
  if (selectsAll) placeCaret(tab, field, 'all');
  else if (chord) return false;
  else if ([...name].length === 1) type(name);
  else if (name === 'Enter') type('\n');
  else if (name === 'Backspace' || name === 'Delete')
    type('', anchor === caret ? { ...editor, caret: neighbour(editor, name === 'Delete' ? 1 : -1) } : editor);
  else if (name === 'ArrowLeft') move(anchor === caret || shift ? neighbour(editor, -1) : Math.min(anchor, caret));
  else if (name === 'ArrowRight') move(anchor === caret || shift ? neighbour(editor, 1) : Math.max(anchor, caret));
  else if (name === 'Home') move(text.slice(0, caret).lastIndexOf('\n') + 1);
  else if (name === 'End') move(`${text}\n`.indexOf('\n', caret));
  else return false;
  return true;
}
