// The actions of lp's user.
import { type Action, COVERED_MS } from '@lp/web/engine/contract';
import { File } from '../apis/blob.js';
import { call } from '../bridge.js';
import { approach } from '../layout/pointer.js';
import { scrollTo } from '../layout/scrolling.js';
import { noteAction } from './css/listening.js';
import { asBrowser } from './events/dispatch.js';
import { fieldOf } from './forms/values.js';
import { pageDocument } from './nodes/document.js';
import type { Element } from './nodes/element.js';
import { perform } from './steps.js';

function carryOut(action: Action, element: Element | undefined): void {
  if (action.type === 'scroll') scrollTo(element ?? pageDocument, [action.x, action.y]);
  else if (action.type === 'press') perform('press', element ?? pageDocument, action.key);
  else if (!element) return;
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
  }
}

/** The reply to `command` leaves when the task that performs the action has ended. */
export function act(command: number, action: Action, element: Element | undefined): void {
  const begin = () => {
    call('reply', command, undefined);
    call('beginAction');
    noteAction();
  };
  if (!element || (action.type !== 'click' && action.type !== 'hover')) {
    begin();
    asBrowser(() => carryOut(action, element));
    return;
  }
  approach({
    element,
    clicks: action.type === 'click',
    patienceMs: COVERED_MS,
    arrive(place) {
      begin();
      if (place) perform(action.type === 'click' ? 'clickWithMouse' : 'hover', element, place);
      else perform('click', element);
    },
    giveUp: (problem) => call('reply', command, problem, problem ? 'not_actionable' : 'stale_node'),
  });
}
