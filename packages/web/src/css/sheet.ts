import { cachedByText } from './bounded-cache.js';
import { type Applied, applied, type Origin } from './cascade.js';
import { Block } from './declarations.js';
import { type RuleSelector, ruleSelectors } from './rule-selector.js';
import { findOutside, splitOutside, stringIn, stripComments, unescapeCss, wordsOutside } from './scan.js';

/** What the at-rules around a rule say. The rules inside one at-rule share one of these. */
export interface Setting {
  /** Media query lists that must all match. */
  media: readonly string[];
  supports: readonly string[];
  containers: readonly string[];
  /** The names from the outermost layer inward. */
  layer: readonly string[];
}

export class Rule {
  readonly setting: Setting;
  readonly block: Block;
  private readonly selectorText: string;
  private standings: Applied[] = [];
  private parsed: RuleSelector[] | undefined;

  constructor(setting: Setting, selectorText: string, declarations: string) {
    this.setting = setting;
    this.selectorText = selectorText;
    this.block = new Block(declarations);
  }

  /** The same object for the same standing, so that adding a rule to a page leaves the styles of the others as they are. */
  from(origin: Origin, layer: number): Applied {
    let standing = this.standings.find((known) => known.origin === origin && known.layer === layer);
    if (!standing) {
      standing = applied(this.block, origin, layer);
      this.standings = [standing, ...this.standings.slice(0, MOST_STANDINGS)];
    }
    return standing;
  }

  get selectors(): readonly RuleSelector[] {
    this.parsed ??= ruleSelectors(this.selectorText);
    return this.parsed;
  }
}

export interface Import {
  url: string;
  setting: Setting;
  /** How many of the sheet's layers are named before it. */
  layersBefore: number;
}

/** A `@keyframes` or a `@property`. */
export interface Definition {
  kind: 'keyframes' | 'property';
  name: string;
  body: string;
  setting: Setting;
}

export interface Sheet {
  /** No two sheets of a process have the same one. */
  id: number;
  imports: Import[];
  /** Each mention of a layer, in order. */
  layers: Setting[];
  rules: Rule[];
  definitions: Definition[];
}

const TOP_LEVEL: Setting = { media: [], supports: [], containers: [], layer: [] };
const MOST_STANDINGS = 8;
const DEEPEST_NESTING = 32;
/** Each level of nesting repeats the outer selector once for every `&`. */
const LONGEST_NESTED_SELECTOR = 20_000;
const MOST_CACHED_CHARACTERS = 8_000_000;
const AMPERSAND_OR_LITERAL = /\\.|"[^"]*"|'[^']*'|&/g;

let sheets = 0;
let unnamedLayers = 0;
const layerPath = (name: string) => (name ? name.split('.') : [` ${unnamedLayers++}`]);

function nest(selectors: string, outer: string): string {
  const parent = /^[\w-]*(?:[.#][\w-]+)*$/.test(outer) && outer.startsWith('.') ? outer : `:is(${outer})`;
  let length = 0;
  const resolve = (text: string) => {
    if (text !== '&') return text;
    length += parent.length;
    return length > LONGEST_NESTED_SELECTOR ? '!' : parent;
  };
  return splitOutside(selectors, ',')
    .map((selector) => (selector.includes('&') && !/^[>+~]/.test(selector) ? selector : `& ${selector}`))
    .join(',')
    .replace(AMPERSAND_OR_LITERAL, resolve);
}

function parseImport(prelude: string, layersBefore: number): Import | undefined {
  const [, quoted, single, bare, rest = ''] =
    /^(?:url\(\s*)?(?:"([^"]*)"|'([^']*)'|([^\s)]+))\s*\)?(.*)/is.exec(prelude) ?? [];
  const words = wordsOutside(rest);
  const take = (name: string) =>
    words[0]?.split('(')[0]?.toLowerCase() === name ? words.shift()?.slice(name.length) : undefined;
  const layer = take('layer');
  const supports = take('supports');
  const url = quoted ?? single ?? bare;
  if (!url) return undefined;
  const setting = {
    media: [words.join(' ')],
    supports: supports ? [supports] : [],
    containers: [],
    layer: layer === undefined ? [] : layerPath(layer.slice(1, -1).trim()),
  };
  return { url: unescapeCss(url), setting, layersBefore };
}

class SheetParser {
  readonly sheet: Sheet = { id: sheets++, imports: [], layers: [], rules: [], definitions: [] };
  private sawBlock = false;

  /** Reads a list of rules, and of declarations too if there is a `selector` that they belong to. */
  parseBlock(css: string, setting: Setting, selector: string | undefined, depth: number): void {
    if (depth > DEEPEST_NESTING) return;
    let declarations = '';
    const flush = () => {
      if (selector && declarations.trim()) this.sheet.rules.push(new Rule(setting, selector, declarations));
      declarations = '';
    };
    if (selector && !css.includes('{')) declarations = css;
    for (let at = declarations.length; at < css.length; ) {
      while (css.charCodeAt(at) <= 0x20) at++;
      const isAtRule = css[at] === '@';
      const end = findOutside(css, selector && css.startsWith('--', at) ? ';' : selector || isAtRule ? '{;' : '{', at);
      const head = css.slice(at, end);
      at = end + 1;
      if (css[end] !== '{') {
        if (isAtRule) this.parseStatement(head, setting);
        else if (selector) declarations += `${head};`;
        continue;
      }
      const close = findOutside(css, '}', at);
      const body = css.slice(at, close);
      at = close + 1;
      this.sawBlock = true;
      flush();
      if (isAtRule) this.parseGroup(head, body, setting, selector, depth + 1);
      else this.parseBlock(body, setting, selector ? nest(head, selector) : head.trim() || '!', depth + 1);
    }
    flush();
  }

  private parseStatement(head: string, setting: Setting): void {
    const [, name, prelude = ''] = /^@(import|layer)\s*(.*)/is.exec(head) ?? [];
    if (name?.toLowerCase() === 'layer') for (const each of splitOutside(prelude, ',')) this.enterLayer(each, setting);
    else if (name && !this.sawBlock) {
      const found = parseImport(prelude, this.sheet.layers.length);
      if (found) this.sheet.imports.push(found);
    }
  }

  private enterLayer(name: string, outer: Setting): Setting {
    const inner = { ...outer, layer: [...outer.layer, ...layerPath(name)] };
    this.sheet.layers.push(inner);
    return inner;
  }

  private parseGroup(head: string, body: string, setting: Setting, selector: string | undefined, depth: number): void {
    const [, name = '', prelude = ''] = /^@([\w-]+)\s*(.*)/s.exec(head.trim()) ?? [];
    const under = (kind: 'media' | 'supports' | 'containers') =>
      this.parseBlock(body, { ...setting, [kind]: [...setting[kind], prelude] }, selector, depth);
    switch (name.toLowerCase()) {
      case 'media':
        under('media');
        break;
      case 'container':
        under('containers');
        break;
      case 'supports':
        under('supports');
        break;
      case 'keyframes':
      case '-webkit-keyframes':
        this.sheet.definitions.push({ kind: 'keyframes', name: stringIn(prelude) ?? prelude, body, setting });
        break;
      case 'property':
        this.sheet.definitions.push({ kind: 'property', name: prelude, body, setting });
        break;
      case 'layer':
        this.parseBlock(body, this.enterLayer(prelude, setting), selector, depth);
        break;
      case 'scope': {
        const start = prelude.startsWith('(') && prelude.slice(1, findOutside(prelude, ')', 1));
        if (start)
          this.parseBlock(
            body.replaceAll(':scope', '&'),
            setting,
            `:where(${selector ? nest(start, selector) : start})`,
            depth,
          );
      }
    }
  }
}

/** The same text gives the same object, which must not be changed. */
export const parseSheet = cachedByText(MOST_CACHED_CHARACTERS, (css): Sheet => {
  const parser = new SheetParser();
  const plain = stripComments(css).replace(/^\ufeff|(?<=^|[};])\s*(?:<!--|-->)/g, '');
  parser.parseBlock(plain, TOP_LEVEL, undefined, 0);
  return parser.sheet;
});
