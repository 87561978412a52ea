// The actions of lp's user.
import { type Action, COVERED_MS, type UploadFile } from '@lp/web/engine/contract';
import { File } from '../apis/blob.js';
import { call } from '../bridge.js';
import { approach } from '../layout/pointer.js';
import { scrollTo } from '../layout/scrolling.js';
import { signal } from '../report.js';
import { noteAction } from './css/listening.js';
import { asBrowser } from './events/dispatch.js';
import { fieldOf } from './forms/values.js';
import { pageDocument } from './nodes/document.js';
import type { Element } from './nodes/element.js';
import { chooser, perform } from './steps.js';

/** The steps of each action that the pointer has to get to its element for. */
const POINTER_STEPS: Partial<
  Record<Action['type'], 'hover' | 'clickWithMouse' | 'doubleClick' | 'rightClick' | 'grab' | 'drop'>
> = {
  hover: 'hover',
  click: 'clickWithMouse',
  choose: 'clickWithMouse',
  dblclick: 'doubleClick',
  rightClick: 'rightClick',
  grab: 'grab',
  drop: 'drop',
};

function upload(input: Element, chosen: UploadFile[]): void {
  const files = chosen.map(({ name, type, bytes }) => new File([bytes], name, { type }));
  fieldOf(input).files = files;
  perform(
    'chooseFiles',
    input,
    files.map(({ name }) => name),
  );
}

function answerChooser(files: UploadFile[]): void {
  if (chooser.input) upload(chooser.input, files);
  else signal('certain', 'a click did not open the file chooser at once');
}

function carryOut(action: Action, element: Element | undefined): void {
  if (action.type === 'scroll') scrollTo(element ?? pageDocument, [action.x, action.y]);
  else if (action.type === 'press') perform('press', element ?? pageDocument, action.key);
  else if (!element) return;
  else if (action.type === 'fill') perform('fill', element, action.value);
  else if (action.type === 'select') perform('selectOptions', element, action.indexes);
  else if (action.type === 'type') perform('typeKeys', element, action.text);
  else if (action.type === 'upload') upload(element, action.files);
}

/** The reply to `command` leaves when the task that performs the action has ended. */
export function act(command: number, action: Action, element: Element | undefined): void {
  const begin = () => {
    call('reply', command, undefined);
    call('beginAction');
    noteAction();
  };
  const steps = POINTER_STEPS[action.type];
  if (!element || !steps) {
    begin();
    asBrowser(() => carryOut(action, element));
    return;
  }
  approach({
    element,
    clicks: steps === 'clickWithMouse',
    patienceMs: COVERED_MS,
    arrive(place) {
      begin();
      chooser.input = undefined;
      if (place) perform(steps, element, place);
      else perform('click', element);
      if (action.type === 'choose') answerChooser(action.files);
    },
    giveUp: (problem) => call('reply', command, problem, problem ? 'not_actionable' : 'stale_node'),
  });
}
