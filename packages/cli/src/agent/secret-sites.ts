import { LpError } from '@lp/core/base';
import type { Secrets } from '@lp/core/tools';

const HOST = /(?<![\w@.-])(?:localhost|(?:[a-z\d-]+\.)+[a-z\d-]+)(?::\d+)?/gi;
const PLACEHOLDER = /\$LP_\w+|\{\{[\s\w.-]+\}\}/g;
const ORIGIN_SETTING = /^\$LP_(?:\w+_)?ORIGIN$/;

/**
 * The sites where a model may type a secret. The tools tie a secret to the origin of its first use; this keeps a
 * page from choosing that origin, by allowing only sites that the user named or opened.
 */
export class SecretSites {
  readonly #hosts = new Set<string>();

  constructor(private readonly secrets: Secrets) {}

  /** Trusts each host in the user's own words. */
  trustText(text: string): void {
    const expanded = text.replace(PLACEHOLDER, (typed) => this.secrets.get(typed.replace(/\s/g, ''))?.value ?? '');
    for (const [host] of expanded.matchAll(HOST))
      if (/[a-z]{2}$|:|^\d+(?:\.\d+){3}$/i.test(host)) this.#hosts.add(host.toLowerCase().replace(/^www\./, ''));
  }

  trustUrl(url: string): void {
    if (/^https?:/.test(url)) this.#hosts.add(new URL(url).host);
  }

  /** Throws if `typed` holds a secret and the page at `url` is not trusted. */
  admit(typed: string, url: string): void {
    for (const secret of this.secrets.secretsIn(typed)) this.#admit(secret, url);
  }

  #admit(secret: string, url: string): void {
    const covers = (name: string) =>
      ORIGIN_SETTING.test(name) &&
      this.secrets.get(name)?.value.trim() &&
      (name === '$LP_ORIGIN' || `${secret}_`.startsWith(name.slice(0, -'ORIGIN'.length)));
    if (this.secrets.placeholders().some(covers)) {
      this.secrets.claimOrigin(secret, url);
      return;
    }
    const { host } = new URL(url);
    if (this.#hosts.size === 0 || [...this.#hosts].some((trusted) => host === trusted || host.endsWith(`.${trusted}`)))
      return;
    throw new LpError(
      'secret_refused',
      `${secret} may not be typed on ${host || url}, a site that the user did not name.`,
      {
        hint: 'If this site is right, the user can list its origin in LP_ORIGIN.',
        url,
      },
    );
  }
}
