// URL and URLSearchParams, over the process's parser.
import type { UrlParts } from '../../services.js';
import { call, parseJson } from '../bridge.js';
import { settings } from '../settings.js';
import { objectUrls, partsOf, URL_PARTS } from '../urls.js';

type Pair = [name: string, value: string];

const wellFormed = (value: unknown): string => `${value}`.replace(/\p{Surrogate}/gu, '\ufffd');

const encode = (text: string): string =>
  encodeURIComponent(text).replace(/%20|[!'()~]/g, (match) =>
    match === '%20' ? '+' : `%${match.charCodeAt(0).toString(16).toUpperCase()}`,
  );

const parseQuery = (query: string): Pair[] => (query === '' ? [] : parseJson(call('parseQuery', query)));

let link: (params: URLSearchParams, onChange: () => void) => void;
let refill: (params: URLSearchParams, query: string) => void;

export class URLSearchParams {
  #pairs: Pair[];
  #onChange: (() => void) | undefined;

  static {
    link = (params, onChange) => {
      params.#onChange = onChange;
    };
    refill = (params, query) => {
      params.#pairs = parseQuery(query);
    };
  }

  constructor(init: unknown = '') {
    if (typeof init !== 'object' || init === null) {
      this.#pairs = parseQuery(`${init}`);
      return;
    }
    const pairs =
      Symbol.iterator in init ? Array.from(init as Iterable<Pair>, (pair) => [...pair]) : Object.entries(init);
    if (pairs.some(({ length }) => length !== 2)) throw new TypeError('Each pair must have exactly two items.');
    this.#pairs = pairs.map(([name, value]) => [wellFormed(name), wellFormed(value)]);
  }

  #update(pairs: Pair[]): void {
    this.#pairs = pairs;
    this.#onChange?.();
  }

  #matching(name: unknown, value?: unknown): (pair: Pair) => boolean {
    const key = wellFormed(name);
    return (pair) => pair[0] === key && (value === undefined || pair[1] === wellFormed(value));
  }

  get size(): number {
    return this.#pairs.length;
  }

  append(name: unknown, value: unknown): void {
    this.#pairs.push([wellFormed(name), wellFormed(value)]);
    this.#onChange?.();
  }

  delete(name: unknown, value?: unknown): void {
    const matches = this.#matching(name, value);
    this.#update(this.#pairs.filter((pair) => !matches(pair)));
  }

  get(name: unknown): string | null {
    return this.#pairs.find(this.#matching(name))?.[1] ?? null;
  }

  getAll(name: unknown): string[] {
    return this.#pairs.filter(this.#matching(name)).map((pair) => pair[1]);
  }

  has(name: unknown, value?: unknown): boolean {
    return this.#pairs.some(this.#matching(name, value));
  }

  set(name: unknown, value: unknown): void {
    const matches = this.#matching(name);
    const first = this.#pairs.findIndex(matches);
    const others = this.#pairs.filter((pair) => !matches(pair));
    others.splice(first < 0 ? others.length : first, 0, [wellFormed(name), wellFormed(value)]);
    this.#update(others);
  }

  sort(): void {
    this.#update(this.#pairs.sort(([a], [b]) => (a < b ? -1 : Number(a > b))));
  }

  forEach(callback: (value: string, name: string, params: this) => void, self?: unknown): void {
    for (const [name, value] of this.entries()) callback.call(self, value, name, this);
  }

  *entries(): IterableIterator<Pair> {
    for (let index = 0; index < this.#pairs.length; index++) yield [...(this.#pairs[index] as Pair)];
  }

  *keys(): IterableIterator<string> {
    for (const [name] of this.entries()) yield name;
  }

  *values(): IterableIterator<string> {
    for (const [, value] of this.entries()) yield value;
  }

  [Symbol.iterator](): IterableIterator<Pair> {
    return this.entries();
  }

  toString(): string {
    return this.#pairs.map(([name, value]) => `${encode(name)}=${encode(value)}`).join('&');
  }

  get [Symbol.toStringTag]() {
    return 'URLSearchParams';
  }
}

const resolve = (url: unknown, base: unknown): string | undefined =>
  call('resolveUrl', `${url}`, base === undefined ? undefined : `${base}`);

function parse(url: unknown, base?: unknown): UrlParts {
  const href = resolve(url, base);
  if (href === undefined) throw new TypeError("Failed to construct 'URL': Invalid URL");
  return partsOf(href);
}

export class URL {
  #parts: UrlParts;
  #params: URLSearchParams | undefined;

  static {
    for (const part of [...URL_PARTS, 'username', 'password', 'href'] as const)
      Object.defineProperty(URL.prototype, part, {
        configurable: true,
        enumerable: true,
        get(this: URL) {
          return this.#parts[part];
        },
        set(this: URL, value) {
          this.#parts = part === 'href' ? parse(value) : partsOf(this.#parts.href, part, `${value}`);
          if (this.#params) refill(this.#params, this.#parts.search);
        },
      });
  }

  constructor(url: unknown, base?: unknown) {
    this.#parts = parse(url, base);
  }

  static canParse(url: unknown, base?: unknown): boolean {
    return resolve(url, base) !== undefined;
  }

  static parse(url: unknown, base?: unknown): URL | null {
    return resolve(url, base) === undefined ? null : new URL(url, base);
  }

  static createObjectURL(blob: Blob): string {
    const url = `blob:${settings.origin}/${crypto.randomUUID()}`;
    objectUrls.set(url, blob);
    return url;
  }

  static revokeObjectURL(url: string): void {
    objectUrls.delete(url);
  }

  get origin(): string {
    return this.#parts.origin;
  }

  get searchParams(): URLSearchParams {
    if (!this.#params) {
      const params = new URLSearchParams(this.#parts.search);
      link(params, () => {
        this.#parts = partsOf(this.#parts.href, 'search', params.toString());
      });
      this.#params = params;
    }
    return this.#params;
  }

  toString(): string {
    return this.#parts.href;
  }

  toJSON(): string {
    return this.#parts.href;
  }
}
