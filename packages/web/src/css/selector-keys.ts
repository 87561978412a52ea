// The words that a selector needs of an element and of its ancestors, read from its text without compiling it.
import { hashOf } from './ancestor-filter.js';
import { COMBINATORS, findOutside, splitOutside, unescapeCss } from './scan.js';

export interface Keys {
  /** Ids, classes, tags or attribute names, in lower case, of which the element must have one. Empty text stands for any. */
  keys: string[];
  /** The hashes of such words, all of which it must have. */
  ownHashes: number[];
  /** The hashes of those that its ancestors must have. */
  ancestorHashes: number[];
}

const NAME = String.raw`((?:[\w\u0080-\uffff-]|\\[\da-f]{1,6} ?|\\.)+)`;
/** A tag, or a mark and the id, class or attribute name after it. */
const WORD = new RegExp(`(^|(?<!\\\\)[#.[])${NAME}(?![^#.:[\\]])`, 'gi');
/** From the commonest kind of word to the rarest. */
const MARKS = ['[', '', '.', '#'];
const DEEPEST_KEY = 8;

/** What the alternatives in an `:is()` ask for. Nesting writes its outer selector so. */
function keysOfAlternatives(list: string, depth: number): Keys {
  const alternatives = splitOutside(list, ',').map((selector) => keysOf(selector, depth + 1));
  const keys = [...new Set(alternatives.flatMap(({ keys }) => keys))];
  const common = ([first = [], ...others]: number[][]) =>
    first.filter((hash) => others.every((hashes) => hashes.includes(hash)));
  return {
    keys: keys.includes('') ? [''] : keys,
    ownHashes: common(alternatives.map(({ ownHashes }) => ownHashes)),
    ancestorHashes: common(alternatives.map(({ ancestorHashes }) => ancestorHashes)),
  };
}

function keysOfCompound(compound: string, depth: number): Keys {
  // Only what stands outside brackets is required of the element itself.
  let bare = '';
  const found: Keys = { keys: [''], ownHashes: [], ancestorHashes: [] };
  for (let from = 0; from < compound.length; ) {
    const open = findOutside(compound, '([', from);
    const name =
      compound[open] === '[' ? /^\[\s*([\w-]+)\s*(?:[\]=]|[~|^$*]=)/.exec(compound.slice(open))?.[1] : undefined;
    bare += compound.slice(from, open) + (name ? `[${name}]` : open < compound.length ? '[]' : '');
    const close = findOutside(compound, ')]', open + 1);
    if (compound[open] === '(' && depth < DEEPEST_KEY && /:(?:is|where)$/i.test(compound.slice(from, open))) {
      const inner = keysOfAlternatives(compound.slice(open + 1, close), depth);
      if (found.keys[0] === '') found.keys = inner.keys;
      found.ownHashes.push(...inner.ownHashes);
      found.ancestorHashes.push(...inner.ancestorHashes);
    }
    from = close + 1;
  }
  let rarity = -1;
  for (const { 1: mark = '', 2: name = '' } of bare.matchAll(WORD)) {
    const word = (name.includes('\\') ? unescapeCss(name) : name).toLowerCase();
    found.ownHashes.push(hashOf(word));
    // Of two classes the later is the more particular, as in `.ui.dropdown`.
    if (MARKS.indexOf(mark) < rarity) continue;
    rarity = MARKS.indexOf(mark);
    found.keys = [word];
  }
  return rarity < 0 && /:root(?![\w-])/i.test(bare) ? { ...found, keys: ['html', 'svg'] } : found;
}

export function keysOf(selector: string, depth = 0): Keys {
  if (/^[.#]?[a-z][\w-]*$/i.test(selector)) {
    const word = selector.replace(/^[.#]/, '').toLowerCase();
    return { keys: [word], ownHashes: [hashOf(word)], ancestorHashes: [] };
  }
  // Six digits need no space to end an escape, so every space that is left is a combinator.
  const text = selector.replace(/\\(?:([\da-f]{1,6})\s?|.)/gi, (all, hex) => (hex ? `\\${hex.padStart(6, '0')}` : all));
  const ancestorHashes: number[] = [];
  for (let from = 0; ; ) {
    const end = findOutside(text, COMBINATORS, from);
    const compound = keysOfCompound(text.slice(from, end), depth);
    ancestorHashes.push(...compound.ancestorHashes);
    if (end >= text.length) return { ...compound, ancestorHashes };
    const combinator = /^[\s>+~]+/.exec(text.slice(end))?.[0] ?? ' ';
    if (!/[+~]/.test(combinator)) ancestorHashes.push(...compound.ownHashes);
    from = end + combinator.length;
  }
}
