// Submitting and resetting a form, by the HTML standard.
import { formEncodingOf, formRequest } from '@lp/web/html/form-encoding';
import { FormData, uploadEntries } from '../../apis/form-data.js';
import { ask } from '../../bridge.js';
import { navigate } from '../../navigation.js';
import { reportError } from '../../report.js';
import { settings } from '../../settings.js';
import { resolveUrl } from '../../urls.js';
import { focusing, overlays } from '../elements/html-element.js';
import { baseTargetOf, referrerPolicyOf } from '../elements/links.js';
import { fire } from '../events/dispatch.js';
import type { Element } from '../nodes/element.js';
import { settle } from '../nodes/reactions.js';
import { setText } from '../nodes/tree.js';
import { attr, closestTag, hasAttr, tagOf } from '../nodes/walk.js';
import { CONNECTED, DEFINITION, NUMBER, OWNER } from '../slots.js';
import { controlsOf } from './association.js';
import { defaultOutput } from './other-controls.js';
import { validate } from './validity.js';
import { fieldOf } from './values.js';

const submitting = new Set<Element>();
let latest = 0;

export function reportValidity(form: Element): boolean {
  const invalid = validate(controlsOf(form));
  const [first] = invalid.find(([, isUnhandled]) => isUnhandled) ?? [];
  if (first) focusing().focus(first);
  return invalid.length === 0;
}

export function requestSubmit(form: Element, submitter: Element | null): void {
  if (!form[CONNECTED] || !settings.allowsForms || submitting.has(form)) return;
  submitting.add(form);
  const skipsChecks = hasAttr(form, 'novalidate') || (submitter && hasAttr(submitter, 'formnovalidate'));
  const proceeds =
    (skipsChecks || reportValidity(form)) &&
    fire(form, 'submit', { bubbles: true, cancelable: true, submitter }, 'SubmitEvent');
  submitting.delete(form);
  if (proceeds) submit(form, submitter);
}

export function submit(form: Element, submitter: Element | null): void {
  if (!form[CONNECTED] || !settings.allowsForms || !form[OWNER].defaultView) return;
  const setting = (name: string) => (submitter && attr(submitter, `form${name}`)) ?? attr(form, name) ?? '';
  const method = setting('method').toLowerCase();
  if (method === 'dialog') {
    const dialog = closestTag(form, 'dialog');
    if (dialog) overlays().closeDialog(dialog, submitter && attr(submitter, 'value'));
    return;
  }
  const entries = uploadEntries(new FormData(form, submitter));
  const action = resolveUrl(setting('action') || form[OWNER].URL, form[OWNER].baseURI);
  if (!action) return;
  const place = { target: setting('target') || baseTargetOf(form), referrerPolicy: referrerPolicyOf(form) };
  // Encoding ends in a microtask. A later submission takes the place of one that is still waiting, as in a browser.
  const turn = ++latest;
  const send = async () => {
    const encoding = await formEncodingOf(attr(form, 'accept-charset') ?? undefined, settings.encoding);
    const request = action.startsWith('javascript:')
      ? { url: action }
      : await formRequest({ action, method, enctype: setting('enctype'), encoding, entries });
    if (turn === latest || place.target) navigate({ ...request, ...place });
  };
  send().catch(reportError);
}

export function reset(form: Element): void {
  if (!fire(form, 'reset', { bubbles: true, cancelable: true })) return;
  for (const control of controlsOf(form)) {
    if (tagOf(control) === 'output') setText(control, defaultOutput(control).text);
    else settle(ask('reset', control[NUMBER]));
    fieldOf(control).committed = undefined;
    control[DEFINITION]?.react(control, 'formResetCallback');
  }
}
