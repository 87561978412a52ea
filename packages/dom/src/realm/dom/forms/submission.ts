// Sending a form, once the kernel has found that it is to be sent.

import { formEncodingOf, formRequest } from '@lp/web/html/form-encoding';
import type { Submission } from '@lp/web/input/steps';
import { FormData, uploadEntries } from '../../apis/form-data.js';
import { navigate } from '../../navigation.js';
import { reportError } from '../../report.js';
import { settings } from '../../settings.js';
import { resolveUrl } from '../../urls.js';
import { baseTargetOf, referrerPolicyOf } from '../elements/links.js';
import { isUsersDoing } from '../events/dispatch.js';
import type { Element } from '../nodes/element.js';
import { setText } from '../nodes/tree.js';
import { attr, tagOf } from '../nodes/walk.js';
import { DEFINITION, OWNER } from '../slots.js';
import { defaultOutput } from './other-controls.js';

let latest = 0;

export function send(form: Element, submitter: Element | null, submission: Submission): void {
  if (!form[OWNER].defaultView) return;
  const { method, enctype, frameName } = submission;
  const formData = new FormData(form, submitter);
  const entries = uploadEntries(formData);
  const cause = { source: submitter ?? form, isByUser: isUsersDoing(), ...(/^post$/i.test(method) && { formData }) };
  const action = resolveUrl(submission.action || form[OWNER].URL, form[OWNER].baseURI);
  if (!action) return;
  const place = { target: frameName || baseTargetOf(form), referrerPolicy: referrerPolicyOf(form) };
  // Encoding ends in a microtask. A later submission takes the place of one that is still waiting, as in a browser.
  const turn = ++latest;
  const encode = async () => {
    const encoding = await formEncodingOf(attr(form, 'accept-charset') ?? undefined, settings.encoding);
    const request = action.startsWith('javascript:')
      ? { url: action }
      : await formRequest({ action, method, enctype, encoding, entries });
    if (turn === latest || place.target) navigate({ ...request, ...place, cause });
  };
  encode().catch(reportError);
}

/** For the controls whose state is not the kernel's. */
export function resetControl(control: Element): void {
  if (tagOf(control) === 'output') setText(control, defaultOutput(control).text);
  control[DEFINITION]?.react(control, 'formResetCallback');
}
