import { asInterface, makePairs } from '../dom/idl.js';
import { STATE } from '../dom/slots.js';

export type HeadersInit = Iterable<Iterable<string>> | Record<string, string>;

/** Headers that only the browser may set. */
const FORBIDDEN =
  /^(accept-(charset|encoding)|access-control-request-.*|connection|content-length|cookie2?|date|dnt|expect|host|keep-alive|origin|referer|set-cookie|te|trailer|transfer-encoding|upgrade|user-agent|via|proxy-.*|sec-.*)$/;

function validName(name: string): string {
  if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name)) throw new TypeError('Invalid name');
  return `${name}`.toLowerCase();
}

function validValue(value: string): string {
  const text = `${value}`.replace(/^[\t\n\r ]+|[\t\n\r ]+$/g, '');
  if (/[\0\n\r\u0100-\uffff]/.test(text)) throw new TypeError('Invalid value');
  return text;
}

export class Headers {
  readonly [STATE] = new Map<string, string>();

  constructor(init: HeadersInit = []) {
    for (const [name = '', value = ''] of Symbol.iterator in init ? (init as Iterable<string[]>) : Object.entries(init))
      this.append(name, value);
  }

  get(name: string) {
    return this[STATE].get(validName(name)) ?? null;
  }
  has(name: string) {
    return this[STATE].has(validName(name));
  }
  set(name: string, value: string) {
    this[STATE].set(validName(name), validValue(value));
  }
  delete(name: string) {
    this[STATE].delete(validName(name));
  }
  getSetCookie() {
    return [];
  }
  append(name: string, value: string) {
    const old = this[STATE].get(validName(name));
    this[STATE].set(validName(name), old === undefined ? validValue(value) : `${old}, ${validValue(value)}`);
  }
}

export const sortedPairs = (headers: Headers): [string, string][] =>
  [...headers[STATE]].sort(([a], [b]) => (a < b ? -1 : 1));

makePairs(Headers, sortedPairs);
asInterface('Headers', Headers);

export const sendable = (headers: Headers): Record<string, string> =>
  Object.fromEntries([...headers[STATE]].filter(([name]) => !FORBIDDEN.test(name)));

/** A response's headers, taken as they came. */
export function received(map: Record<string, string>): Headers {
  const headers = new Headers();
  for (const name in map) headers[STATE].set(name, map[name] as string);
  return headers;
}
