// Properties that mirror attributes.
import { resolveUrl } from '../../urls.js';
import { memo } from '../idl.js';
import { setAttr } from '../nodes/attributes.js';
import { type Element, tokenLists } from '../nodes/element.js';
import { attr, hasAttr } from '../nodes/walk.js';
import { OWNER } from '../slots.js';

/** Each string lists property names. */
export interface Reflections {
  text?: string;
  /** Null when the attribute is absent. */
  nullable?: string;
  flag?: string;
  url?: string;
  tokens?: string;
  /** With its default. */
  number?: Record<string, number>;
  /** The keywords, divided by `|`. The first is the default. */
  choice?: Record<string, string>;
}

const ATTRIBUTES: Record<string, string> = {
  acceptCharset: 'accept-charset',
  defaultChecked: 'checked',
  defaultMuted: 'muted',
  defaultSelected: 'selected',
  defaultValue: 'value',
  encoding: 'enctype',
  htmlFor: 'for',
  httpEquiv: 'http-equiv',
  relList: 'rel',
};

const attributeOf = (property: string) =>
  ATTRIBUTES[property] ?? (property.startsWith('aria') ? `aria-${property.slice(4)}` : property).toLowerCase();

export function urlAttribute(element: Element, name: string): string {
  const value = attr(element, name);
  if (!value && /action$/.test(name)) return element[OWNER].URL;
  return value === null ? '' : (resolveUrl(value, element[OWNER].baseURI) ?? value);
}

export function integerAttribute(element: Element, name: string, fallback: number): number {
  const value = Number.parseInt(attr(element, name) ?? '', 10);
  return Number.isNaN(value) ? fallback : value;
}

export function reflect(prototype: object, { text, nullable, flag, url, tokens, number, choice }: Reflections): void {
  const define = (
    properties: string | object | undefined,
    read: (element: Element, name: string, property: string) => unknown,
    write: (value: unknown) => string | null = (value) => `${value}`,
  ) => {
    for (const property of typeof properties === 'string' ? properties.split(' ') : Object.keys(properties ?? {})) {
      const name = attributeOf(property);
      Object.defineProperty(prototype, property, {
        configurable: true,
        enumerable: true,
        get(this: Element) {
          return read(this, name, property);
        },
        set(this: Element, value: unknown) {
          setAttr(this, name, write(value));
        },
      });
    }
  };
  define(text, (element, name) => attr(element, name) ?? '');
  define(nullable, attr, (value) => (value === null || value === undefined ? null : `${value}`));
  define(flag, hasAttr, (value) => (value ? '' : null));
  define(url, urlAttribute);
  define(tokens, (element, name) => memo(element, name, () => tokenLists().tokenListOf(element, name)));
  define(
    number,
    (element, name, property) => integerAttribute(element, name, number?.[property] ?? 0),
    (value) => `${Number(value) | 0}`,
  );
  define(choice, (element, name, property) => {
    const keywords = choice?.[property]?.split('|') ?? [];
    const value = attr(element, name)?.toLowerCase() ?? '';
    return keywords.includes(value) ? value : keywords[0];
  });
}
