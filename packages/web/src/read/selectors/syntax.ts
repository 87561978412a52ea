import { parse, type Selector } from 'css-what';
import { stripComments } from '../../css/scan.js';

const STRING_OR_ESCAPE = /\\[\da-f]{1,6}\s?|\\.|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/gis;
const IDENTIFIER = String.raw`(?:--|-?[a-z_\u0080-\uffff])[\w\u0080-\uffff-]*`;
const ATTRIBUTE = new RegExp(
  String.raw`\[\s*(?:\*?\|)?${IDENTIFIER}\s*(?:[~|^$*]?=\s*(?:""\s*i?|${IDENTIFIER}(?:\s+i)?)\s*)?\]`,
  'gi',
);

/** css-what reads much that CSS forbids, such as `#1` and `[href=/a]`. */
function checkStrictly(selector: string): void {
  const bare = stripComments(selector)
    .replace(STRING_OR_ESCAPE, (text) => (text[0] === '\\' ? 'x' : '""'))
    .replace(ATTRIBUTE, '*')
    .replace(/:(nth-[\w-]+|lang)\([^()]*?(\sof\s|(?=\)))/gi, ':$1(');
  if (bare.includes('[')) throw new Error('an attribute test is malformed, or its value needs quotes');
  if (/[#.](?:-?\d|-?(?![\w\u0080-\uffff-]))/.test(bare)) throw new Error('an id or class must start with a letter');
  const stray = /[^\w\u0080-\uffff\s#.:,>+~*|()"-]|(?<=^|[\s>+~,(])\d/.exec(bare);
  if (stray) throw new Error(`"${stray[0]}" is out of place`);
}

/** Parses a selector list. Throws a plain error that says what is wrong. */
export function parseSelectors(selector: string): Selector[][] {
  const list = parse(stripComments(selector));
  if (list.length === 0) throw new Error('it is empty');
  checkStrictly(selector);
  return list;
}

/** Reads `An+B` as a test of positions, which count from 1. */
export function parseNth(formula: string): (position: number) => boolean {
  const text = formula.trim().toLowerCase();
  const parts = /^(?:([+-]?)(\d*)n(?:\s*([+-])\s*(\d+))?|([+-]?\d+))$/.exec(
    text === 'odd' ? '2n+1' : text === 'even' ? '2n' : text,
  );
  if (!parts) throw new Error(`"${formula}" is not a position such as 2, odd or 3n+1`);
  const [, sign, factor, offsetSign = '', offset = '0', only] = parts;
  const step = only === undefined ? Number(`${sign}${factor || 1}`) : 0;
  const first = Number(only ?? `${offsetSign}${offset}`);
  if (step === 0) return (position) => position === first;
  return (position) => (position - first) % step === 0 && (position - first) / step >= 0;
}

/** `CSS.escape`. */
export function escapeIdentifier(name: string): string {
  if (name === '-') return '\\-';
  return name.replace(/(?<=^-?)\d|[^\w\u0080-\uffff-]/g, (character) =>
    /[\d\p{Cc}]/u.test(character) ? `\\${character.charCodeAt(0).toString(16)} ` : `\\${character}`,
  );
}

const PSEUDO_ELEMENT =
  /^(?:before|after|first-(?:line|letter)|marker|placeholder|selection|backdrop|cue|part|slotted|file-selector-button|details-content|highlight|(?:target|search)-text|(?:spelling|grammar)-error|picker(?:-icon)?|checkmark|column|scroll-(?:button|marker(?:-group)?)|view-transition.*|-webkit-.+)$/;

export function checkPseudoElement(name: string): void {
  if (!PSEUDO_ELEMENT.test(name)) throw new Error(`::${name} is not a CSS pseudo-element`);
}
