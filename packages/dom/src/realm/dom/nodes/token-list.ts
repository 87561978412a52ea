// `classList` and `dataset`: views of an element's attributes.
import { domError, interfaces, tokensOf } from '../idl.js';
import { ATTRS, ITEMS, STATE } from '../slots.js';
import { setAttr, validName } from './attributes.js';
import { liveList, makeList } from './collections.js';
import type { Element } from './element.js';
import { attr, hasAttr } from './walk.js';

const SUPPORTED =
  /^(stylesheet|preload|prefetch|modulepreload|preconnect|dns-prefetch|icon|manifest|alternate|canonical|noopener|noreferrer|opener|allow-[a-z-]+)$/i;

function validToken(value: string): string {
  const token = `${value}`;
  if (!token) throw domError('SyntaxError', 'The token provided must not be empty.');
  if (/[\t\n\f\r ]/.test(token))
    throw domError('InvalidCharacterError', `The token provided ('${token}') contains HTML space characters.`);
  return token;
}

function write({ [STATE]: [element, name] }: DOMTokenList, tokens: string[]): void {
  if (tokens.length > 0 || hasAttr(element, name)) setAttr(element, name, [...new Set(tokens)].join(' '));
}

export class DOMTokenList {
  declare [STATE]: [element: Element, attribute: string];
  declare [ITEMS]: () => string[];

  get value() {
    return attr(...this[STATE]) ?? '';
  }
  set value(value) {
    setAttr(...this[STATE], `${value}`);
  }
  toString() {
    return this.value;
  }
  contains(token: string) {
    return this[ITEMS]().includes(`${token}`);
  }
  supports(token: string) {
    return SUPPORTED.test(token);
  }
  add(...tokens: string[]) {
    write(this, [...this[ITEMS](), ...tokens.map(validToken)]);
  }

  remove(...tokens: string[]) {
    const unwanted = tokens.map(validToken);
    write(
      this,
      this[ITEMS]().filter((token) => !unwanted.includes(token)),
    );
  }

  toggle(value: string, force?: boolean) {
    const [token, tokens] = [validToken(value), this[ITEMS]()];
    const isPresent = tokens.includes(token);
    const isWanted = force === undefined ? !isPresent : !!force;
    if (isWanted !== isPresent) write(this, isWanted ? [...tokens, token] : tokens.filter((other) => other !== token));
    return isWanted;
  }

  replace(oldValue: string, newValue: string) {
    const [from, to, tokens] = [validToken(oldValue), validToken(newValue), this[ITEMS]()];
    if (tokens.includes(from))
      write(
        this,
        tokens.map((token) => (token === from ? to : token)),
      );
    return tokens.includes(from);
  }
}
makeList(DOMTokenList, true);

export function tokenListOf(element: Element, name: string): DOMTokenList {
  const list = liveList(DOMTokenList, () => [...new Set(tokensOf(attr(element, name)))]);
  list[STATE] = [element, name];
  return list;
}

export class DOMStringMap {}
interfaces({ DOMTokenList, DOMStringMap });

const dataName = (key: string) => `data-${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
const dataKey = (name: string) => name.slice('data-'.length).replace(/-([a-z])/g, (_, letter) => letter.toUpperCase());

export function datasetOf(element: Element): DOMStringMap {
  const read = (key: string | symbol) =>
    typeof key === 'string' && !/-[a-z]/.test(key) ? attr(element, dataName(key)) : null;
  const store = (key: string | symbol, value: string | null) => {
    if (typeof key === 'string') setAttr(element, validName(dataName(key)), value);
    return true;
  };
  return new Proxy(new DOMStringMap(), {
    get: (target, key) => read(key) ?? Reflect.get(target, key),
    has: (target, key) => read(key) !== null || key in target,
    set: (_target, key, value) => store(key, `${value}`),
    deleteProperty: (_target, key) => store(key, null),
    ownKeys: () => element[ATTRS].flatMap(({ name }) => (name.startsWith('data-') ? dataKey(name) : [])),
    getOwnPropertyDescriptor(_target, key) {
      const value = read(key);
      return value === null ? undefined : { value, writable: true, enumerable: true, configurable: true };
    },
  });
}
