// Finds the elements that a step names. It gives every equally good match, and leaves the choice to its caller.
import {
  closest,
  inputType,
  isVisible,
  type PageElement,
  type PageRoot,
  queryAll,
  textOf,
  tokensOf,
  visibleText,
  walkFlat,
} from '@lp/core/readers';
import { captionOf, isPresent, kindOf, labelOf, markupNames } from '../elements/names.js';
import { CONTAINERS, type ElementKind, type ElementRef } from './clause.js';
import { quote } from './grammar/quotes.js';
import { ORDINALS } from './grammar/words.js';
import { IS_KIND, isFormControl } from './kinds.js';
import { type NameTest, nameTests } from './name-tests.js';
import { elementsWithText, innermost, isInside, itemAround, type Scope, sectionsTitled } from './scopes.js';

/** What the element is wanted for. It decides what a name with no kind can mean, and whether part of a name will do. */
export type Purpose = 'click' | 'type' | 'select' | 'set' | 'check' | 'choose' | 'upload' | 'read' | 'see' | 'count';

const CLICKABLE: readonly ElementKind[] = ['button', 'link', 'tab', 'menuitem', 'option', 'checkbox', 'radio'];
const KINDS_FOR: Record<Purpose, readonly ElementKind[]> = {
  click: CLICKABLE,
  type: ['field'],
  select: ['select'],
  set: ['field', 'select'],
  check: ['checkbox', 'radio'],
  choose: ['checkbox', 'radio', 'option', 'tab'],
  upload: ['button', 'link'],
  read: ['field', 'select'],
  see: [...CLICKABLE, 'field', 'select', 'heading', 'image'],
  count: [],
};
/** Part of a name is enough to look at an element or to fill it in, but never to click it or to count it. */
const NEEDS_WHOLE_NAME: readonly Purpose[] = ['click', 'choose', 'count'];
const SELECTOR_LIKE = /^(?:[#.][A-Za-z_][\w-]*|h[1-6]|\[[\w-]+.*\]|[a-z][a-z\d]*[#.[][\w-]+)/;

/** One way to look. The first that finds something wins. */
type Tier = () => PageElement[];
type Names = (element: PageElement) => string | string[];

const by =
  (elements: Tier, names: Names, test: NameTest): Tier =>
  () =>
    elements().filter((element) => [names(element)].flat().some((text) => text && test(text)));

/** An option of a closed dropdown can be chosen, although it cannot be seen. */
const isOffered = (element: PageElement): boolean => {
  const select = element.name === 'option' && closest(element, ({ name }) => name === 'select');
  return !!select && isVisible(select);
};

const nameOf: Names = (element) => (element.name === 'option' ? textOf(element) : labelOf(element));
export const idsOf: Names = ({ attribs }) => [
  attribs.id ?? '',
  attribs['data-testid'] ?? '',
  ...tokensOf(attribs.class),
];

export function selectorMatches(scope: Scope, name: string): PageElement[] {
  try {
    return SELECTOR_LIKE.test(name) ? queryAll(scope, name).filter(isPresent) : [];
  } catch {
    return [];
  }
}

export function elementsIn(scope: Scope): PageElement[] {
  const all: PageElement[] = [];
  walkFlat(scope, (element) => all.push(element));
  return all;
}

function containerTiers(scope: Scope, name: string, kind: ElementKind, pool: Tier): Tier[] {
  const { exact, same, counted, part } = nameTests(name);
  const texts = (test: NameTest) => innermost(elementsWithText(scope, part).filter((each) => test(visibleText(each))));
  const holding = (test: NameTest) => () => {
    const found = texts(test);
    return innermost(pool().filter((each) => found.some((text) => text === each || isInside(text, each))));
  };
  const around = (test: NameTest) => () => [...new Set(texts(test).flatMap((text) => itemAround(text) ?? []))];
  const named = [exact, same, counted].map((test) => by(pool, labelOf, test));
  if (kind === 'item') return [around(same), around(part)];
  if (kind === 'row') return [holding(same), holding(part), around(same), around(part)];
  if (['alert', 'notice', 'error'].includes(kind)) return [...named, holding(part)];

  const titled = (test: NameTest) => () =>
    sectionsTitled(scope, test).flatMap((section) => {
      if (kind === 'section' || IS_KIND[kind](section)) return section;
      return closest(section, IS_KIND[kind]) ?? pool().filter((each) => isInside(each, section));
    });
  const marked = by(
    kind === 'section' ? () => elementsIn(scope).filter((each) => kindOf(each) === 'other' && isVisible(each)) : pool,
    idsOf,
    same,
  );
  const byText = kind === 'dialog' || kind === 'form' ? [holding(same), holding(part)] : [];
  return [...named, titled(counted), ...byText, marked, by(pool, labelOf, part), titled(part)];
}

function controlTiers(scope: Scope, { name = '', kind }: ElementRef, purpose: Purpose, pool: Tier): Tier[] {
  const { exact, same, counted, part } = nameTests(name);
  const wholeName = (elements: Tier) => [exact, same, counted].map((test) => by(elements, nameOf, test));
  const fields = () => pool().filter((each) => isFormControl(each) || kindOf(each) === 'file');
  const unlabelled = () => fields().filter((field) => !labelOf(field));
  const tiers = [
    ...wholeName(pool),
    by(pool, visibleText, same),
    by(unlabelled, captionOf, same),
    by(fields, markupNames, same),
  ];
  if (purpose === 'click') {
    // People call a link that looks like a button a button, and either of them a tab or a menu item.
    const pressable = () =>
      elementsIn(scope).filter((each) => (IS_KIND.button(each) || IS_KIND.link(each)) && isPresent(each));
    if (kind && ['button', 'link', 'tab', 'menuitem'].includes(kind)) tiers.push(...wholeName(pressable));
    if (kind === 'button' && name === 'submit')
      tiers.push(() => pool().filter((each) => (inputType(each) ?? each.attribs.type) === 'submit'));
  }
  if (!kind) tiers.push(() => selectorMatches(scope, name));
  if (purpose === 'count' && !kind) {
    const singular = nameTests(name.replace(/(?<=[sx]|ch|sh)es$|s$/, '')).same;
    tiers.push(by(() => elementsIn(scope).filter(isVisible), idsOf, singular));
  }
  const isText = purpose === 'click' ? !kind || kind === 'link' : (purpose === 'see' || purpose === 'upload') && !kind;
  if (isText) {
    const isInControl = (each: PageElement) => pool().some((control) => isInside(each, control));
    const texts = () => innermost(elementsWithText(scope, part).filter((each) => same(visibleText(each))));
    tiers.push(
      () => texts().filter(isInControl),
      () => (kind ? [] : texts()),
    );
  }
  if (!NEEDS_WHOLE_NAME.includes(purpose)) tiers.push(by(pool, labelOf, part), by(unlabelled, captionOf, part));
  return tiers;
}

function tiersFor(scope: Scope, ref: ElementRef, purpose: Purpose): Tier[] {
  const { name, kind } = ref;
  const isFileField = purpose === 'upload' && (!kind || kind === 'field' || kind === 'button');
  const kinds = kind ? [kind] : KINDS_FOR[purpose];
  const mayBeClosed = purpose === 'choose' || purpose === 'count';
  const candidates = elementsIn(scope).filter(
    (each) =>
      (isFileField && kindOf(each) === 'file') ||
      (kinds.some((one) => IS_KIND[one](each)) && (isPresent(each) || (mayBeClosed && isOffered(each)))),
  );
  const pool = () => candidates;
  if (name === undefined) {
    const preferred = (each: PageElement) =>
      isFileField ? kindOf(each) === 'file' : kind === 'heading' && purpose === 'read' && each.name === 'h1';
    const isNested = kind === 'spinner' || kind === 'error' || kind === 'notice';
    return [
      () => candidates.filter(preferred),
      () => (isFileField && !kind ? [] : isNested ? innermost(candidates) : candidates),
    ];
  }
  if (!kind || !CONTAINERS.includes(kind)) return controlTiers(scope, ref, purpose, pool);
  // A click on "the Account menu" or "the Owl card" is for what bears that name.
  const named = purpose === 'click' && (kind === 'menu' || kind === 'item') ? tiersFor(scope, { name }, purpose) : [];
  return [...named, ...containerTiers(scope, name, kind, pool)];
}

/** The parts of the page in which to look for `ref`. */
export function scopesOf(root: Scope, { within }: ElementRef): Scope[] {
  return within ? locate(root, within, 'see') : [root];
}

/** The visible elements that fit `ref` best, in the order of the page. Its texts are already expanded. */
export function locate(root: Scope, ref: ElementRef, purpose: Purpose): PageElement[] {
  const { css, nth, or } = ref;
  const inScope = (scope: Scope): PageElement[] => {
    if (css !== undefined) return queryAll(scope, css).filter((each) => isPresent(each) || purpose === 'upload');
    for (const tier of tiersFor(scope, ref, purpose)) {
      const found = tier();
      if (found.length > 0) return found;
    }
    return [];
  };
  const found = [...new Set(scopesOf(root, ref).flatMap(inScope))];
  if (found.length === 0 && or) return locate(root, or, purpose);
  return nth === undefined ? found : found.slice(nth, nth + 1 || undefined);
}

/** Such as `the second 'Save' button`, in words that the grammar reads back. */
export function describeElement({ css, name, kind, within, nth, or }: ElementRef): string {
  if (or && !kind && name) return name;
  const place = nth === undefined ? '' : nth < 0 ? 'last' : (ORDINALS[nth] ?? `${nth + 1}th`);
  const called = css ? `\`${css}\`` : name !== undefined && (quote(name) ?? `'${name}'`);
  const words = [
    (place || (kind && !css)) && 'the',
    place,
    called,
    !css && kind,
    within && `in ${describeElement(within)}`,
  ];
  return words.filter(Boolean).join(' ') || 'the file field';
}

/** The names that the page does have, to show beside one that it lacks. */
export function namesOnPage(root: PageRoot, { kind }: ElementRef, purpose: Purpose): string[] {
  const elements = (kind ? [kind] : KINDS_FOR[purpose]).flatMap((each) => locate(root, { kind: each }, 'see'));
  const names = elements.map(
    (each) => labelOf(each) || (isFormControl(each) ? captionOf(each) || each.attribs.name : ''),
  );
  return [...new Set(names.flatMap((name) => name || []))];
}
