import { MalformedReplyError } from '@lp/net/transport';
import { isWrite, type NetRequest } from '@lp/net/types';
import type { DocumentSource } from '@lp/web/engine/contract';
import type { AnyNode, PageElement } from '@lp/web/read/snapshot';
import { hasChildren, isElement, isText } from '@lp/web/read/walk';

/** What the challenge pages of the common bot filters hold, and ordinary pages of the same sites do not. */
const CHALLENGE_MARKS =
  /window\._cf_chl_opt|captcha-delivery\.com|_Incapsula_Resource\?[^"']*incident_id|id="px-captcha"|awsWafCookieDomainList|id="anubis_challenge"|\/_sec\/cp_challenge\/|sucuri_cloudproxy_js/;
const CHALLENGE_LENGTH = 200_000;

/** Before the root element, in the text that shows an XML document. */
const XML_STYLESHEET = /<pre[^>]*>(?:\s|&lt;[?!][^>]*>)*?&lt;\?xml-stylesheet\b/;

/** Why only Chromium can show a response: a real browser might have been given another, or would transform it. */
export function refusalReason({ status, headers, html, isXml }: DocumentSource, method: string): string | undefined {
  if (isXml && XML_STYLESHEET.test(html.slice(0, 5000))) return 'the XML document has a stylesheet';
  const flagged = headers['cf-mitigated'] === 'challenge' || 'x-amzn-waf-action' in headers;
  const marked =
    (status !== 200 || html.length < 20_000) && html.length < CHALLENGE_LENGTH && CHALLENGE_MARKS.test(html);
  const asks = status >= 400 && /<title>\s*(just a moment|checking your browser|attention required)/i.test(html);
  if (flagged || marked || asks) return 'the site sent a bot challenge';
  return status === 403 && method === 'GET' ? 'the site refused the request with 403' : undefined;
}

export const MALFORMED_REPLY = 'the server breaks the rules of HTTP';

/** Whether a request failed on a reply that Chromium may forgive, and can be sent again there. */
export const onlyChromiumReads = ({ method }: NetRequest, error: unknown): boolean =>
  error instanceof MalformedReplyError && !isWrite(method);

const NOT_CONTENT = new Set(['head', 'script', 'style', 'noscript', 'template']);
const CONTENT = new Set(['input', 'textarea', 'select', 'img']);
/** What a shell shows until its app has started. */
const PLACEHOLDER = /^(loading|please wait)\W*$/i;

/** The nodes of a page's body, with those of its shadow roots and frames. */
function* contentOf(root: AnyNode): Generator<AnyNode> {
  const stack = [root];
  for (let node = stack.pop(); node; node = stack.pop()) {
    if (isElement(node) && NOT_CONTENT.has(node.name)) continue;
    yield node;
    if (!hasChildren(node)) continue;
    const { shadow, frame } = node as PageElement;
    for (const child of [...node.children, shadow, frame]) if (child) stack.push(child);
  }
}

/** Whether a page shows nothing, or nothing but a word on loading. */
export function isBlank(root: AnyNode): boolean {
  for (const node of contentOf(root)) {
    if (isText(node) && node.data.trim() && !PLACEHOLDER.test(node.data.trim())) return false;
    if (isElement(node) && CONTENT.has(node.name) && node.attribs.type !== 'hidden') return false;
  }
  return true;
}

/** An element by which a page says that content is on its way. */
export interface BusySign {
  element: PageElement;
  name: string;
  /** It says so in words or by `aria-busy`, where a spinner may be mere decoration. */
  isExplicit: boolean;
}

const BUSY_TEXT =
  /^\s*(please wait|one moment|loading|fetching|calculating|processing|searching|saving|updating)\b[\p{L} ,]{0,30}(…|\.\.\.)\s*$/iu;
const BUSY_CLASS = /(^|[\s_-])(spinner|skeleton|loader|loading)($|[\s_-])/i;
/** Their classes speak of lazy loading, and their text is a choice or a title. */
const NEVER_BUSY = new Set(['a', 'iframe', 'img', 'option', 'picture', 'video']);

function isSpinner({ name, attribs, children }: PageElement): boolean {
  if (
    ['div', 'p', 'span'].includes(name) &&
    children.some((child) => isText(child) && PLACEHOLDER.test(child.data.trim()))
  )
    return true;
  if (name === 'progress') return !('value' in attribs);
  return attribs.role === 'progressbar' ? !('aria-valuenow' in attribs) : BUSY_CLASS.test(attribs.class ?? '');
}

export function busySigns(root: AnyNode): BusySign[] {
  const signs: BusySign[] = [];
  for (const node of contentOf(root)) {
    if (!isElement(node) || NEVER_BUSY.has(node.name)) continue;
    const element = node;
    const saysSo = element.children.some((child) => isText(child) && BUSY_TEXT.test(child.data));
    const isExplicit = saysSo || element.attribs['aria-busy'] === 'true';
    if (!isExplicit && !isSpinner(element)) continue;
    const { id, class: classes } = element.attribs;
    signs.push({ element, isExplicit, name: `the busy <${[element.name, id ?? classes].join(' ').trim()}>` });
  }
  return signs;
}
