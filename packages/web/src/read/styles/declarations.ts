// The properties that decide what text a page shows. All others are dropped while parsing.
import { splitOutside, stripComments } from './scan.js';

export interface Declaration {
  property: string;
  /** As Chromium computes it, unless it holds `var()` or is a custom property's. */
  value: string;
  important: boolean;
}

const GLOBAL_KEYWORD = /^(?:inherit|initial|unset|revert|revert-layer)$/;
const DISPLAY =
  /^(?:none|contents|block|inline|flow-root|list-item|math|ruby|ruby-text|-webkit-(?:inline-)?box|inline-block|(?:inline-)?(?:flex|grid|table)|table-(?:row|cell|caption|column|(?:row|header|footer|column)-group))$/;
const WHITE_SPACE_OF_COLLAPSE = new Map([
  ['collapse', 'normal'],
  ['preserve', 'pre-wrap'],
  ['preserve-breaks', 'pre-line'],
  ['break-spaces', 'break-spaces'],
]);

const matching = (pattern: RegExp) => (value: string) => pattern.exec(value)?.[0];

function readDisplay(value: string): string | undefined {
  const short = value
    .replace(/^-webkit-(?=(?:inline-)?flex)/, '')
    .replace(/^inline flow-root$/, 'inline-block')
    .replace(/ flow$|^block (?!flow$)/, '')
    .replace(/^inline /, 'inline-');
  return DISPLAY.test(short) ? short : undefined;
}

/** Each gives the computed keyword, or undefined for a value that Chromium ignores. */
const READERS = new Map<string, (value: string) => string | undefined>([
  ['display', readDisplay],
  ['visibility', matching(/^(?:visible|hidden|collapse)$/)],
  ['white-space', matching(/^(?:normal|nowrap|pre|pre-wrap|pre-line|break-spaces)$/)],
  ['text-transform', matching(/^(?:none|uppercase|lowercase|capitalize|math-auto)$/)],
  ['cursor', matching(/(?<=^|,\s?)(?!-moz-|hand$)[a-z-]+$/)],
  ['content-visibility', matching(/^(?:visible|hidden|auto)$/)],
  ['float', matching(/^(?:none|left|right|inline-start|inline-end)$/)],
  ['position', matching(/^(?:static|relative|absolute|fixed|sticky)$/)],
  ['content', (value) => value],
]);

export const usesVariables = (value: string): boolean => /var\(/i.test(value);

export function readValue(property: string, written: string): string | undefined {
  const value = written.trim().toLowerCase();
  if (GLOBAL_KEYWORD.test(value)) return value;
  return property === 'content' ? written : READERS.get(property)?.(value.replace(/\s+/g, ' '));
}

/** Adds `name: value` to the list if it matters. */
export function addDeclaration(text: string, list: Declaration[]): void {
  const colon = text.indexOf(':');
  const name = text.slice(0, Math.max(colon, 0)).trim();
  const isCustom = name.startsWith('--');
  const property = isCustom ? name : name.toLowerCase();
  if (!isCustom && !READERS.has(property) && property !== 'all' && property !== 'white-space-collapse') return;
  const bang = /!\s*important\s*$/i.exec(text);
  const written = text.slice(colon + 1, bang?.index).trim();
  const add = (property: string, value: string | undefined) => {
    if (value !== undefined) list.push({ property, value, important: bang !== null });
  };
  if (property === 'white-space-collapse') add('white-space', WHITE_SPACE_OF_COLLAPSE.get(written));
  else if (property !== 'all')
    add(property, isCustom || usesVariables(written) ? written : readValue(property, written));
  else if (GLOBAL_KEYWORD.test(written)) for (const each of READERS.keys()) add(each, written);
}

/** The declarations of a `style` attribute. */
export function parseDeclarations(css: string): Declaration[] {
  const list: Declaration[] = [];
  for (const text of splitOutside(stripComments(css), ';')) addDeclaration(text, list);
  return list;
}
