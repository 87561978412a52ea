// From a page back to the grammar: clauses that will find the same thing on a later visit.
import { isElement, nameOf, type PageElement, queryAll, titleOf, uniqueSelector, type View } from '@lp/core/readers';
import { isPresent, shownText } from '../elements/names.js';
import { squash } from '../text.js';
import type { ElementKind, ElementRef } from './clause.js';
import { quote } from './grammar/quotes.js';
import { IS_KIND, isFormControl } from './kinds.js';
import { locate } from './locate.js';
import { elementsWithText, innermost, isInside } from './scopes.js';
import { between } from './sources.js';

const KINDS: readonly ElementKind[] = [
  'button',
  'link',
  'checkbox',
  'radio',
  'field',
  'select',
  'tab',
  'menuitem',
  'option',
];
/** A value this long that shows in several places is taken to be one fact. A shorter one may be chance. */
const DISTINCTIVE_LENGTH = 6;

/** Page text that a later run would take for a variable cannot go into a clause. */
const literal = (text: string): string | undefined => (/\{\{|\$\{?LP_/.test(text) ? undefined : quote(text));

/** The element by its kind and name, such as `the 'Buy' button`, if those single it out. */
export function wordElement(view: View, backendNodeId: number): string | undefined {
  const element = view.nodeOf(backendNodeId);
  if (!isElement(element)) return undefined;
  const ref: ElementRef = { kind: KINDS.find((kind) => IS_KIND[kind](element)), name: nameOf(element) };
  const name = ref.name && literal(ref.name);
  if (!ref.kind || !name) return undefined;
  const found = locate(view.snapshot.root, ref, 'click');
  return found.length === 1 && found[0] === element ? `the ${name} ${ref.kind}` : undefined;
}

function holderOf(view: View, value: string, backendNodeId: number | undefined): PageElement | undefined {
  const { root } = view.snapshot;
  const fields = queryAll(root, 'input, textarea, select').filter((field) => isFormControl(field) && isPresent(field));
  const scope = backendNodeId === undefined ? undefined : view.nodeOf(backendNodeId);
  const outer = scope && (isElement(scope) ? scope : (scope.parent as PageElement));
  const holders = [...innermost(elementsWithText(root, (text) => squash(text).includes(value))), ...fields].filter(
    (each) => shownText(each).includes(value) && (!outer || each === outer || isInside(each, outer)),
  );
  const exact = holders.filter((each) => shownText(each) === value);
  const best = exact.length > 0 ? exact : holders;
  return best.length === 1 || value.length >= DISTINCTIVE_LENGTH ? best[0] : undefined;
}

/** A clause that stores whatever stands where `value` stands now. Undefined if the page does not show it. */
export function wordStore(view: View, name: string, value: string, backendNodeId?: number): string | undefined {
  const as = ` as ${quote(name)}`;
  if (value === view.snapshot.url) return `Store the URL${as}`;
  const holder = value ? holderOf(view, value, backendNodeId) : undefined;
  if (!holder) return value === titleOf(view.snapshot) ? `Store the page title${as}` : undefined;

  const selector = uniqueSelector(holder, view.snapshot);
  const text = shownText(holder);
  const start = text.indexOf(value);
  const [after, before] = [text.slice(0, start), text.slice(start + value.length)];
  const edges = Object.entries({ after, before }).flatMap(([word, edge]) => (edge ? [[word, literal(edge)]] : []));
  if (selector.includes('`') || between(text, after, before) !== value || edges.some(([, edge]) => !edge))
    return undefined;
  return `Store the text of \`${selector}\`${edges.map((pair) => ` ${pair.join(' ')}`).join('')}${as}`;
}

/** A clause that checks for these words. Undefined if no quotation can hold them. */
export function wordEvidence(text: string): string | undefined {
  const quoted = quote(squash(text));
  return quoted && `Verify ${quoted} is visible`;
}
