// Reads what a clause is about, from one look at the browser.
import {
  baseUrlOf,
  isVisible,
  type PageElement,
  queryAll,
  resolveUrl,
  type Snapshot,
  titleOf,
  visibleText,
} from '@lp/core/readers';
import type { ElementRef, Source } from './clause.js';
import { IS_KIND, isDataRow } from './kinds.js';
import { textsOf } from './labelled.js';
import { describeElement, locate, scopesOf } from './locate.js';
import { isInside } from './scopes.js';

export interface Scene {
  snapshot: Snapshot;
  /** What the browser's own dialogs said during the last action. */
  dialogs: readonly string[];
  tabs: number;
}

/** "The alert" and "the dialog" may be the browser's own. */
export const mayBeNative = ({ kind, name, within }: ElementRef): boolean =>
  (kind === 'alert' || kind === 'dialog') && name === undefined && !within;

function attributeOf(element: PageElement, name: string): string | undefined {
  const value = element.attribs[name];
  return value !== undefined && (name === 'href' || name === 'src')
    ? (resolveUrl(value, baseUrlOf(element)) ?? value)
    : value;
}

/** Empty where a count would prove nothing: its scope is missing or not one, or lp may not know the things when it sees them. */
function numberOf({ root }: Snapshot, ref: ElementRef): string[] {
  const [scope, another] = scopesOf(root, ref) as (PageElement | undefined)[];
  if (!scope || another) return [];
  let found = locate(root, ref, 'count');
  if (ref.kind === 'row' && found.some(({ name }) => name !== 'li')) found = found.filter(isDataRow);
  if (ref.kind === 'item') found = found.filter((each) => !found.some((outer) => isInside(each, outer)));
  const isPlainList = !!ref.within && (IS_KIND.list(scope) || IS_KIND.table(scope));
  const isUnknown = ref.loose && (!ref.kind || !ref.name) && !isPlainList;
  return found.length === 0 && isUnknown ? [] : [String(found.length)];
}

/** The text of a source. An element source has one for each match. */
export function readSource(source: Exclude<Source, { of: 'stored' }>, { snapshot, dialogs, tabs }: Scene): string[] {
  const { root, url } = snapshot;
  switch (source.of) {
    case 'url':
      return [url];
    case 'title':
      return [titleOf(snapshot)];
    case 'tabs':
      return [String(tabs)];
    case 'page':
      return [
        ...queryAll(root, 'h1').filter(isVisible).map(visibleText),
        /([^/]*?)(?:\.\w+)?\/?$/.exec(new URL(url).pathname)?.[1] ?? '',
      ];
    case 'count':
      return [String(queryAll(root, source.css).length)];
    case 'number':
      return numberOf(snapshot, source.element);
    default: {
      const { element, attribute } = source;
      if (!attribute) return [...(mayBeNative(element) ? dialogs : []), ...textsOf(root, element)];
      const found = locate(root, element, 'see').slice(0, element.css ? 1 : undefined);
      return found.flatMap((each) => attributeOf(each, attribute) ?? []);
    }
  }
}

export function describeSource(source: Source): string {
  switch (source.of) {
    case 'stored':
      return `stored '${source.name}'`;
    case 'count':
      return `the count of \`${source.css}\``;
    case 'number':
      return `the count of ${describeElement(source.element)}`;
    case 'element':
      return `${source.attribute ? `the ${source.attribute} of ` : ''}${describeElement(source.element)}`;
    default:
      return { url: 'the URL', title: 'the title', page: 'the page', tabs: 'the number of tabs' }[source.of];
  }
}

/** The part of `text` between two others, or undefined when either is missing. */
export function between(text: string, after = '', before = ''): string | undefined {
  const start = text.indexOf(after);
  const end = before ? text.indexOf(before, start + after.length) : text.length;
  return start < 0 || end < 0 ? undefined : text.slice(start + after.length, end).trim();
}
