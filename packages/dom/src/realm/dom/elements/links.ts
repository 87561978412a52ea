import { navigate } from '../../navigation.js';
import { settings } from '../../settings.js';
import { resolveUrl } from '../../urls.js';
import { isUsersDoing } from '../events/dispatch.js';
import { lazy, tokensOf } from '../idl.js';
import { setAttr } from '../nodes/attributes.js';
import type { Element } from '../nodes/element.js';
import { setText } from '../nodes/tree.js';
import { attr, textOf } from '../nodes/walk.js';
import { OWNER, STATE } from '../slots.js';
import type { Behaviour } from './behaviour.js';
import { urlAttribute } from './reflect.js';

const formEncoding = lazy(() => require('@lp/web/html/form-encoding') as typeof import('@lp/web/html/form-encoding'));

const URL_PARTS = [
  'origin',
  'protocol',
  'username',
  'password',
  'host',
  'hostname',
  'port',
  'pathname',
  'search',
  'hash',
] as const;

/** The `target` of the document's `base`, which links and forms without their own use. */
export const baseTargetOf = (element: Element): string | undefined =>
  [...element[OWNER][STATE].bases].map((base) => attr(base, 'target')).find((target) => target !== null);

export const referrerPolicyOf = (element: Element): string | undefined =>
  tokensOf(attr(element, 'rel')).includes('noreferrer')
    ? 'no-referrer'
    : (attr(element, 'referrerpolicy') ?? undefined);

export function followLink(anchor: Element, written: string, inNewTab: boolean): void {
  if (!anchor[OWNER].defaultView) return;
  const target = inNewTab ? '_blank' : (attr(anchor, 'target') ?? baseTargetOf(anchor));
  const cause = { source: anchor, isByUser: isUsersDoing() };
  const follow = (address: string) => {
    const url = resolveUrl(address, anchor[OWNER].baseURI);
    const download = attr(anchor, 'download') ?? undefined;
    if (url) navigate({ url, target, download, referrerPolicy: referrerPolicyOf(anchor), cause });
  };
  if (settings.encoding === 'UTF-8' || !/^(?!javascript:)[^#]*\?[^#]*[\u0080-\uffff]/.test(written)) follow(written);
  else void formEncoding().withEncodedQuery(written, settings.encoding).then(follow);
}

function urlOf(anchor: Element): URL | undefined {
  const href = attr(anchor, 'href');
  const url = href === null ? undefined : resolveUrl(href, anchor[OWNER].baseURI);
  return url ? new URL(url) : undefined;
}

const members: ThisType<Element> & object = {
  get text() {
    return textOf(this);
  },
  set text(value) {
    setText(this, value);
  },
  toString() {
    return urlAttribute(this, 'href');
  },
};

for (const part of URL_PARTS)
  Object.defineProperty(members, part, {
    configurable: true,
    enumerable: true,
    get(this: Element) {
      return urlOf(this)?.[part] ?? (part === 'protocol' ? ':' : '');
    },
    set(this: Element, value: string) {
      const url = part !== 'origin' && urlOf(this);
      if (url) setAttr(this, 'href', Object.assign(url, { [part]: value }).href);
    },
  });

export const link: Behaviour = { members };
