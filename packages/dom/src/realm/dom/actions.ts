// The actions of lp's user.
import type { Action } from '@lp/web/engine/contract';
import { File } from '../apis/blob.js';
import { POINTER } from '../signals/layout.js';
import { scrolledByUser } from '../signals/scrolling.js';
import { noteAction } from './css/listening.js';
import { integerAttribute } from './elements/reflect.js';
import { asBrowser } from './events/dispatch.js';
import { fieldOf } from './forms/values.js';
import { landingOn } from './hit.js';
import { pageDocument } from './nodes/document.js';
import type { Element } from './nodes/element.js';
import { perform } from './steps.js';

/** Without layout, only an image's attributes tell where its centre is. */
const placeOn = (element: Element) => ({
  x: POINTER.clientX,
  y: POINTER.clientY,
  offsetX: integerAttribute(element, 'width', 0) / 2,
  offsetY: integerAttribute(element, 'height', 0) / 2,
});

function carryOut(action: Action, element: Element | undefined): void {
  if (action.type === 'scroll') scrolledByUser(element, action.x, action.y);
  else if (action.type === 'press') perform('press', element ?? pageDocument, action.key);
  else if (!element) return;
  else if (action.type === 'click') perform('clickWithMouse', landingOn(element), placeOn(element));
  else if (action.type === 'fill') perform('fill', element, action.value);
  else if (action.type === 'select') perform('selectOptions', element, action.indexes);
  else if (action.type === 'upload') {
    const files = action.files.map(({ name, type, bytes }) => new File([bytes], name, { type }));
    fieldOf(element).files = files;
    perform(
      'chooseFiles',
      element,
      files.map(({ name }) => name),
    );
  } else perform('hover', element, placeOn(element));
}

export function act(action: Action, element: Element | undefined): void {
  noteAction();
  asBrowser(() => carryOut(action, element));
}
