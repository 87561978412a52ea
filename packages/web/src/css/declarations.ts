// Declarations and their blocks. Nothing is parsed or checked before an element asks for it.
import { addTo } from '../read/collections.js';
import { cachedByText } from './bounded-cache.js';
import { accepts, isCustom, isShorthand, LONGHANDS, longhandsOf, physical, propertyNamed } from './properties.js';
import { splitOutside, stripComments } from './scan.js';
import { splitShorthand } from './split-shorthand.js';

export interface Declaration {
  /** Its own name, never an alias. */
  readonly property: string;
  readonly value: string;
  readonly important: boolean;
}

/** A declaration as one of its longhands sees it. */
export interface Setter extends Declaration {
  /** The place of that longhand among the declaration's. */
  readonly part: number;
  readonly substitutes: boolean;
  /** Its value for that longhand once it is known, and null if the declaration is invalid. */
  known?: string | null;
}

const CACHED_CHARACTERS = 2_000_000;
const IMPORTANT = /!\s*important\s*$/i;
const QUIRKY_LENGTH =
  /^(?:(?:margin|padding)(?:-\w+)?|(?:min-|max-)?(?:width|height)|top|right|bottom|left|font-size|text-indent|(?:letter|word|border)-spacing|border(?:-\w+)?-width|vertical-align)$/;

export const isGlobalKeyword = (value: string): boolean =>
  /^(?:inherit|initial|unset|revert|revert-layer)$/i.test(value);

/** Whether the value has to wait for an element. */
export const substitutes = (value: string): boolean => /(?:var|env)\(/i.test(value);

const splitDeclaration = cachedByText(CACHED_CHARACTERS, (text): readonly string[] | undefined => {
  const colon = text.indexOf(':');
  const [property, value] = [text.slice(0, colon), text.slice(colon + 1)];
  if (isGlobalKeyword(value)) return longhandsOf(property).map(() => value.toLowerCase());
  if (isShorthand(property)) return splitShorthand(property, value);
  return isCustom(property) || accepts(property, value) ? [value] : undefined;
});

/** The value of each longhand of a property, from a value with no `var()`. Undefined if Chromium ignores it. */
export const longhandValues = (property: string, value: string): readonly string[] | undefined =>
  splitDeclaration(`${property}:${value}`);

export const isValid = (property: string, value: string): boolean =>
  substitutes(value) || longhandValues(property, value) !== undefined;

/** In quirks mode, some lengths need no unit and some colours no `#`. */
export function withoutQuirks(property: string, value: string): string {
  if (property.endsWith('color')) return value.replace(/^(?:[\da-f]{3}){1,2}$/i, '#$&');
  return QUIRKY_LENGTH.test(property) && !value.includes('(') ? value.replace(/(?<=\d)(?=\s|$)/g, 'px') : value;
}

/** Reads `name: value`. Undefined if Chromium has no such property. */
export function parseDeclaration(text: string): Declaration | undefined {
  const colon = text.indexOf(':');
  const property = colon < 0 ? undefined : propertyNamed(text.slice(0, colon).trim());
  const bang = text.includes('!') ? IMPORTANT.exec(text) : null;
  return property
    ? { property, value: text.slice(colon + 1, bang?.index).trim(), important: bang !== null }
    : undefined;
}

export const parseDeclarations = (css: string): Declaration[] =>
  splitOutside(stripComments(css), ';').flatMap((text) => parseDeclaration(text) ?? []);

interface Index {
  /** By physical longhand or custom property, the last one first. */
  setters: Map<string, Setter[]>;
  isLogical: boolean;
}

/** The declarations of a rule or of a `style` attribute. */
export class Block {
  readonly text: string;
  readonly hasImportant: boolean;
  private ltr: Index | undefined;
  private knownIds: number[] | undefined;
  private rtl: Index | undefined;

  constructor(text: string) {
    this.text = text;
    this.hasImportant = text.includes('!');
  }

  private index(isRtl: boolean): Index {
    const index: Index = { setters: new Map(), isLogical: false };
    for (const { property, value, important } of parseDeclarations(this.text).reverse())
      longhandsOf(property).forEach((longhand, part) => {
        const name = isCustom(longhand) ? longhand : physical(longhand, isRtl);
        index.isLogical ||= name !== longhand;
        addTo(index.setters, name, {
          property,
          value,
          important,
          part,
          substitutes: substitutes(value),
          known: undefined,
        });
      });
    return index;
  }

  /** The physical longhands and custom properties that it sets, in either direction. */
  names(): string[] {
    this.ltr ??= this.index(false);
    if (this.ltr.isLogical) this.rtl ??= this.index(true);
    return [...this.ltr.setters.keys(), ...(this.rtl?.setters.keys() ?? [])];
  }

  /** The ids of the longhands that it sets. */
  get ids(): readonly number[] {
    this.knownIds ??= this.names().flatMap((name) => LONGHANDS.get(name)?.id ?? []);
    return this.knownIds;
  }

  /** What sets a longhand, the strongest first. The direction is asked for only where it matters. */
  settersOf(name: string, style: { readonly direction: string }): readonly Setter[] | undefined {
    this.ltr ??= this.index(false);
    if (!this.ltr.isLogical || isCustom(name) || !/left|right/.test(name) || style.direction === 'ltr')
      return this.ltr.setters.get(name);
    this.rtl ??= this.index(true);
    return this.rtl.setters.get(name);
  }
}
