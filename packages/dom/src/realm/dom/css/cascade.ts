// Which declaration wins for a property of an element.

import { parseSelectors } from '@lp/web/read/selectors/syntax';
import { matchesMedia } from '@lp/web/read/styles/conditions';
import type { Declaration } from '@lp/web/read/styles/declarations';
import { type RuleSelector, specificityOf } from '@lp/web/read/styles/rule-selector';
import { type Entry, RuleSet } from '@lp/web/read/styles/rule-set';
import { parseSheetWith, type Sheet } from '@lp/web/read/styles/sheet';
import type { Source } from '@lp/web/read/styles/sources';
import { call } from '../../bridge.js';
import { settings } from '../../settings.js';
import { resolveUrl } from '../../urls.js';
import { memo, peek, tokensOf } from '../idl.js';
import type { Element } from '../nodes/element.js';
import type { Node } from '../nodes/node.js';
import { assignedSlotOf, attr, rootOf } from '../nodes/walk.js';
import { ATTRS, LOCAL_NAME, SHADOW, STATE } from '../slots.js';
import { styleVersion } from './published.js';
import { compileComplex, type Matcher, NEVER } from './selectors.js';
import { type CSSStyleSheet, sheetsIn } from './sheets.js';
import { addAnyDeclaration, parseBlock, partOf } from './values.js';

interface Compiled {
  matches: Matcher;
  specificity: number;
  pseudo?: string;
}

const DEEPEST_IMPORT = 4;
const parsed = new Map<string, Sheet>();
const compiled = new WeakMap<RuleSelector, Compiled>();

function compile({ text }: RuleSelector): Compiled {
  try {
    const tokens = parseSelectors(text)[0] ?? [];
    const [last, specificity] = [tokens.at(-1), specificityOf(tokens)];
    if (last?.type !== 'pseudo-element') return { matches: compileComplex(tokens), specificity };
    if (last.name === 'slotted')
      return { matches: compileComplex(parseSelectors(last.data ?? '')[0] ?? []), specificity, pseudo: 'slotted' };
    return {
      matches: tokens.length > 1 ? compileComplex(tokens.slice(0, -1)) : () => true,
      specificity,
      pseudo: last.name,
    };
  } catch {
    return { matches: NEVER, specificity: 0 };
  }
}

/** Each sheet's text, with the address that its imports are relative to. */
function activeTexts(root: Node): [text: string, url: string][] {
  const sheets = [...sheetsIn(root), ...(peek<CSSStyleSheet[]>(root, 'adopted') ?? [])];
  return sheets
    .filter((sheet) => !sheet.disabled && matchesMedia(sheet.media.mediaText, settings.viewport))
    .map((sheet) => [sheet[STATE].text(), sheet.href ?? root.baseURI]);
}

function sourceOf(text: string, url: string, depth: number): Source {
  const sheet = parsed.get(text) ?? parseSheetWith(text, addAnyDeclaration);
  parsed.set(text, sheet);
  const imported = sheet.imports.map((rule) => {
    const address = depth < DEEPEST_IMPORT && resolveUrl(rule.url, url);
    return address ? sourceOf(call('stylesheetText', address, '') ?? '', address, depth + 1) : undefined;
  });
  return { sheet, imported };
}

function ruleSetOf(root: Node): RuleSet {
  return memo(root, 'rules', () => {
    let known: { texts: string[]; rules: RuleSet } | undefined;
    let version = -1;
    return () => {
      if (known && version === styleVersion.now()) return known.rules;
      version = styleVersion.now();
      const sheets = activeTexts(root);
      const texts = sheets.map(([text]) => text);
      if (known?.texts.length === texts.length && known.texts.every((text, index) => text === texts[index]))
        return known.rules;
      for (const old of known?.texts ?? []) if (!texts.includes(old)) parsed.delete(old);

      known = {
        texts,
        rules: new RuleSet(
          sheets.map(([text, url]) => sourceOf(text, url, 0)),
          settings.viewport,
          new Map(),
        ),
      };
      return known.rules;
    };
  })();
}

/** The declarations of those entries that match, the weakest first. */
function matching(entries: Entry[], element: Element, scope: Node, pseudo: string | undefined): Declaration[] {
  const found = entries.flatMap((entry) => {
    if (!compiled.has(entry.selector)) compiled.set(entry.selector, compile(entry.selector));
    const test = compiled.get(entry.selector) as Compiled;
    return test.pseudo === pseudo && test.matches(element, scope) ? { entry, specificity: test.specificity } : [];
  });
  found.sort(
    (a, b) => a.entry.layer.rank - b.entry.layer.rank || a.specificity - b.specificity || a.entry.order - b.entry.order,
  );
  return found.flatMap(({ entry }) => entry.declarations);
}

/** `variable` picks the rules that set that custom property. Without it, they are those that set any other. */
function declarationsFor(element: Element, pseudo: string | undefined, variable: string | undefined): Declaration[] {
  const [root, shadow, slot] = [rootOf(element), element[SHADOW], assignedSlotOf(element)];
  const keys = [
    '',
    element[LOCAL_NAME],
    attr(element, 'id') ?? '',
    ...tokensOf(attr(element, 'class')),
    ...element[ATTRS].map(({ name }) => name),
  ];
  const candidates = (rules: RuleSet, crossing: boolean) => {
    if (variable) return rules.byVariable.get(variable)?.filter(({ selector }) => !crossing || selector.crosses) ?? [];
    return crossing
      ? rules.crossing
      : [...new Set(keys.map((key) => key.toLowerCase()))].flatMap((key) => rules.byKey.get(key) ?? []);
  };
  const from = (scope: Node, crossing: boolean, wanted = pseudo) =>
    matching(candidates(ruleSetOf(scope), crossing), element, scope, wanted);
  return [
    ...(shadow ? from(shadow, true) : []),
    ...(slot && !pseudo ? from(rootOf(slot), true, 'slotted') : []),
    ...from(root, false),
    ...(pseudo ? [] : parseBlock(attr(element, 'style') ?? '')),
  ];
}

/** Results that hold until the element's document next changes. */
export function untilChange<Value>(element: Element, key: string, compute: () => Value): Value {
  const cache = memo(element, 'styles', () => ({ version: -1, values: new Map<string, unknown>() }));
  const version = styleVersion.now();
  if (cache.version !== version) Object.assign(cache, { version, values: new Map() });
  if (!cache.values.has(key)) cache.values.set(key, compute());
  return cache.values.get(key) as Value;
}

/** The page's own value for a property, as it was written. */
export function cascadedValue(element: Element, property: string, pseudo?: string): string | undefined {
  const variable = property.startsWith('--') ? property : undefined;
  const declarations = untilChange(element, `@${pseudo} ${variable}`, () => declarationsFor(element, pseudo, variable));
  let winner: { value: string; important: boolean } | undefined;
  for (const declaration of declarations) {
    const value = winner?.important && !declaration.important ? undefined : partOf(declaration, property);
    if (value !== undefined) winner = { value, important: declaration.important };
  }
  return winner?.value;
}
