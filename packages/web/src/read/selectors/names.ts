// Type and attribute selectors, which take in ids and classes.
import type { AttributeSelector, Selector } from 'css-what';
import type { PageElement } from '../snapshot.js';
import { isHtml, tokensOf } from '../walk.js';
import type { Matcher } from './context.js';

/** https://html.spec.whatwg.org/multipage/semantics-other.html#case-sensitivity-of-selectors */
const CASE_INSENSITIVE = new Set(
  tokensOf(`accept accept-charset align alink axis bgcolor charset checked clear codetype color compact declare defer dir
    direction disabled enctype face frame hreflang http-equiv lang language link media method multiple nohref noresize
    noshade nowrap readonly rel rev rules scope scrolling selected shape target text type valign valuetype vlink`),
);
const SPACE = 0x20;

/** Whether a list such as `class` holds this token. It allocates nothing, as it runs for every element. */
export function hasToken(list: string, token: string): boolean {
  for (let at = list.indexOf(token); at >= 0; at = list.indexOf(token, at + 1)) {
    const end = at + token.length;
    const startsWord = at === 0 || list.charCodeAt(at - 1) <= SPACE;
    if (startsWord && (end === list.length || list.charCodeAt(end) <= SPACE)) return true;
  }
  return false;
}

type Comparison = (value: string, wanted: string) => boolean;

const COMPARISONS: Record<string, Comparison | undefined> = {
  exists: () => true,
  equals: (value, wanted) => value === wanted,
  hyphen: (value, wanted) => value === wanted || value.startsWith(`${wanted}-`),
  element: hasToken,
  start: (value, wanted) => value.startsWith(wanted),
  end: (value, wanted) => value.endsWith(wanted),
  any: (value, wanted) => value.includes(wanted),
};

/** SVG has names in mixed case, such as `viewBox`, which a selector in an HTML document finds in any case. */
function foreignAttribute({ attribs }: PageElement, lowerName: string, anyNamespace: boolean): string | undefined {
  for (const written in attribs) {
    const name = anyNamespace ? written.slice(written.indexOf(':') + 1) : written;
    if (name.toLowerCase() === lowerName) return attribs[written];
  }
  return undefined;
}

function compileAttribute({ name, action, value: wanted, ignoreCase, namespace }: AttributeSelector): Matcher {
  const compare = COMPARISONS[action];
  if (!compare) throw new Error('it has an attribute test that CSS does not');
  const needsText = action !== 'exists' && action !== 'equals' && action !== 'hyphen';
  if ((needsText && wanted === '') || (action === 'element' && /[\t\n\f\r ]/.test(wanted))) return () => false;
  const lowerName = name.toLowerCase();
  const lowerWanted = wanted.toLowerCase();
  const foldsInHtml = ignoreCase === null && CASE_INSENSITIVE.has(lowerName);
  return (element, { quirks, isXml }) => {
    let value = element.attribs[isXml ? name : lowerName];
    if (value === undefined && !isHtml(element) && (!isXml || namespace === '*'))
      value = foreignAttribute(element, lowerName, namespace === '*');
    if (value === undefined) return false;
    const folds = ignoreCase === true || (quirks && ignoreCase === 'quirks') || (foldsInHtml && !isXml);
    return folds ? compare(value.toLowerCase(), lowerWanted) : compare(value, wanted);
  };
}

function compileType(written: string): Matcher {
  const lower = written.toLowerCase();
  return (element, { isXml }) => {
    const { name } = element;
    if (isXml) return name === written;
    return name === lower || (name.length === lower.length && !isHtml(element) && name.toLowerCase() === lower);
  };
}

/** Undefined for `*`, which tests nothing. */
export function compileName(token: Selector): Matcher | undefined {
  if ('namespace' in token && token.namespace && token.namespace !== '*')
    throw new Error(`the namespace "${token.namespace}" is not declared`);
  if (token.type === 'attribute') return compileAttribute(token as AttributeSelector);
  return token.type === 'tag' && 'name' in token ? compileType(token.name) : undefined;
}
