// Submitting and resetting a form.
import { resetSelect } from '../forms/options.js';
import { resetField } from '../forms/values.js';
import { controlsOf } from '../read/controls.js';
import type { PageElement } from '../read/snapshot.js';
import { isInvalid, problemWith } from '../read/validity.js';
import { closest, isConnected } from '../read/walk.js';
import { rareOf } from '../tree/nodes.js';
import { focus } from './focus.js';
import { closeDialog } from './overlays.js';
import { framesAround, sandboxAllows } from './page.js';
import { fire, type Steps } from './steps.js';

export function describeField({ name, attribs }: PageElement): string {
  if (attribs.name) return `the field ${JSON.stringify(attribs.name)}`;
  return attribs.id ? `the field #${attribs.id}` : `an unnamed ${name}`;
}

/** `checkValidity` of a form or a control. With `reports`, the first that the page did not handle takes the focus. */
export function* validate(element: PageElement, reports: boolean): Steps<boolean> {
  const invalid = (element.name === 'form' ? controlsOf(element) : [element]).filter(isInvalid);
  const unhandled: PageElement[] = [];
  for (const control of invalid) if (yield* fire(control, 'invalid', { cancelable: true })) unhandled.push(control);
  if (reports && unhandled[0]) yield* focus(unhandled[0]);
  return invalid.length === 0;
}

/** A button's `formaction` and its kind take the place of the form's own attributes. */
const settingOf = (form: PageElement, submitter: PageElement | undefined, name: string) =>
  submitter?.attribs[`form${name}`] ?? form.attribs[name];

function* maySubmit(form: PageElement): Steps<boolean> {
  const isAllowed = sandboxAllows(framesAround(form), 'allow-forms');
  if (!isAllowed) yield { type: 'unsent', reason: 'its frame is sandboxed' };
  return isAllowed && isConnected(form);
}

function* passesChecks(form: PageElement, submitter: PageElement | undefined): Steps<boolean> {
  if (settingOf(form, submitter, 'novalidate') !== undefined || (yield* validate(form, true))) return true;
  const field = controlsOf(form).find(isInvalid);
  if (field) yield { type: 'unsent', reason: `${describeField(field)} ${problemWith(field)}` };
  return false;
}

export function* requestSubmit(form: PageElement, submitter?: PageElement): Steps {
  const rare = rareOf(form);
  if (rare.isBusy || !(yield* maySubmit(form))) return;
  rare.isBusy = true;
  const proceeds =
    (yield* passesChecks(form, submitter)) &&
    (yield* fire(form, 'submit', { bubbles: true, cancelable: true, submitter }, 'SubmitEvent'));
  rare.isBusy = false;
  if (proceeds) yield* submit(form, submitter);
}

/** Sends it with no validation and no `submit` event. */
export function* submit(form: PageElement, submitter?: PageElement): Steps {
  if (!(yield* maySubmit(form))) return;
  const setting = (name: string) => settingOf(form, submitter, name) ?? '';
  const method = setting('method').toLowerCase();
  if (method === 'dialog') {
    const dialog = closest(form, ({ name }) => name === 'dialog');
    if (dialog) yield* closeDialog(dialog, submitter?.attribs.value);
    return;
  }
  const [action, enctype, frameName] = [setting('action').trim(), setting('enctype'), setting('target') || undefined];
  yield { type: 'submit', target: form, submitter, action, method, enctype, frameName };
}

export function* reset(form: PageElement): Steps {
  if (!(yield* fire(form, 'reset', { bubbles: true, cancelable: true }))) return;
  for (const control of controlsOf(form)) {
    if (control.name === 'select') resetSelect(control);
    else if (control.name === 'input' || control.name === 'textarea') resetField(control);
    else yield { type: 'reset', target: control };
  }
}
