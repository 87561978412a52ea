// Each action that does not need a pointer's place, as the events that Chromium sends for it.
import { choose } from '../forms/options.js';
import { hasCaret, selectAll, setSelection, setValue, shownText } from '../forms/values.js';
import { editingHostOf, optionElementsOf } from '../read/controls.js';
import type { PageElement, PageRoot } from '../read/snapshot.js';
import { documentOf } from '../read/walk.js';
import { setLive } from '../tree/mutate.js';
import { rareOf, stateOf } from '../tree/nodes.js';
import { extentOf, select } from './carets.js';
import { focus } from './focus.js';
import { editFocused, press } from './keyboard.js';
import { fireInputAndChange, type Steps, signal } from './steps.js';

export function* fill(field: PageElement, value: string): Steps {
  const host = editingHostOf(field);
  if (field.name === 'input' && !hasCaret(field)) {
    yield* focus(field);
    setValue(field, value.trim());
    yield* fireInputAndChange(field);
    return;
  }
  if (hasCaret(field)) selectAll(field);
  else if (host) {
    rareOf(host).isCaretUnsure = false;
    yield* select(...extentOf(field));
  }
  yield* focus(hasCaret(field) ? field : (host ?? field));
  // The text goes wherever a focus listener has sent the focus.
  yield* value ? editFocused(documentOf(field), 'insertText', value) : press(documentOf(field), 'Delete');
}

/** With a `target`, that takes the focus first. */
export function* pressOn(document: PageRoot, target: PageElement | undefined, chord: string): Steps {
  if (target && stateOf(document).focused !== target) {
    yield* focus(target);
    if (target.name === 'input') setSelection(target, 0, 0);
  }
  yield* press(document, chord);
}

/** A character that no key of the keyboard has goes in as an input method would put it. */
export function* typeKeys(field: PageElement, text: string): Steps {
  const document = documentOf(field);
  const host = editingHostOf(field);
  if (stateOf(document).focused !== (host ?? field)) {
    yield* focus(host ?? field);
    if (hasCaret(field)) setSelection(field, shownText(field).length, shownText(field).length);
    else if (host) return void (yield signal('keys were typed into rich text'));
  }
  for (const character of text)
    yield* /[ -~\n]/.test(character) ? press(document, character) : editFocused(document, 'insertText', character);
}

export function* selectOptions(list: PageElement, indexes: readonly number[]): Steps {
  choose(
    list,
    indexes.flatMap((index) => optionElementsOf(list)[index] ?? []),
  );
  yield* fireInputAndChange(list);
}

/** The engine keeps the files themselves. */
export function* chooseFiles(input: PageElement, names: string[]): Steps {
  setLive(input, { files: names });
  yield* fireInputAndChange(input);
}
