// Finds the elements that a step names. It gives every equally good match, and leaves the choice to its caller.
import {
  flatParent,
  inputType,
  type PageElement,
  type PageRoot,
  queryAll,
  visibleText,
  walkFlat,
} from '@lp/core/readers';
import { captionOf, isPresent, labelOf, markupNames, termOf } from '../elements/names.js';
import type { ElementKind, ElementRef } from './clause.js';
import { IS_KIND, isFormControl } from './kinds.js';
import { type NameTest, nameTests } from './name-tests.js';

/** What the element is wanted for. It decides what a name with no kind can mean. */
export type Purpose = 'click' | 'type' | 'select' | 'check' | 'read' | 'see';

const CLICKABLE: readonly ElementKind[] = ['button', 'link', 'tab', 'menuitem', 'option', 'checkbox', 'radio'];
const KINDS_FOR: Record<Purpose, readonly ElementKind[]> = {
  click: CLICKABLE,
  type: ['field'],
  select: ['select'],
  check: ['checkbox', 'radio'],
  read: ['field', 'select'],
  see: [...CLICKABLE, 'field', 'select', 'heading'],
};
/** These are known by any text in them. */
const CONTAINERS: readonly (ElementKind | undefined)[] = ['row', 'dialog', 'form', 'alert'];
const SELECTOR_LIKE = /^(?:[#.][A-Za-z_][\w-]*|h[1-6]|\[[\w-]+.*\]|[a-z][a-z\d]*[#.[][\w-]+)/;

type Tier = () => PageElement[];

export function isInside(element: PageElement, outer: PageElement): boolean {
  for (let at = flatParent(element); at; at = flatParent(at)) if (at === outer) return true;
  return false;
}

export function innermost(elements: PageElement[]): PageElement[] {
  const outer = new Set<PageElement>();
  for (const element of elements)
    for (let at = flatParent(element); at && !outer.has(at); at = flatParent(at)) outer.add(at);
  return elements.filter((element) => !outer.has(element));
}

/** The elements whose text passes `test`. It must pass for an element whenever it passes for one inside. */
export function elementsWithText(scope: PageRoot | PageElement, test: NameTest): PageElement[] {
  const found: PageElement[] = [];
  walkFlat(scope, (element) => test(visibleText(element)) && found.push(element) > 0);
  return found;
}

function selectorTier(scope: PageRoot | PageElement, name: string): PageElement[] {
  try {
    return SELECTOR_LIKE.test(name) ? queryAll(scope, name).filter(isPresent) : [];
  } catch {
    return [];
  }
}

function tiersFor(scope: PageRoot | PageElement, { name, kind }: ElementRef, purpose: Purpose): Tier[] {
  const all: PageElement[] = [];
  walkFlat(scope, (element) => all.push(element));
  const ofKinds = (kinds: readonly ElementKind[]) =>
    all.filter((each) => kinds.some((one) => IS_KIND[one](each)) && isPresent(each));
  const candidates = ofKinds(kind ? [kind] : KINDS_FOR[purpose]);
  if (name === undefined)
    return [
      () => candidates.filter((each) => kind === 'heading' && purpose === 'read' && each.name === 'h1'),
      () => candidates,
    ];

  const { exact, same, counted, part } = nameTests(name);
  const by =
    (elements: () => PageElement[], names: (element: PageElement) => string | string[], test: NameTest): Tier =>
    () =>
      elements().filter((element) => [names(element)].flat().some((text) => text && test(text)));
  const wholeName = (elements: () => PageElement[]) =>
    [exact, same, counted].map((test) => by(elements, labelOf, test));
  const pool = () => candidates;
  if (CONTAINERS.includes(kind)) {
    const withText = (test: NameTest) => () =>
      innermost(candidates.filter((each) => elementsWithText(each, part).some((inner) => test(visibleText(inner)))));
    return [...wholeName(pool), withText(same), () => innermost(by(pool, visibleText, part)())];
  }

  const fields = () => candidates.filter(isFormControl);
  const unlabelled = () => fields().filter((field) => !labelOf(field));
  const tiers = [
    ...wholeName(pool),
    by(pool, visibleText, same),
    by(unlabelled, captionOf, same),
    by(fields, markupNames, same),
  ];
  if (purpose === 'read' && !kind) tiers.push(() => by(() => all, termOf, same)().filter(isPresent));
  if (purpose === 'click') {
    // People call a link that looks like a button a button, and the reverse.
    if (kind === 'button' || kind === 'link') tiers.push(...wholeName(() => ofKinds(['button', 'link'])));
    if (kind === 'button' && name === 'submit')
      tiers.push(() => candidates.filter((each) => (inputType(each) ?? each.attribs.type) === 'submit'));
  }
  if (!kind) tiers.push(() => selectorTier(scope, name));
  if ((purpose === 'click' && (!kind || kind === 'link')) || (purpose === 'see' && !kind)) {
    const isInControl = (each: PageElement) => candidates.some((control) => isInside(each, control));
    const texts = () => innermost(elementsWithText(scope, part).filter((each) => same(visibleText(each))));
    tiers.push(
      () => texts().filter(isInControl),
      () => (kind ? [] : texts()),
    );
  }
  // Part of a name is enough to look at an element or to fill it in, but never to click it.
  if (purpose !== 'click') tiers.push(by(pool, labelOf, part), by(unlabelled, captionOf, part));
  return tiers;
}

/** The visible elements that fit `ref` best, in the order of the page. Its texts are already expanded. */
export function locate(root: PageRoot | PageElement, ref: ElementRef, purpose: Purpose): PageElement[] {
  const { css, nth, within } = ref;
  const inScope = (scope: PageRoot | PageElement): PageElement[] => {
    if (css !== undefined) return queryAll(scope, css).filter(isPresent);
    for (const tier of tiersFor(scope, ref, purpose)) {
      const found = tier();
      if (found.length > 0) return found;
    }
    return [];
  };
  const found = within ? [...new Set(locate(root, within, 'see').flatMap(inScope))] : inScope(root);
  return nth === undefined ? found : found.slice(nth, nth + 1 || undefined);
}

/** Such as `the 'Save' button`. */
export function describeElement({ css, name, kind, within, nth }: ElementRef): string {
  const place = nth === undefined ? '' : nth < 0 ? ' (the last)' : ` (number ${nth + 1})`;
  const what = css ? `\`${css}\`` : [kind && 'the', name !== undefined && `'${name}'`, kind].filter(Boolean).join(' ');
  return `${what}${place}${within ? ` in ${describeElement(within)}` : ''}`;
}

/** The names that the page does have, to show beside one that it lacks. */
export function namesOnPage(root: PageRoot, { kind }: ElementRef, purpose: Purpose): string[] {
  const elements = (kind ? [kind] : KINDS_FOR[purpose]).flatMap((each) => locate(root, { kind: each }, 'see'));
  const names = elements.map(
    (each) => labelOf(each) || (isFormControl(each) ? captionOf(each) || each.attribs.name : ''),
  );
  return [...new Set(names.flatMap((name) => name || []))];
}
