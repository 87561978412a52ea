import type { Cookie, CookieJar, HeaderMap } from '@lp/net/types';

const keyOf = ({ name, domain, path }: Cookie): string => `${domain} ${path} ${name}`;

/**
 * The cookies that a document's own requests set and its scripts can see. A page that logged in by `fetch` must not
 * find itself logged in when it starts again on another engine, so they are taken back until their response is replayed.
 */
export class CookieRewind {
  readonly #jar: CookieJar;
  readonly #url: string;
  readonly #atStart: Cookie[];
  readonly #names = new Set<string>();
  #takenBack: Cookie[] = [];

  constructor(jar: CookieJar, url: string) {
    this.#jar = jar;
    this.#url = url;
    this.#atStart = this.#visible();
  }

  #visible(): Cookie[] {
    return this.#jar.version ? this.#jar.list(this.#url).filter(({ httpOnly }) => !httpOnly) : [];
  }

  note(headers: HeaderMap): void {
    for (const line of headers['set-cookie']?.split('\n') ?? []) this.#names.add((line.split('=')[0] as string).trim());
  }

  rewind(): void {
    this.#takenBack = this.#visible().filter(({ name }) => this.#names.has(name));
    for (const cookie of this.#takenBack) this.#jar.remove(cookie);
    this.#jar.add(this.#atStart.filter(({ name }) => this.#names.has(name)));
  }

  /** Puts back those that the replay did not set again. */
  restore(): void {
    const valuesOf = (cookies: Cookie[]) => new Map(cookies.map((cookie) => [keyOf(cookie), cookie.value]));
    const [before, now] = [valuesOf(this.#atStart), valuesOf(this.#visible())];
    this.#jar.add(this.#takenBack.filter((cookie) => now.get(keyOf(cookie)) === before.get(keyOf(cookie))));
  }
}
