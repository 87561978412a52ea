// Generated content, counters and quotes.
import { findOutside, functionIn, stringIn } from '../scan.js';
import type { Content, ContentItem, Counters } from '../style.js';
import { ANY_UNITS, readAmount } from './numbers.js';

/** Its strings, words and functions, which need no spaces between them. */
function itemsIn(text: string): string[] {
  const items: string[] = [];
  const next = /"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?|[^\s"'(]+\(?/gs;
  for (let found = next.exec(text); found; found = next.exec(text)) {
    if (/^[^"'].*\($/.test(found[0])) next.lastIndex = findOutside(text, ')', next.lastIndex) + 1;
    items.push(text.slice(found.index, next.lastIndex));
  }
  return items;
}

function readItem(item: string): ContentItem | undefined {
  const text = stringIn(item);
  if (text !== undefined) return { type: 'text', text };
  if (/^(?:no-)?(?:open|close)-quote$/i.test(item)) return { type: 'quote', keyword: item.toLowerCase() };
  const { name = '', args: [first = '', second, third] = [] } = functionIn(item) ?? {};
  if (name === 'attr') return { type: 'attr', name: first.split(/\s/)[0] ?? '' };
  if (name === 'counter') return { type: 'counter', name: first, style: second ?? 'decimal' };
  if (name === 'counters')
    return { type: 'counter', name: first, style: third ?? 'decimal', separator: stringIn(second ?? '') ?? '' };
  if (name === 'url') return { type: 'image', url: stringIn(first) ?? item.slice('url('.length, -1).trim() };
  return /gradient$|image-set$/.test(name) ? { type: 'image', url: '' } : undefined;
}

export function readContent(text: string): Content | 'normal' | 'none' | undefined {
  const keyword = text.toLowerCase();
  if (keyword === 'normal' || keyword === 'none') return keyword;
  const slash = findOutside(text, '/');
  const [items = [], alt = []] = [text.slice(0, slash), text.slice(slash + 1)].map((part) =>
    itemsIn(part).map(readItem),
  );
  if (items.length === 0 || !items.every((item) => item !== undefined)) return undefined;
  if (slash === text.length) return { items };
  return alt.length > 0 && alt.every((item) => item !== undefined) ? { items, alt } : undefined;
}

export function readCounters(text: string, implied: number): Counters {
  const counters: [string, number][] = [];
  for (const item of text.toLowerCase() === 'none' ? [] : itemsIn(text)) {
    const [value, last] = [readAmount(item, '', ANY_UNITS), counters.at(-1)];
    if (value !== undefined && last) last[1] = Math.round(value);
    else counters.push([item, implied]);
  }
  return counters;
}

export const readQuotes = (text: string): string[] | 'auto' =>
  text.toLowerCase() === 'auto' ? 'auto' : itemsIn(text).flatMap((item) => stringIn(item) ?? []);
