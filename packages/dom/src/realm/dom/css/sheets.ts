// Stylesheets as scripts see them. A rule stays text until a script looks inside it: CSS-in-JS inserts thousands.
import { findOutside, RULE_BREAK, stripComments } from '@lp/web/css/scan';
import { ask, plainJson } from '../../bridge.js';
import { stylesheetText } from '../../loading/links.js';
import { settings } from '../../settings.js';
import { urlAttribute } from '../elements/reflect.js';
import { constants, domError, hasToken, interfaces, isIndex, memo } from '../idl.js';
import { liveList, makeList } from '../nodes/collections.js';
import type { Element } from '../nodes/element.js';
import type { Node } from '../nodes/node.js';
import { attr, hasAttr, textOf } from '../nodes/walk.js';
import { nodesAt } from '../nodes/wrappers.js';
import { CONNECTED, LOCAL_NAME, NUMBER, STATE } from '../slots.js';
import { styleOver } from './declaration.js';
import { unpublished } from './published.js';

function splitRules(text: string): string[] {
  const [css, rules] = [stripComments(text), [] as string[]];
  for (let at = 0; at < css.length; ) {
    const open = findOutside(css, '{;', at);
    const end = css[open] === '{' ? findOutside(css, '}', open + 1) : open;
    const rule = css.slice(at, end + 1).trim();
    if (css[open] === '{' || rule.startsWith('@')) rules.push(rule);
    at = end + 1;
  }
  return rules;
}

/** The rules of a sheet or of a grouping rule. */
class Rules {
  #rules: CSSRule[] | undefined;
  isEdited = false;
  /** The documents and shadow roots that have adopted the sheet. */
  readonly adopters = new Set<WeakRef<Node>>();

  constructor(
    readonly sheet: () => CSSStyleSheet,
    private source: () => string,
  ) {}

  list(): CSSRule[] {
    this.#rules ??= splitRules(this.source()).map((text) => makeRule(text, this));
    return this.#rules;
  }

  text(): string {
    return this.isEdited
      ? this.list()
          .map((rule) => rule[STATE].text())
          .join(this === this.sheet()[STATE] ? RULE_BREAK : '\n')
      : this.source();
  }

  edited(): void {
    const { [STATE]: top } = this.sheet();
    this.isEdited = top.isEdited = true;
    unpublished.add(top.publish);
  }

  replace(text: string): void {
    [this.source, this.#rules, this.isEdited] = [() => text, undefined, false];
    unpublished.add(this.publish);
  }

  readonly publish = (): void => {
    const sheet = this.sheet();
    const { ownerNode: owner, disabled } = sheet;
    if (owner && sheetOf(owner) === sheet)
      ask('setSheetText', owner[NUMBER], disabled ? '' : this.isEdited ? this.text() : undefined);
    for (const adopter of this.adopters) if (!publishAdopted(adopter.deref())) this.adopters.delete(adopter);
  };

  insert(text: string, index = 0): number {
    const rules = splitRules(`${text}`);
    if (rules.length !== 1) throw domError('SyntaxError', `Failed to parse the rule '${text}'.`);
    if (index >>> 0 > this.list().length)
      throw domError('IndexSizeError', `The index provided (${index}) is larger than the maximum index.`);
    this.list().splice(index, 0, makeRule(rules[0] as string, this));
    this.edited();
    return index;
  }

  delete(index: number): void {
    if (this.list().splice(index >>> 0, 1).length === 0)
      throw domError('IndexSizeError', `The index provided (${index}) is larger than the maximum index.`);
    this.edited();
  }
}

const RULE_TYPES: Record<string, number> = {
  import: 3,
  media: 4,
  'font-face': 5,
  page: 6,
  keyframes: 7,
  namespace: 10,
  supports: 12,
};
const atName = (head: string) => /^@(?:-webkit-)?([\w-]+)/.exec(head)?.[1];

export class CSSRule {
  declare [STATE]: { head: string; body?: string; parent: Rules; inner?: Rules; text(): string };

  get type() {
    return RULE_TYPES[atName(this[STATE].head) ?? ''] ?? Number(!atName(this[STATE].head));
  }
  get cssText() {
    return this[STATE].text();
  }
  get parentStyleSheet() {
    return this[STATE].parent.sheet();
  }
  get parentRule() {
    return null;
  }
}
constants(CSSRule, {
  STYLE_RULE: 1,
  IMPORT_RULE: 3,
  MEDIA_RULE: 4,
  FONT_FACE_RULE: 5,
  PAGE_RULE: 6,
  KEYFRAMES_RULE: 7,
  KEYFRAME_RULE: 8,
  SUPPORTS_RULE: 12,
});

export class CSSStyleRule extends CSSRule {
  override get cssText() {
    return `${this.selectorText} { ${this.style.cssText} }`.replace('{  }', '{ }');
  }
  get selectorText() {
    return this[STATE].head.replace(/\s*([>+~])\s*(?!=)/g, ' $1 ').replace(/\s*,\s*/g, ', ');
  }
  set selectorText(head) {
    this[STATE].head = head;
    this[STATE].parent.edited();
  }
  get style() {
    const state = this[STATE];
    const write = (body: string) => Object.assign(state, { body }).parent.edited();
    return memo(this, 'style', () => styleOver({ block: () => state.body ?? '', write, rule: this }));
  }
}

function innerRules({ [STATE]: state }: CSSRule): Rules {
  state.inner ??= new Rules(state.parent.sheet, () => state.body ?? '');
  return state.inner;
}

export class CSSGroupingRule extends CSSRule {
  get cssRules() {
    return liveList(CSSRuleList, () => innerRules(this).list());
  }
  get conditionText() {
    return this[STATE].head.replace(/^\S+\s*/, '');
  }
  insertRule(text: string, index?: number) {
    return innerRules(this).insert(text, index);
  }
  deleteRule(index: number) {
    innerRules(this).delete(index);
  }
}

export class CSSMediaRule extends CSSGroupingRule {
  get media() {
    return { mediaText: this.conditionText };
  }
}
export class CSSSupportsRule extends CSSGroupingRule {}
export class CSSKeyframesRule extends CSSGroupingRule {
  get name() {
    return this.conditionText;
  }
  appendRule(text: string) {
    this.insertRule(text, innerRules(this).list().length);
  }
}
export class CSSFontFaceRule extends CSSStyleRule {}

const RULE_CLASSES: Record<string, typeof CSSRule> = {
  media: CSSMediaRule,
  supports: CSSSupportsRule,
  keyframes: CSSKeyframesRule,
  'font-face': CSSFontFaceRule,
};

function makeRule(text: string, parent: Rules): CSSRule {
  const open = findOutside(text, '{');
  const [head, body] = [
    text.slice(0, open).trim(),
    open < text.length ? text.slice(open + 1).replace(/}$/, '') : undefined,
  ];
  const name = atName(head);
  const rule = new (name ? (RULE_CLASSES[name] ?? (body === undefined ? CSSRule : CSSGroupingRule)) : CSSStyleRule)();
  rule[STATE] = {
    head,
    body,
    parent,
    text() {
      return this.body === undefined ? this.head : `${this.head} { ${this.inner?.text() ?? this.body} }`;
    },
  };
  return rule;
}

export class CSSRuleList {}
export class StyleSheetList {}
makeList(CSSRuleList);
makeList(StyleSheetList);

export class StyleSheet {
  ownerNode: Element | null = null;
  href: string | null = null;

  get type() {
    return 'text/css';
  }
  get title() {
    return this.ownerNode && attr(this.ownerNode, 'title');
  }
  get media() {
    return { mediaText: (this.ownerNode && attr(this.ownerNode, 'media')) ?? '' };
  }
}

export class CSSStyleSheet extends StyleSheet {
  [STATE]: Rules = new Rules(
    () => this,
    () => '',
  );

  #isDisabled = false;

  get disabled() {
    return this.#isDisabled;
  }
  set disabled(value) {
    this.#isDisabled = !!value;
    unpublished.add(this[STATE].publish);
  }
  get cssRules() {
    if (this.href && !this.href.startsWith(`${settings.origin}/`) && !hasAttr(this.ownerNode as Element, 'crossorigin'))
      throw domError(
        'SecurityError',
        "Failed to read the 'cssRules' property from 'CSSStyleSheet': Cannot access rules",
      );
    return memo(this, 'rules', () => liveList(CSSRuleList, () => this[STATE].list()));
  }
  get rules() {
    return this.cssRules;
  }
  insertRule(text: string, index?: number) {
    return this[STATE].insert(text, index);
  }
  deleteRule(index: number) {
    this[STATE].delete(index);
  }
  removeRule(index = 0) {
    this[STATE].delete(index);
  }
  addRule(selector: string, body: string, index = this[STATE].list().length) {
    this[STATE].insert(`${selector} { ${body} }`, index);
    return -1;
  }
  replaceSync(text: string) {
    this[STATE].replace(`${text}`);
  }
  async replace(text: string) {
    this[STATE].replace(`${text}`);
    return this;
  }
}
interfaces({
  CSSRule,
  CSSStyleRule,
  CSSGroupingRule,
  CSSMediaRule,
  CSSSupportsRule,
  CSSKeyframesRule,
  CSSFontFaceRule,
  CSSRuleList,
  StyleSheetList,
  StyleSheet,
  CSSStyleSheet,
});

const hasSheet = (element: Element) =>
  element[LOCAL_NAME] === 'style' ||
  (element[LOCAL_NAME] === 'link' &&
    hasToken(attr(element, 'rel')?.toLowerCase() ?? null, 'stylesheet') &&
    !!attr(element, 'href') &&
    !hasAttr(element, 'disabled'));

/** The sheet of a `style` or `link`. It is a new one after the element's text or address has changed. */
export function sheetOf(owner: Element): CSSStyleSheet | null {
  if (!owner[CONNECTED] || !hasSheet(owner)) return null;
  const isLink = owner[LOCAL_NAME] === 'link';
  const source = isLink ? (attr(owner, 'href') as string) : textOf(owner);
  const held = memo<{ source?: string; sheet?: CSSStyleSheet }>(owner, 'sheet', () => ({}));
  if (held.sheet && held.source === source) return held.sheet;
  const sheet = Object.assign(new CSSStyleSheet(), {
    ownerNode: owner,
    href: isLink ? urlAttribute(owner, 'href') : null,
  });
  let text = isLink ? undefined : source;
  sheet[STATE] = new Rules(
    () => sheet,
    () => (text ??= stylesheetText(owner as never) ?? ''),
  );
  return Object.assign(held, { source, sheet }).sheet;
}

export const sheetsIn = (root: Node): CSSStyleSheet[] =>
  nodesAt<Element>(ask('sheetOwners', root[NUMBER])).flatMap((owner) => sheetOf(owner) ?? []);

/** False if the root is gone. */
function publishAdopted(root: Node | undefined): boolean {
  if (!root) return false;
  const texts = adoptedBy(root).map((sheet) => (sheet.disabled ? '' : sheet[STATE].text()));
  ask('setAdoptedSheets', root[NUMBER], plainJson([...texts]));
  return true;
}

/** A root's `adoptedStyleSheets`, which a page may change in place. */
export const adoptedBy = (root: Node): CSSStyleSheet[] =>
  memo(root, 'adopted', () => {
    const [reference, publish] = [new WeakRef(root), () => void publishAdopted(root)];
    return new Proxy<CSSStyleSheet[]>([], {
      set(list, key, sheet: CSSStyleSheet) {
        if (isIndex(key) && !sheet?.[STATE]?.adopters)
          throw new TypeError("Failed to convert value to 'CSSStyleSheet'.");
        if (isIndex(key)) sheet[STATE].adopters.add(reference);
        unpublished.add(publish);
        return Reflect.set(list, key, sheet);
      },
    });
  });
