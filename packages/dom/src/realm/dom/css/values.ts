// Declarations, and the parts of shorthands.

import { type Declaration, readValue } from '@lp/web/read/styles/declarations';
import { splitOutside, stripComments, wordsOutside } from '@lp/web/read/styles/scan';
import namedColors from 'color-name';

const SIDES = ['top', 'right', 'bottom', 'left'];
const BORDER_STYLE = /^(none|hidden|dotted|dashed|solid|double|groove|ridge|inset|outset)$/;
const TIME = /^-?[\d.]+m?s$/;
const TIMING_WORD =
  /^(ease|linear|step|cubic|infinite|normal|reverse|alternate|forwards|backwards|both|running|paused|allow-discrete|[\d.-])/;

export const LENGTH_PROPERTY =
  /^((min-|max-)?(width|height)|top|right|bottom|left|inset|gap|font-size|text-indent|letter-spacing|(margin|padding)(-\w+)?|border(-\w+)*-(width|radius))$/;

const COLOR_KEYWORD =
  /^(inherit|initial|unset|revert|auto|transparent|currentcolor|canvas.*|button.*|field.*|highlight.*|\w+text)$/i;
const colorNames: Record<string, number[]> = namedColors;

/** In the form that Chromium computes. */
export function colorNamed(name: string): string | undefined {
  const key = name.toLowerCase();
  return key === 'transparent'
    ? 'rgba(0, 0, 0, 0)'
    : Object.hasOwn(colorNames, key)
      ? `rgb(${colorNames[key]?.join(', ')})`
      : undefined;
}

export function addAnyDeclaration(text: string, list: Declaration[]): void {
  const colon = text.indexOf(':');
  const name = text.slice(0, Math.max(colon, 0)).trim();
  const bang = text.includes('!') ? /!\s*important\s*$/i.exec(text) : null;
  const value = text.slice(colon + 1, bang?.index).trim();
  if (name && value)
    list.push({ property: name.startsWith('--') ? name : name.toLowerCase(), value, important: bang !== null });
}

export function parseBlock(css: string): Declaration[] {
  const list: Declaration[] = [];
  for (const text of splitOutside(stripComments(css), ';')) addAnyDeclaration(text, list);
  return list;
}

function sideOf(value: string, side: string): string {
  const [top = '', right = top, bottom = top, left = right] = wordsOutside(value);
  return [top, right, bottom, left][SIDES.indexOf(side)] ?? top;
}

function borderPart(value: string, part: string): string {
  const kindOf = (word: string) =>
    BORDER_STYLE.test(word) ? 'style' : /^([\d.]|thin|medium|thick|calc)/.test(word) ? 'width' : 'color';
  return wordsOutside(value).find((word) => kindOf(word) === part) ?? 'initial';
}

function timingPart(layer: string, part: string, defaultName: string): string {
  const words = wordsOutside(layer);
  if (part === 'duration' || part === 'delay')
    return words.filter((word) => TIME.test(word))[part === 'delay' ? 1 : 0] ?? '0s';
  if (part === 'iteration-count') return words.find((word) => /^(infinite|[\d.]+)$/.test(word)) ?? '1';
  return words.find((word) => !TIMING_WORD.test(word)) ?? defaultName;
}

/** What a declaration says of `wanted`: its value, or its part if it is a shorthand. Undefined if it says nothing. */
export function partOf({ property, value }: Declaration, wanted: string): string | undefined {
  if (property === wanted) return value;
  if (property === 'inset') return SIDES.includes(wanted) ? sideOf(value, wanted) : undefined;
  if (property.charCodeAt(0) !== wanted.charCodeAt(0) || property.startsWith('--')) return undefined;
  const [family, first = '', second] = wanted.split('-');
  if (family === 'border' && /^(width|style|color)$/.test(second ?? first)) {
    if (property === 'border' || (second && property === `border-${first}`)) return borderPart(value, second ?? first);
    return property === `border-${second}` ? sideOf(value, first) : undefined;
  }
  if (property !== family) return undefined;
  if (/^(inherit|initial|unset)$/.test(value)) return value;
  if (family === 'margin' || family === 'padding') return SIDES.includes(first) ? sideOf(value, first) : undefined;
  if (family === 'overflow') return /^[xy]$/.test(first) ? wordsOutside(value).at(first === 'x' ? 0 : -1) : undefined;
  if (/^(transition|animation)-(duration|delay|property|name|iteration-count)$/.test(wanted))
    return splitOutside(value, ',')
      .map((layer) => timingPart(layer, wanted.slice(family.length + 1), family === 'animation' ? 'none' : 'all'))
      .join(', ');
  if (wanted === 'background-color')
    return (
      wordsOutside(value).find(
        (word) => /^(#|rgb|hsl|var)/.test(word) || word === value.match(/^(?!none)[a-z]+$/)?.[0],
      ) ?? 'initial'
    );
  if (wanted === 'background-image') return wordsOutside(value).find((word) => /^url|gradient/.test(word)) ?? 'initial';
  if (wanted === 'font-size') return /[\d.]+(px|r?em|%|pt)/.exec(value)?.[0];
  return undefined;
}

function hexToRgb(hex: string): string {
  const [red, green, blue, alpha] =
    (hex.length <= 4 ? hex.replace(/./g, '$&$&') : hex).match(/../g)?.map((pair) => Number.parseInt(pair, 16)) ?? [];
  return alpha === undefined || alpha === 255
    ? `rgb(${red}, ${green}, ${blue})`
    : `rgba(${red}, ${green}, ${blue}, ${Number((alpha / 255).toFixed(2))})`;
}

/** A value as Chromium writes it back. Undefined for one that it refuses, as far as that is cheap to tell. */
export function normalized(property: string, value: string): string | undefined {
  if (property.startsWith('--')) return value;
  if (/^(undefined|null|NaN\w*|\[object .*)$/.test(value) && !/font|animation|grid/.test(property)) return undefined;
  if (/^(display|visibility|position|float)$/.test(property) && !value.includes('var('))
    return readValue(property, value);
  if (property.endsWith('color') && /^[a-z]+$/i.test(value) && !colorNamed(value) && !COLOR_KEYWORD.test(value))
    return undefined;
  const isLength = LENGTH_PROPERTY.test(property);
  if (isLength && Number(value)) return undefined;
  return value.replace(
    /url\(\s*(?:"([^"]*)"|'([^']*)'|([^)]*?))\s*\)|"[^"]*"|'([^'"]*)'|#([\da-f]{3,8})\b|\s*,\s*|(?<![\w.#])(\.\d|0(?![\w.%]))/gi,
    (all, double, single, bare, text, hex, number) => {
      if (/^url/i.test(all)) return `url("${double ?? single ?? bare}")`;
      if (text !== undefined) return `"${text}"`;
      if (hex) return hexToRgb(hex);
      if (number) return number !== '0' ? `0${number}` : isLength && !value.includes('(') ? '0px' : number;
      return all.startsWith('"') ? all : ', ';
    },
  );
}
