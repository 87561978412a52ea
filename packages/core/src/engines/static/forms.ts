// Sending a form.
import { entryListOf } from '@lp/web/forms/entries';
import { type FormEntry, formEncodingOf, formRequest } from '@lp/web/html/form-encoding';
import type { Step } from '@lp/web/input/steps';
import { documentOf } from '@lp/web/read/walk';
import { follow, urlFrom } from './links.js';
import type { Tab } from './tab.js';

const NO_FILE = { name: '', type: '', bytes: new Uint8Array() };

export async function submit(tab: Tab, step: Extract<Step, { type: 'submit' }>): Promise<void> {
  const { target: form, submitter, method, enctype, frameName } = step;
  const action = step.action ? await urlFrom(tab, form, step.action) : documentOf(form).url;
  if (action === undefined) return tab.refuseForm(`its action ${JSON.stringify(step.action)} is not a URL`);
  const encoding = await formEncodingOf(form.attribs['accept-charset'], tab.sourceOf(form).encoding);
  const entries = entryListOf(form, submitter, encoding).flatMap(([name, value]): FormEntry[] => {
    if (typeof value === 'string') return [[name, value]];
    const files = (value.live?.files?.length && tab.files.get(value)) || [NO_FILE];
    return files.map((file) => [name, file]);
  });
  follow(tab, form, await formRequest({ action, method, enctype, encoding, entries }), frameName);
}
