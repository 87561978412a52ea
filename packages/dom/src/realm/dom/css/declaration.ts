// CSSStyleDeclaration, over a `style` attribute, a rule or an element's computed style.

import type { Declaration } from '@lp/web/read/styles/declarations';
import properties from 'happy-dom/lib/css/declaration/CSSPropertyList.js';
import { asInterface, domError, isIndex } from '../idl.js';
import { setAttr } from '../nodes/attributes.js';
import { makeList } from '../nodes/collections.js';
import type { Element } from '../nodes/element.js';
import { attr } from '../nodes/walk.js';
import { ITEMS, STATE } from '../slots.js';
import { normalized, parseBlock, partOf } from './values.js';

/** Where the declarations are kept. A computed style has `compute` and no `write`. */
export interface Store {
  read(): string;
  write?(text: string): void;
  compute?(property: string): string;
}

const { kebabCase, camelCase } = properties as Record<'kebabCase' | 'camelCase', Record<string, string>>;

export const isProperty = (name: string): boolean => name.startsWith('--') || Object.hasOwn(kebabCase, name);

const prefixed = (name: string) => (/^webkit[A-Z]/i.test(name) ? name.replace(/^w|[A-Z]/g, '-$&').toLowerCase() : '');

/** The property that a member such as `marginTop` stands for. */
function propertyOf(key: string | symbol): string | undefined {
  if (typeof key === 'symbol') return undefined;
  if (Object.hasOwn(kebabCase, key)) return key;
  const name =
    key === 'cssFloat'
      ? 'float'
      : key.replace(
          /^[wW]ebkit(?=Transform|Transition|Animation|UserSelect|Flex|BoxShadow|Filter|Perspective)(.)/,
          (_all, first) => first.toLowerCase(),
        );
  return Object.hasOwn(camelCase, name)
    ? camelCase[name]
    : Object.hasOwn(kebabCase, prefixed(name))
      ? prefixed(name)
      : undefined;
}

function declarationsIn(text: string): Declaration[] {
  const byName = new Map<string, Declaration>();
  for (const declaration of parseBlock(text)) {
    const value = isProperty(declaration.property) ? normalized(declaration.property, declaration.value) : undefined;
    if (value !== undefined) byName.set(declaration.property, { ...declaration, value });
  }
  return [...byName.values()];
}

const serialize = (list: Declaration[]) =>
  list.map(({ property, value, important }) => `${property}: ${value}${important ? ' !important' : ''};`).join(' ');

function listOf({ [STATE]: state }: CSSStyleDeclaration): Declaration[] {
  const text = state.store.read();
  if (text !== state.text) Object.assign(state, { text, list: declarationsIn(text) });
  return state.list;
}

function store({ [STATE]: state }: CSSStyleDeclaration, list: Declaration[]): void {
  if (!state.store.write)
    throw domError('NoModificationAllowedError', 'These styles are computed, and therefore read-only.');
  Object.assign(state, { text: serialize(list), list });
  state.store.write(state.text);
}

const nameOf = (property: string) => (`${property}`.startsWith('--') ? `${property}` : `${property}`.toLowerCase());

/** The shortest form of a shorthand for four sides. */
function fromSides([top, right, bottom, left]: string[]): string {
  if (!top || !right || !bottom || !left) return '';
  return [top, right, bottom, left].slice(0, left !== right ? 4 : bottom !== top ? 3 : right !== top ? 2 : 1).join(' ');
}

function read(style: CSSStyleDeclaration, property: string): string {
  if (property === 'margin' || property === 'padding')
    return fromSides(['top', 'right', 'bottom', 'left'].map((side) => read(style, `${property}-${side}`)));
  const computed = style[STATE].store.compute?.(property);
  return (
    computed ??
    listOf(style)
      .map((declaration) => partOf(declaration, property))
      .findLast(Boolean) ??
    ''
  );
}

function write(style: CSSStyleDeclaration, property: string, given: unknown, important = false): void {
  const text = `${given ?? ''}`.trim();
  const value = text && normalized(property, text);
  if (value === undefined || !isProperty(property) || /!\s*important/i.test(value)) return;
  const list = listOf(style);
  const own = { property, value, important };
  const kept = list.flatMap((one) =>
    one.property === property ? (value ? own : []) : partOf(own, one.property) === undefined ? one : [],
  );
  if (value && !kept.includes(own)) kept.push(own);
  if (serialize(kept) !== serialize(list)) store(style, kept);
}

export class CSSStyleDeclaration {
  declare [STATE]: { store: Store; text: string; list: Declaration[] };

  [ITEMS]() {
    return this[STATE].store.compute ? Object.keys(kebabCase) : listOf(this).map(({ property }) => property);
  }
  get cssText() {
    return serialize(listOf(this));
  }
  set cssText(text) {
    store(this, declarationsIn(`${text ?? ''}`));
  }
  get parentRule() {
    return null;
  }
  getPropertyValue(property: string) {
    return read(this, nameOf(property));
  }
  getPropertyPriority(property: string) {
    return listOf(this).some((one) => one.important && one.property === nameOf(property)) ? 'important' : '';
  }
  setProperty(property: string, value: unknown, priority = '') {
    write(this, nameOf(property), value, priority?.toLowerCase() === 'important');
  }
  removeProperty(property: string) {
    const old = read(this, nameOf(property));
    write(this, nameOf(property), '');
    return old;
  }
}
makeList(CSSStyleDeclaration);
asInterface('CSSStyleDeclaration', CSSStyleDeclaration);

const access: ProxyHandler<CSSStyleDeclaration> = {
  get(style, key) {
    const property = propertyOf(key);
    return property ? read(style, property) : isIndex(key) ? style[ITEMS]()[Number(key)] : Reflect.get(style, key);
  },
  set(style, key, value) {
    const property = propertyOf(key);
    if (property) write(style, property, value === undefined ? 'undefined' : value);
    return !!property || Reflect.set(style, key, value);
  },
  has: (style, key) => key in style || propertyOf(key) !== undefined,
  ownKeys: (style) => [...Object.keys(style[ITEMS]()), ...Object.keys(camelCase)],
  getOwnPropertyDescriptor: (style, key) =>
    propertyOf(key) || isIndex(key)
      ? { get: () => access.get?.(style, key, style), enumerable: true, configurable: true }
      : Reflect.getOwnPropertyDescriptor(style, key),
};

export function styleOver(source: Store): CSSStyleDeclaration {
  const style = new CSSStyleDeclaration();
  style[STATE] = { store: source, text: '', list: [] };
  return new Proxy(style, access);
}

export const inlineStyleOf = (element: Element): CSSStyleDeclaration =>
  styleOver({ read: () => attr(element, 'style') ?? '', write: (text) => setAttr(element, 'style', text) });
