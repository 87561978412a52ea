import { tryUrl } from '@lp/net/url';

/** Takes the user and password out of a URL. */
export const withoutLogin = (url: string): string => url.replace(/^(https?:\/\/)[^/?#]*@/i, '$1');

/** Holds the `user:password@` of seeds apart, so that no row or journal has it. */
export class UrlLogins {
  readonly #byOrigin = new Map<string, string>();

  get size(): number {
    return this.#byOrigin.size;
  }

  take(address: string): string {
    const url = tryUrl(address);
    if (url?.username) this.#byOrigin.set(url.origin, `${url.username}:${url.password}@`);
    return withoutLogin(address);
  }

  putBack(address: string): string {
    const login = this.#byOrigin.get(tryUrl(address)?.origin ?? '');
    return login ? withoutLogin(address).replace('//', () => `//${login}`) : address;
  }
}
