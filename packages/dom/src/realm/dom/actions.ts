// Each action as the events that Chromium sends for it.

import type { Action } from '@lp/web/engine/contract';
import { File } from '../apis/blob.js';
import { scrolledByUser } from '../signals/scrolling.js';
import { noteAction } from './css/listening.js';
import { asBrowser } from './events/dispatch.js';
import { fireInputAndChange } from './forms/input.js';
import { chooseAt } from './forms/options.js';
import { hasCaret, setFieldValue, setFiles, setSelection } from './forms/values.js';
import { edit, needsEditor, selectAll } from './input/editing.js';
import { focus } from './input/focus.js';
import { landingOn } from './input/hit.js';
import { press } from './input/keyboard.js';
import { clickWithMouse, hover } from './input/pointer.js';
import { pageDocument } from './nodes/document.js';
import type { Element } from './nodes/element.js';
import { tagOf } from './nodes/walk.js';
import { STATE } from './slots.js';

function fill(control: Element, value: string): void {
  if (hasCaret(control)) {
    selectAll(control);
    focus(control);
    // The text goes wherever a focus listener has sent the focus.
    const field = pageDocument[STATE].focused ?? control;
    if (!value) press('Delete');
    else if (hasCaret(field)) edit(field, 'insertText', value);
  } else if (tagOf(control) === 'input') {
    focus(control);
    setFieldValue(control, value.trim());
    fireInputAndChange(control);
  } else needsEditor();
}

function perform(action: Action, element: Element | undefined): void {
  if (action.type === 'scroll') scrolledByUser(element, action.x, action.y);
  else if (action.type === 'press') {
    if (element && pageDocument[STATE].focused !== element) {
      focus(element);
      if (tagOf(element) === 'input') setSelection(element, 0, 0);
    }
    press(action.key);
  } else if (!element) return;
  else if (action.type === 'click') clickWithMouse(landingOn(element));
  else if (action.type === 'fill') fill(element, action.value);
  else if (action.type === 'select') {
    chooseAt(element, action.indexes);
    fireInputAndChange(element);
  } else if (action.type === 'upload') {
    setFiles(
      element,
      action.files.map(({ name, type, bytes }) => new File([bytes], name, { type })),
    );
    fireInputAndChange(element);
  } else hover(element);
}

export function act(action: Action, element: Element | undefined): void {
  noteAction();
  asBrowser(() => perform(action, element));
}
