// ACCEPT_COOKIES: presses the accept button of an ordinary cookie banner, with no model.

import { waitInView } from '@lp/core/internal';
import {
  flatParent,
  isDisabled,
  isVisible,
  type PageElement,
  type PageRoot,
  queryAll,
  uniqueSelector,
  visibleText,
} from '@lp/core/readers';
import type { ToolCallOptions, ToolContext } from '@lp/core/tools';
import { labelOf } from '../elements/names.js';

/** How long a page with scripts has to show a late banner. */
const LATE_BANNER_MS = 2000;
const LONGEST_BANNER = 4000;

const BANNER_TEXT = /\bcookies?\b|tracking technolog|value your privacy|ciastecz|куки|クッキー/i;
const BANNER_NAME =
  /cookie|gdpr|onetrust|didomi|usercentrics|truste|osano|iubenda|\bcmp\b|\bcc-(?:window|banner)|consent[-_]?(?:banner|bar|manager|dialog|modal|notice|popup)/i;
const ACCEPT =
  /\b(?:accept|allow|agree|consent|akzeptier|zustimm|stimme zu|einverstanden|annehmen|zulassen|erlauben|autoriser|acept|permitir|accett|aceit|akkoord|toestaan|akceptuj|zgadzam|godkänn)|принять|同意/i;
const ACKNOWLEDGE =
  /^(?:ok(?:ay)?|got it|i understand|understood|that['’]s (?:ok|fine)|fine|yes|sure|verstanden|d['’]accord|entendido)\b/i;
const ALL = /\b(?:all|alle[ns]?|tou[st]|tod[oa]s?|tutt[io])\b/i;
const PARTIAL =
  /\b(?:not|n['’]t|no|without|only|necessary|essential|required|select|reject|decline|deny|refus|manage|settings|preferences|customi[sz]e|options|withdraw|policy|subscribe|nicht|nur|ohne|ablehnen|auswahl|sans|solo|rechaz|rifiut)(?:\b|[a-z]{1,3}\b)|n['’]t\b/i;

/** All that a label may say besides its verb, unless the banner's markup says what it is. "Accept order" is not one. */
const FILLER =
  /\b(?:i|yes|ok|all|and|close|continue|proceed|everything|recommended|cookies?|ich|ja|alle[ns]?|und|weiter|tou[st]|les|et|fermer|j|tod[oa]s?|las|y|tutt[io])\b/gi;

const saysOnlyYes = (label: string): boolean =>
  ACKNOWLEDGE.test(label) ||
  (
    label
      .replace(ACCEPT, 'x')
      .replace(FILLER, '')
      .match(/\p{L}+/gu) ?? []
  ).length <= 1;

function rankOf(label: string): number {
  if (label.length > 60 || PARTIAL.test(label)) return 0;
  if (ACCEPT.test(label)) return ALL.test(label) ? 3 : 2;
  return ACKNOWLEDGE.test(label) ? 1 : 0;
}

/** Whether the nearest text around a button is about cookies. An "Accept" for an invitation has other text. */
function isInBanner(button: PageElement, controls: Set<PageElement>): boolean {
  if (/cookies/i.test(labelOf(button)) || hasBannerName(button)) return true;
  if (!saysOnlyYes(labelOf(button))) return false;
  for (let box: PageElement | undefined = button; box; box = flatParent(box)) {
    const isPage = box.name === 'body' || box.name === 'html' || box.name === 'main';
    const inside = queryAll(box, '*').filter((element) => controls.has(element));
    const prose = [button, ...inside].reduce(
      (text, control) => text.replace(visibleText(control), ''),
      visibleText(box),
    );
    if (prose.length > LONGEST_BANNER) return false;
    if (BANNER_TEXT.test(prose))
      return !isPage || !queryAll(box, 'input:not([type=hidden], [type=checkbox], [type=submit])', 1).length;
    if (isPage || /\p{L}{2}/u.test(prose)) return false;
  }
  return false;
}

function hasBannerName(element: PageElement | undefined): boolean {
  if (!element || element.name === 'body' || element.name === 'html') return false;
  const { id, class: classes, 'aria-label': label } = element.attribs;
  return BANNER_NAME.test(`${id} ${classes} ${label}`) || hasBannerName(flatParent(element));
}

function findAccept(root: PageRoot): { selector: string; label: string } | undefined {
  const controls = queryAll(root, 'button, a, input[type=submit], input[type=button], [role=button], [onclick]');
  const all = new Set(controls);
  const best = controls
    .filter((control) => isVisible(control) && !isDisabled(control))
    .map((control) => ({ control, label: labelOf(control), rank: rankOf(labelOf(control)) }))
    .filter(({ rank }) => rank > 0)
    .sort((a, b) => b.rank - a.rank)
    .find(({ control }) => isInBanner(control, all));
  return best && { selector: uniqueSelector(best.control, { root }), label: best.label };
}

/** Accepts the page's cookie banner. A page that has none is left alone, since a return visit shows none. */
export async function acceptCookies(context: ToolContext, options: ToolCallOptions = {}): Promise<string> {
  const page = options.page ?? (await context.page());
  const button = await waitInView(page, ({ snapshot }) => findAccept(snapshot.root), {
    signal: options.signal,
    timeout: LATE_BANNER_MS,
  });
  if (!button) return 'There is no cookie banner to accept.';
  await context.call('click', { selector: button.selector }, options);
  return context.secrets.mask(`Accepted cookies with ${JSON.stringify(button.label)}.`);
}
