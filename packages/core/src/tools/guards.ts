// The secret rules that depend on the page.
import { LpError } from '@lp/base/errors';
import { controlValue, findDeep, isContentEditable, textOf } from '@lp/web/read/index';
import type { PageElement } from '@lp/web/read/snapshot';
import { viewOf } from '../page/access.js';
import type { Page } from '../page/types.js';
import type { ToolCall } from './tool.js';

/**
 * Runs before a value is typed into a field of the frame at `frameUrl`. A password field makes the value secret,
 * and a model must keep a secret to its origin. Says whether the call now rests on that origin.
 */
export function admitSecrets(call: ToolCall, argument: string, frameUrl: string): boolean {
  const { context, caller, typed, element, warn } = call;
  const { secrets } = context;
  const given = String(typed[argument]);
  // A literal is one that the model knows already, so no rule could keep it from anywhere.
  const claimed = caller === 'model' ? secrets.secretsIn(given) : [];
  for (const secret of claimed) secrets.claimOrigin(secret, frameUrl);
  if (element?.inputType === 'password') {
    const { placeholder, invented } = secrets.addPassword(given);
    if (invented && context.stepListeners.size)
      warn(`A recording holds this password as ${placeholder}, so set that to replay it.`);
    typed[argument] = placeholder;
  }
  if (secrets.holds(secrets.expand(given, { keepUnknown: true }))) context.hasTypedSecret = true;
  return claimed.length > 0;
}

function heldIn(element: PageElement): string {
  if (element.name === 'input' || element.name === 'textarea') return controlValue(element);
  return 'contenteditable' in element.attribs && isContentEditable(element) ? textOf(element) : '';
}

async function hasSecretField(page: Page, { context, options }: ToolCall): Promise<boolean> {
  if (page.url === 'about:blank') return false;
  const { snapshot } = await viewOf(page, { signal: options.signal });
  return findDeep(snapshot.root, (element) => context.secrets.holds(heldIn(element))) !== undefined;
}

/** Code could read a field, also of the tab that opened its own, and return the value in a form that masking cannot know. */
export async function refuseCodeNearSecrets(call: ToolCall): Promise<void> {
  if (call.caller !== 'model' || !call.context.hasTypedSecret) return;
  for (const page of call.context.browser.pages())
    if (await hasSecretField(page, call))
      throw new LpError('secret_refused', 'Scripts cannot run while a field holds a secret.', {
        hint: 'Submit the form or clear the field first, or read the page with tree or extract.',
        url: page.url,
      });
}

/** A picture cannot be masked, and only a password field hides its own text. */
export async function refusePictureOfSecrets({ context, caller, page, options }: ToolCall): Promise<void> {
  if (caller !== 'model' || !context.hasTypedSecret || !context.secrets.holds(await page.tree(options))) return;
  throw new LpError('secret_refused', 'A screenshot would show a secret.', {
    hint: 'Clear the field or leave the page first, or read it with tree.',
    url: page.url,
  });
}
