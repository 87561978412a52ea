// What a `CSSStyleDeclaration` does, over the text of a `style` attribute or of a rule.
import { cachedByText } from './bounded-cache.js';
import {
  type Declaration,
  isGlobalKeyword,
  longhandValues,
  parseDeclarations,
  substitutes,
  withoutQuirks,
} from './declarations.js';
import { hasFixedForm, joinShorthand } from './join-shorthand.js';
import { isCustom, isShorthand, longhandsOf, propertyNamed, writingOf } from './properties.js';
import { findOutside, stripComments } from './scan.js';
import { writeValue } from './values/write.js';

const CACHED_CHARACTERS = 1_000_000;

const written = (property: string, value: string) => writeValue(value, writingOf(property));

/** The value of one of a declaration's longhands. It is empty while a variable decides. */
function partOf({ property, value }: Declaration, longhand: string): string {
  if (property === longhand) return value;
  const part = substitutes(value)
    ? undefined
    : longhandValues(property, value)?.[longhandsOf(property).indexOf(longhand)];
  return part === undefined ? '' : written(longhand, part);
}

/** Undefined if Chromium ignores it. */
const normalized = cachedByText(CACHED_CHARACTERS, (text): string | undefined => {
  const colon = text.indexOf(':');
  const [property, value] = [text.slice(0, colon), text.slice(colon + 1)];
  if (isCustom(property) || substitutes(value)) return value;
  if (!longhandValues(property, value)) return undefined;
  if (isGlobalKeyword(value)) return value.toLowerCase();
  if (!hasFixedForm(property)) return written(property, value);
  return joinShorthand(property, (longhand) => partOf({ property, value, important: false }, longhand));
});

function checked({ property, value, important }: Declaration, quirks: boolean): Declaration | undefined {
  const valid = normalized(`${property}:${quirks && !isCustom(property) ? withoutQuirks(property, value) : value}`);
  return valid === undefined ? undefined : { property, value: valid, important };
}

const overlaps = (a: string, b: string) =>
  a === b ||
  ((isShorthand(a) || isShorthand(b)) && longhandsOf(a).some((longhand) => longhandsOf(b).includes(longhand)));

/** What is left of a declaration when another property is set or removed. */
function remainder(declaration: Declaration, property: string): Declaration[] {
  if (!overlaps(declaration.property, property)) return [declaration];
  const left = longhandsOf(declaration.property).filter((longhand) => !longhandsOf(property).includes(longhand));
  if (left.length > 0 && (substitutes(declaration.value) || declaration.property === 'all')) return [declaration];
  return left.map((longhand) => ({ ...declaration, property: longhand, value: partOf(declaration, longhand) }));
}

/** Takes the place of a declaration of the same property, or else goes last. */
function withDeclaration(list: readonly Declaration[], added: Declaration): Declaration[] {
  const { property, value, important } = added;
  const at = list.findLastIndex((other) => overlaps(other.property, property));
  const last = list[at];
  if (!last) return [...list, added];
  if (last.property === property) return list.with(at, added);
  const canMerge = hasFixedForm(last.property) && last.important === important && !isShorthand(property);
  if (canMerge && ![value, last.value].some((text) => substitutes(text) || isGlobalKeyword(text))) {
    const merged = joinShorthand(last.property, (longhand) => (longhand === property ? value : partOf(last, longhand)));
    return list.with(at, { ...last, value: merged });
  }
  // A longer shorthand stays whole, and is overridden by what follows it.
  const isKept = (other: Declaration) => other.important === important && remainder(other, property).length > 0;
  return [...list.flatMap((other) => (isKept(other) ? other : remainder(other, property))), added];
}

function parse(text: string, quirks: boolean): DeclarationList {
  let list: Declaration[] = [];
  for (const given of parseDeclarations(text)) {
    const declaration = checked(given, quirks);
    const isOutranked = !given.important && list.some((other) => other.important && other.property === given.property);
    if (declaration && !isOutranked) list = withDeclaration(list, declaration);
  }
  return new DeclarationList(list, quirks);
}

/** It never changes. Each change gives the text of another. */
export class DeclarationList {
  private readonly list: readonly Declaration[];
  private readonly quirks: boolean;

  constructor(list: readonly Declaration[], quirks: boolean) {
    this.list = list;
    this.quirks = quirks;
  }

  get text(): string {
    return textOf(this.list);
  }

  get longhands(): string[] {
    return [...new Set(this.list.flatMap(({ property }) => longhandsOf(property)))];
  }

  private setterOf(property: string): Declaration | undefined {
    return this.list.findLast((declaration) => overlaps(declaration.property, property));
  }

  value(name: string): string {
    const property = propertyNamed(name);
    const setter = property && this.setterOf(property);
    if (!setter) return '';
    if (setter.property === property || !isShorthand(property)) return partOf(setter, property);
    return joinShorthand(property, (longhand) => this.value(longhand));
  }

  isImportant(name: string): boolean {
    const property = propertyNamed(name);
    return property !== undefined && longhandsOf(property).every((longhand) => this.setterOf(longhand)?.important);
  }

  /** An empty value removes the property. Undefined if nothing changes. */
  textWith(name: string, given: string, important: boolean): string | undefined {
    const [property, value] = [propertyNamed(name), stripComments(given).trim()];
    if (!property || findOutside(value, ';!}') < value.length) return undefined;
    const added = value ? checked({ property, value, important }, this.quirks) : undefined;
    if (value && !added) return undefined;
    const text = textOf(
      added ? withDeclaration(this.list, added) : this.list.flatMap((other) => remainder(other, property)),
    );
    return text === this.text ? undefined : text;
  }
}

const textOf = (list: readonly Declaration[]) =>
  list.map(({ property, value, important }) => `${property}: ${value}${important ? ' !important' : ''};`).join(' ');

const standard = cachedByText(CACHED_CHARACTERS, (text) => parse(text, false));
const quirky = cachedByText(CACHED_CHARACTERS, (text) => parse(text, true));

export const declarationsIn = (text: string, quirks = false): DeclarationList => (quirks ? quirky : standard)(text);
