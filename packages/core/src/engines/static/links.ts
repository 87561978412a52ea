// Where a link or a form leads, and in which tab or frame.
import { withEncodedQuery } from '@lp/web/html/form-encoding';
import { framesAround, sandboxAllows } from '@lp/web/input/page';
import type { PageElement, PageRoot } from '@lp/web/read/snapshot';
import { baseUrlOf, resolveUrl } from '@lp/web/read/urls';
import { documentOf, findDeep, findElement, hasAttribute, tokensOf } from '@lp/web/read/walk';
import { navigate, type Request } from './navigation.js';
import type { Tab } from './tab.js';

/** Resolves a URL as its document does: the query is written in the document's encoding. */
export async function urlFrom(tab: Tab, element: PageElement, written: string): Promise<string | undefined> {
  return resolveUrl(await withEncodedQuery(written, tab.sourceOf(element).encoding), baseUrlOf(element));
}

function referrerPolicyOf(tab: Tab, element: PageElement): string | undefined {
  if (tokensOf(element.attribs.rel?.toLowerCase()).includes('noreferrer')) return 'no-referrer';
  const isMeta = ({ name, attribs }: PageElement) => name === 'meta' && attribs.name?.toLowerCase() === 'referrer';
  const ofDocument =
    findElement(documentOf(element), isMeta)?.attribs.content ?? tab.sourceOf(element).headers['referrer-policy'];
  return (element.attribs.referrerpolicy || ofDocument)?.split(',').at(-1)?.trim().toLowerCase();
}

/** The document that a `target` names. Undefined means a new tab. */
function documentNamed(tab: Tab, element: PageElement, written: string | undefined): PageRoot | undefined {
  const own = documentOf(element);
  const target = written || findElement(own, (at) => at.name === 'base' && hasAttribute(at, 'target'))?.attribs.target;
  const keyword = target?.toLowerCase();
  if (!keyword || keyword === '_self') return own;
  if (keyword === '_parent') return documentOf(own.host ?? own);
  if (keyword === '_top') return tab.root;
  if (keyword === '_blank') return undefined;
  const isNamed = ({ frame, attribs }: PageElement) => frame && attribs.name === target;
  return own.host && isNamed(own.host) ? own : (findDeep(own, isNamed) ?? findDeep(tab.root, isNamed))?.frame;
}

/** Sends the request of a link or a form. */
export function follow(tab: Tab, element: PageElement, request: Request, target?: string, download?: string): void {
  const scheme = request.url.slice(0, request.url.indexOf(':') + 1);
  const frames = framesAround(element);
  if (scheme === 'javascript:') {
    if (sandboxAllows(frames, 'allow-scripts')) tab.signal('a javascript: URL was followed');
    return;
  }
  if (!['http:', 'https:', 'file:', 'about:'].includes(scheme)) {
    tab.warn('link_not_followed', `A ${scheme} URL does not open in the page.`);
    return;
  }
  const sent = { ...request, initiator: tab.initiatorOf(element), referrerPolicy: referrerPolicyOf(tab, element) };
  const document = documentNamed(tab, element, target);
  const leavesFrame = document === tab.root && frames.length > 0;
  if (download !== undefined) {
    if (sandboxAllows(frames, 'allow-downloads'))
      tab.host.navigate({ request: { ...sent, kind: 'document' }, download });
  } else if (!document) {
    if (sandboxAllows(frames, 'allow-popups'))
      tab.host.navigate({ request: { ...sent, kind: 'document' }, popup: true });
  } else if (!leavesFrame || sandboxAllows(frames, 'allow-top-navigation', 'allow-top-navigation-by-user-activation'))
    navigate(tab, document, sent, sent.method !== 'POST' && sent.url === document.url);
}

export async function followLink(tab: Tab, link: PageElement, href: string): Promise<void> {
  const url = await urlFrom(tab, link, href);
  const { download, target } = link.attribs;
  if (url === undefined)
    tab.warn('link_not_followed', `The link was not followed: ${JSON.stringify(href)} is not a URL.`);
  else if (download !== undefined && url.startsWith('data:')) {
    const bytes = await fetch(url).then(
      (response) => response.arrayBuffer(),
      () => undefined,
    );
    if (bytes) tab.host.download(download || 'download', new Uint8Array(bytes));
  } else {
    const isOwn = new URL(url).origin === new URL(tab.initiatorOf(link).url).origin;
    follow(tab, link, { url }, target, isOwn ? download : undefined);
  }
}
