import { detached } from '../text.js';
import { isSupported } from './conditions.js';
import { addDeclaration, type Declaration } from './declarations.js';
import { type RuleSelector, ruleSelectors } from './rule-selector.js';
import { findOutside, splitOutside, stripComments, unescapeCss, wordsOutside } from './scan.js';

/** What the at-rules around a rule say. */
export interface Setting {
  /** Media query lists that must all match. */
  media: readonly string[];
  /** The names from the outermost layer inward. */
  layer: readonly string[];
}

export interface Rule extends Setting {
  selectors: RuleSelector[];
  declarations: Declaration[];
}

export interface Import extends Setting {
  url: string;
  /** How many of the sheet's layers are named before it. */
  layersBefore: number;
}

export interface Sheet {
  imports: Import[];
  /** Each mention of a layer, in order. */
  layers: Setting[];
  rules: Rule[];
}

const DEEPEST_NESTING = 32;
/** Each level of nesting repeats the outer selector once for every `&`. */
const LONGEST_NESTED_SELECTOR = 20_000;
const MOST_CACHED_CHARACTERS = 8_000_000;
const MOST_CACHED_SHEETS = 1000;
const AMPERSAND_OR_LITERAL = /\\.|"[^"]*"|'[^']*'|&/g;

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
  if (!url || (supports && !isSupported(supports))) return undefined;
  return {
    url: unescapeCss(url),
    media: [words.join(' ')],
    layer: layer === undefined ? [] : layerPath(layer.slice(1, -1).trim()),
    layersBefore,
  };
}

class SheetParser {
  readonly sheet: Sheet = { imports: [], layers: [], rules: [] };
  private sawBlock = false;
  private readonly add: typeof addDeclaration;

  constructor(add: typeof addDeclaration) {
    this.add = add;
  }

  /** Reads a list of rules, and of declarations too if there is a `selector` that they belong to. */
  parseBlock(css: string, setting: Setting, selector: string | undefined, depth: number): void {
    if (depth > DEEPEST_NESTING) return;
    let declarations: Declaration[] = [];
    const flush = () => {
      if (!selector || declarations.length === 0) return;
      this.sheet.rules.push({
        media: setting.media,
        layer: setting.layer,
        selectors: ruleSelectors(selector),
        declarations,
      });
      declarations = [];
    };
    for (let at = 0; at < css.length; ) {
      while (css.charCodeAt(at) <= 0x20) at++;
      const isAtRule = css[at] === '@';
      const end = findOutside(css, selector && css.startsWith('--', at) ? ';' : selector || isAtRule ? '{;' : '{', at);
      const head = css.slice(at, end);
      at = end + 1;
      if (css[end] !== '{') {
        if (isAtRule) this.parseStatement(head, setting);
        else if (selector) this.add(head, declarations);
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

  private enterLayer(name: string, { media, layer }: Setting): Setting {
    const inner = { media, layer: [...layer, ...layerPath(name)] };
    this.sheet.layers.push(inner);
    return inner;
  }

  private parseGroup(head: string, body: string, setting: Setting, selector: string | undefined, depth: number): void {
    const [, name = '', prelude = ''] = /^@([\w-]+)\s*(.*)/s.exec(head.trim()) ?? [];
    const under = (query: string) =>
      this.parseBlock(body, { ...setting, media: [...setting.media, query] }, selector, depth);
    switch (name.toLowerCase()) {
      case 'media':
        under(prelude);
        break;
      case 'container':
        // A container's size needs layout. The viewport's stands in for it.
        under(prelude.replace(/^(?!not\s)[\w-]+\s+/, ''));
        break;
      case 'supports':
        if (isSupported(prelude)) this.parseBlock(body, setting, selector, depth);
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

/** Parses a stylesheet, keeping the declarations that `add` does. */
export function parseSheetWith(css: string, add: typeof addDeclaration): Sheet {
  const parser = new SheetParser(add);
  const plain = stripComments(css).replace(/^\ufeff|(?<=^|[};])\s*(?:<!--|-->)/g, '');
  parser.parseBlock(plain, { media: [], layer: [] }, undefined, 0);
  return parser.sheet;
}

const cache = new Map<string, Sheet>();
let cachedCharacters = 0;

/** The rules of a stylesheet that bear on text. The same text gives the same object. */
export function parseSheet(text: string): Sheet {
  const known = cache.get(text);
  if (known) return known;
  const css = detached(text);
  const sheet = parseSheetWith(css, addDeclaration);
  cache.set(css, sheet);
  cachedCharacters += css.length;
  for (const oldest of cache.keys()) {
    if (cachedCharacters <= MOST_CACHED_CHARACTERS && cache.size <= MOST_CACHED_SHEETS) break;
    cache.delete(oldest);
    cachedCharacters -= oldest.length;
  }
  return sheet;
}
