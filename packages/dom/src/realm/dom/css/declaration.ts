// CSSStyleDeclaration, over a `style` attribute, a rule or an element's computed style.
import { ask, parseJson } from '../../bridge.js';
import { asInterface, domError, isIndex } from '../idl.js';
import { setAttr } from '../nodes/attributes.js';
import { makeList } from '../nodes/collections.js';
import type { Element } from '../nodes/element.js';
import { ITEMS, NUMBER, STATE } from '../slots.js';

/** Where the declarations are kept. A computed style has `compute` and no `write`. */
export interface Store {
  /** The declarations, or the number of the element that has them. */
  block(): string | number;
  write?(text: string): void;
  compute?(property: string): string;
  names?(): string[];
  rule?: object;
}

const properties = new Map<string, string | undefined>();

/** The property that a member such as `marginTop`, `margin-top` or `webkitTransform` stands for. */
export function propertyOf(key: string | symbol): string | undefined {
  if (typeof key === 'symbol' || key.startsWith('--')) return undefined;
  if (!properties.has(key)) {
    const name = key === 'cssFloat' ? 'float' : key.replace(/^webkit(?=[A-Z])|[A-Z]/g, '-$&').toLowerCase();
    properties.set(key, ask('propertyNamed', name));
  }
  return properties.get(key);
}

const memberOf = (property: string) => property.replace(/^-/, '').replace(/-(.)/g, (_, letter) => letter.toUpperCase());

const read = ({ [STATE]: store }: CSSStyleDeclaration, property: string): string =>
  store.compute ? store.compute(property) : ask('declaredValue', store.block(), property);

function writable({ [STATE]: store }: CSSStyleDeclaration): (text: string) => void {
  if (store.write) return store.write;
  throw domError('NoModificationAllowedError', 'These styles are computed, and therefore read-only.');
}

function write(style: CSSStyleDeclaration, property: string, value: unknown, important = false): void {
  const store = writable(style);
  const text = ask('declaredWith', style[STATE].block(), property, value === null ? '' : `${value}`, important);
  if (text !== undefined) store(text);
}

export class CSSStyleDeclaration {
  declare [STATE]: Store;

  [ITEMS](): string[] {
    return this[STATE].names?.() ?? parseJson(ask('declaredNames', this[STATE].block()));
  }
  get cssText() {
    return ask('declaredText', this[STATE].block());
  }
  set cssText(text) {
    writable(this)(ask('declaredText', `${text ?? ''}`));
  }
  get parentRule() {
    return this[STATE].rule ?? null;
  }
  getPropertyValue(property: string) {
    return read(this, `${property}`);
  }
  getPropertyPriority(property: string) {
    return ask('isImportant', this[STATE].block(), `${property}`) ? 'important' : '';
  }
  setProperty(property: string, value: unknown, priority = '') {
    if (/^(?:important)?$/i.test(priority ?? '')) write(this, `${property}`, value, !!priority);
  }
  removeProperty(property: string) {
    const old = read(this, `${property}`);
    write(this, `${property}`, '');
    return old;
  }
}
makeList(CSSStyleDeclaration);
asInterface('CSSStyleDeclaration', CSSStyleDeclaration);

const access: ProxyHandler<CSSStyleDeclaration> = {
  get(style, key) {
    if (isIndex(key)) return style[ITEMS]()[Number(key)];
    const property = propertyOf(key);
    return property ? read(style, property) : Reflect.get(style, key);
  },
  set(style, key, value) {
    const property = propertyOf(key);
    if (property) write(style, property, value);
    return !!property || Reflect.set(style, key, value);
  },
  has: (style, key) => key in style || propertyOf(key) !== undefined,
  ownKeys: (style) => [...new Set([...Object.keys(style[ITEMS]()), ...ask('propertyNames').split(' ').map(memberOf)])],
  getOwnPropertyDescriptor: (style, key) =>
    isIndex(key) || propertyOf(key)
      ? { get: () => access.get?.(style, key, style), enumerable: true, configurable: true }
      : Reflect.getOwnPropertyDescriptor(style, key),
};

export function styleOver(store: Store): CSSStyleDeclaration {
  const style = new CSSStyleDeclaration();
  style[STATE] = store;
  return new Proxy(style, access);
}

export const inlineStyleOf = (element: Element): CSSStyleDeclaration =>
  styleOver({ block: () => element[NUMBER], write: (text) => setAttr(element, 'style', text) });
