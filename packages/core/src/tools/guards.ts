// The secret rules that depend on the page.
import { LpError } from '@lp/base/errors';
import { wordsOf } from '@lp/base/secrets/redact';
import { isLoopback } from '@lp/base/secrets/sites';
import { isOrdinaryHeader } from '@lp/net/headers';
import { hostMatcher } from '@lp/net/patterns';
import { parseUserUrl } from '@lp/net/url';
import { controlValue, findDeep, isContentEditable, textOf } from '@lp/web/read/index';
import type { PageElement } from '@lp/web/read/snapshot';
import type { NodeDetails } from '@lp/web/read/types';
import { viewOf } from '../page/access.js';
import { Browser } from '../page/browser.js';
import type { Page } from '../page/types.js';
import type { ToolCall } from './tool.js';

const PASSWORD = /\b(?:pass|passw(?:or)?d|passphrase|passcode|pwd?)\b/;
const OTHER_CREDENTIAL =
  /\b(?:secret|token|(?:api)?key|pin|t?otp|code|cv[cv]|mfa|2fa|auth\w*|credentials?|verification)\b/;

/** Keeps a secret out of a comment or a search box, where others could read it. A field says what it is for by its names. */
function isFieldFor(placeholder: string, { inputType, name, id, placeholder: prompt, selector }: NodeDetails): boolean {
  if (inputType === 'password') return true;
  const field = wordsOf([name, id, prompt, selector?.split(/[ >]/).at(-1)].join(' '));
  const secret = wordsOf(placeholder);
  if (PASSWORD.test(secret)) return PASSWORD.test(field);
  if (OTHER_CREDENTIAL.test(secret)) return PASSWORD.test(field) || OTHER_CREDENTIAL.test(field);
  // A variable such as {{card}} is of no kind that lp knows, so only the fields for free text are ruled out.
  return inputType !== undefined && inputType !== 'search';
}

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
  for (const secret of claimed) {
    secrets.admit(secret, frameUrl);
    if (element && !isFieldFor(secret, element))
      throw new LpError('secret_refused', `${secret} may not be typed into this field, which does not ask for it.`, {
        hint: 'Choose the field that does. If this one is right, the user can type the secret by a line of a script.',
        url: frameUrl,
      });
  }
  if (element?.inputType === 'password') {
    const { placeholder, invented } = secrets.addPassword(given);
    if (invented && context.stepListeners.size)
      warn(`A recording holds this password as ${placeholder}, so set that to replay it.`);
    typed[argument] = placeholder;
  }
  if (secrets.holds(secrets.expand(given, { keepUnknown: true }))) context.hasTypedSecret = true;
  return claimed.length > 0;
}

/** Tells the network who chose a URL that is about to be opened, which decides what may go there. */
export function noteWhoChose({ context, caller, isConfined, warn }: ToolCall, address: string): void {
  const { secrets, browser } = context;
  const { network } = Browser.partsOf(browser).context;
  const url = new URL(parseUserUrl(address));
  if (caller !== 'model') secrets.nameSite(url.href);
  const isNamed = secrets.isNamed(url) || hostMatcher(network.options.allowHosts ?? [])(url);
  if (isNamed || (isLoopback(url.hostname) && !isConfined)) network.trust(url);
  else network.distrust(url, { isPublicOnly: isConfined === true });
  const sent = network.headersFor(url.href);
  const withheld = Object.keys(network.options.headers ?? {}).filter(
    (name) => !isOrdinaryHeader(name) && !sent[name.toLowerCase()],
  );
  if (withheld.length)
    warn(`${withheld.join(', ')} is not sent to ${url.origin}, which the user can list in LP_ORIGIN.`);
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
