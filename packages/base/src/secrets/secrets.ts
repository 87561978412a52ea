import { LpError, toLpError } from '../errors.js';
import { mapStrings } from './map-strings.js';
import { oneTimeCode } from './one-time-code.js';
import { escapeRegExp, type Finder, findersOf, loginFinderOf, replaceFinds, SHORT_VALUE } from './pattern.js';
import { isLoopback, NamedSites, originsIn } from './sites.js';

export const MASK = '*****';

const SECRET_NAME =
  /(?:(?:^|_)(?:PASS|PASSCODE|PWD?|KEY|PIN|T?OTP|CV[CV]|CREDENTIALS?)|PASSW(?:OR)?D|PASSPHRASE|SECRET|TOKEN|(?:API|ACCESS|PRIVATE|SECRET)KEY)(?:_|\d*$)/i;
const ORIGIN_SETTING = /^\$LP_(?:\w+_)?ORIGIN$/;
const CODE_SEED = /^(LP_(?:\w+_)?TOTP)_SECRET$/;
const URL_LOGIN = /\/\/([^\s/:@]*):([^\s/]+)@/g;
/** No page holds such a value by chance: it is long, or mixes letters and digits at some length. */
const UNMISTAKABLE = /^(?:.{24}|(?=.*\d)(?=.*[a-z]).{12})/is;
const PLACEHOLDER = /\$(LP_\w+)|\$\{(LP_\w+)\}|\{\{\s*([\w.-]+)\s*\}\}/g;

export type Variables = Record<string, string | { value: string; secret?: boolean }>;

export interface SecretsOptions {
  /** Only its `LP_*` names are read. The process's environment by default. */
  env?: Record<string, string | undefined>;
  /** The values of `{{name}}`. */
  variables?: Variables;
}

export interface ExpandOptions {
  /** Leaves a `{{name}}` that has no value as it is. An unset `$LP_NAME` is always an error. */
  keepUnknown?: boolean;
  /** Applied to each value, so that it stays text where it lands. */
  escape?: (value: string) => string;
}

interface Entry {
  value: string;
  secret: boolean;
  /** Makes the value anew for each use. */
  renew?: () => string;
}

const keyOf = (env: string | undefined, variable: string | undefined): string => (env ? `$${env}` : `{{${variable}}}`);

/** The values behind `$LP_NAME` and `{{name}}`, which of them are secret, and the masking of those. */
export class Secrets {
  /** By placeholder. */
  readonly #entries = new Map<string, Entry>();
  /** By value. A value stays masked after its variable has changed. */
  readonly #finders = new Map<string, Finder[]>();
  /** Secret values that the run has not used. Where a page holds one it is chance, as with a PIN inside a number. */
  readonly #unused = new Map<string, Finder[]>();
  readonly #sites = new NamedSites();

  constructor({ env = globalThis.process?.env ?? {}, variables = {} }: SecretsOptions = {}) {
    this.setEnv(env);
    for (const [name, variable] of Object.entries(variables)) {
      if (typeof variable === 'string') this.set(name, variable);
      else this.set(name, variable.value, variable);
    }
  }

  #put(placeholder: string, value: string, secret: boolean): void {
    this.#entries.set(placeholder, { value, secret });
    if (secret && UNMISTAKABLE.test(value)) this.hide(value);
    else if (secret && value.trim()) this.#unused.set(value, findersOf(value.trim()));
  }

  /** A copy for another client. What one of them types stays its own. */
  fork(): Secrets {
    const copy = new Secrets({ env: {} });
    for (const [placeholder, entry] of this.#entries) copy.#entries.set(placeholder, { ...entry });
    for (const [value, finders] of this.#unused) copy.#unused.set(value, finders);
    for (const [value, finders] of this.#finders) copy.#finders.set(value, finders);
    return copy;
  }

  /** Takes the `LP_*` names of an environment. A value that has not changed stays secret. */
  setEnv(env: Record<string, string | undefined>): void {
    for (const [name, value] of Object.entries(env)) {
      if (value === undefined || !/^LP_\w+$/.test(name) || this.#entries.get(`$${name}`)?.value === value) continue;
      this.#put(`$${name}`, value, SECRET_NAME.test(name) && !ORIGIN_SETTING.test(`$${name}`));
      const code = CODE_SEED.exec(name)?.[1];
      if (code && value.trim() && env[code] === undefined)
        this.#entries.set(`$${code}`, { value: '', secret: true, renew: () => oneTimeCode(value.trim(), name) });
    }
  }

  /** Gives `{{name}}` a value. */
  set(name: string, value: string, { secret = false }: { secret?: boolean } = {}): void {
    this.#put(`{{${name}}}`, value, secret);
  }

  /** Masks a value that has no placeholder, such as an API key. */
  hide(value: string): void {
    if (value.trim() && !this.#finders.has(value)) this.#finders.set(value, findersOf(value.trim()));
    this.#unused.delete(value);
  }

  /** Notes what lp is given to send. Each secret in it counts as used, and so does the password of a URL. */
  use(text: string): void {
    for (const value of this.#unusedIn(text)) this.hide(value);
    for (const [login, user = '', password = ''] of text.matchAll(URL_LOGIN))
      if (!this.#finders.has(login)) this.#finders.set(login, [loginFinderOf(user, password)]);
  }

  /** For a run of code that can read the environment, and so may use any secret without lp's knowing. */
  useAll(): void {
    for (const value of this.#unused.keys()) this.hide(value);
  }

  #unusedIn(text: string): string[] {
    return [...this.#unused].flatMap(([value, finders]) => (replaceFinds(text, finders, MASK) === text ? [] : [value]));
  }

  /**
   * Notes that `typed` went into a password field, which makes it secret. Returns what a recording should hold:
   * its placeholder, or a new one (`invented`) when it was typed as a literal that no variable holds.
   */
  addPassword(typed: string): { placeholder: string; invented: boolean } {
    const value = this.expand(typed, { keepUnknown: true });
    if (!value.trim()) return { placeholder: typed, invented: false };
    this.hide(value);
    const used = this.#placeholdersIn(typed);
    const holders = used.length ? used : [...this.#entries].filter(([, entry]) => entry.value === value);
    for (const [, entry] of holders) {
      entry.secret = true;
      this.hide(entry.value);
    }
    if (holders[0]) return { placeholder: used.length ? typed : holders[0][0], invented: false };
    let placeholder = '$LP_PASSWORD';
    for (let count = 2; this.#entries.has(placeholder); count++) placeholder = `$LP_PASSWORD_${count}`;
    this.#put(placeholder, value, true);
    return { placeholder, invented: true };
  }

  /** Every placeholder that has a value, such as `$LP_USER` and `{{city}}`, sorted. */
  placeholders(): string[] {
    return [...this.#entries.keys()].sort();
  }

  get(placeholder: string): { value: string; secret: boolean } | undefined {
    const entry = this.#entries.get(placeholder);
    return (
      entry && {
        value: entry.value,
        secret: entry.secret || this.holds(entry.value) || this.#unusedIn(entry.value).length > 0,
      }
    );
  }

  #placeholdersIn(text: string): [string, Entry][] {
    return [...text.matchAll(PLACEHOLDER)].flatMap(([, bare, braced, variable]) => {
      const placeholder = keyOf(bare ?? braced, variable);
      const entry = this.#entries.get(placeholder);
      return entry ? [[placeholder, entry] as [string, Entry]] : [];
    });
  }

  /** The placeholders in a text that stand for secrets. */
  secretsIn(text: string): string[] {
    return this.#placeholdersIn(text).flatMap(([placeholder]) => (this.get(placeholder)?.secret ? [placeholder] : []));
  }

  /** Puts values in place of placeholders, in one pass: a value that looks like a placeholder stays as it is. */
  expand(text: string, { keepUnknown = false, escape: escapeValue }: ExpandOptions = {}): string {
    const expanded = text.replace(PLACEHOLDER, (whole, bare?: string, braced?: string, variable?: string) => {
      const name = bare ?? braced;
      const entry = this.#entries.get(keyOf(name, variable));
      if (entry?.renew) {
        entry.value = entry.renew();
        this.hide(entry.value);
      }
      if (entry) {
        this.use(entry.value);
        return escapeValue ? escapeValue(entry.value) : entry.value;
      }
      if (!name && keepUnknown) return whole;
      throw new LpError('unset_variable', `${keyOf(name, variable)} is not set.`, {
        hint: name ? `Set ${name} in the environment that starts lp.` : `Give the variable "${variable}" a value.`,
      });
    });
    this.use(expanded);
    return expanded;
  }

  /** Turns literal values back into placeholders, longest first. A plain value counts only as whole words. */
  toPlaceholders(text: string, { secretsOnly = false }: { secretsOnly?: boolean } = {}): string {
    const byValue = new Map<string, string>();
    const sources = [];
    for (const [placeholder, { value, secret }] of [...this.#entries].sort(
      ([, a], [, b]) => b.value.length - a.value.length,
    )) {
      if (!value.trim() || byValue.has(value) || (!secret && (secretsOnly || value.length < SHORT_VALUE))) continue;
      // An origin is a setting of lp's, and an address that starts with it is still meant as typed.
      if (!secret && placeholder.endsWith('_ORIGIN')) continue;
      byValue.set(value, placeholder);
      const literal = escapeRegExp(value);
      sources.push(secret && value.length >= SHORT_VALUE ? literal : `(?<!\\w)${literal}(?!\\w)`);
    }
    if (!sources.length) return text;
    return text.replace(new RegExp([PLACEHOLDER.source, ...sources].join('|'), 'g'), (found, ...rest) => {
      const placeholder = byValue.get(found) ?? found;
      // Braces keep the next letter from becoming part of the name.
      const next = text.charAt(rest.at(-2) + found.length);
      return /^\$\w+$/.test(placeholder) && /\w/.test(next) ? `\${${placeholder.slice(1)}}` : placeholder;
    });
  }

  /** Whether a text has a secret in it. */
  holds(text: string): boolean {
    return this.mask(text) !== text;
  }

  /** Hides every secret in use, also where it is URL-, JSON-, HTML- or Markdown-encoded. It is bound, to be passed around. */
  readonly mask = (text: string): string =>
    this.#finders.size ? replaceFinds(text, [...this.#finders.values()].flat(), MASK) : text;

  /** Masks each string in a JSON-like value. Keys are masked only with `keys`, as lp's own field names must survive. */
  maskValue<T>(value: T, { keys = false }: { keys?: boolean } = {}): T {
    return this.#finders.size ? mapStrings(value, this.mask, keys ? this.mask : undefined) : value;
  }

  /** Anything thrown, as an LpError that shows no secret. */
  maskError(thrown: unknown): LpError {
    const error = toLpError(thrown);
    const { code, message, hint, url, cause } = error;
    // A message is not data, so it can do without any secret, used or not.
    const finders = [...this.#finders.values(), ...this.#unused.values()].flat();
    const mask = (text: string) => replaceFinds(text, finders, MASK);
    const whole = [message, hint, url, cause].join('\n');
    if (mask(whole) === whole) return error;
    return new LpError(code, mask(message), { hint: mask(hint), url: url && mask(url) });
  }

  /** Notes the sites in a person's own words, such as a task. */
  nameSitesIn(text: string): void {
    const fillIn = (_: string, bare?: string, braced?: string, variable?: string) =>
      this.#entries.get(keyOf(bare ?? braced, variable))?.value ?? '';
    this.#sites.addText(text.replace(PLACEHOLDER, fillIn));
  }

  /** Notes a page that a person opened. */
  nameSite(url: string): void {
    this.#sites.addUrl(url);
  }

  /** Whether a person has named the site of a URL, in words, by opening it, or in any `LP_<SITE>_ORIGIN`. */
  isNamed(url: URL): boolean {
    const lists = ([name, { value }]: [string, Entry]) =>
      ORIGIN_SETTING.test(name) && originsIn(value).includes(url.origin);
    return this.#sites.has(url) || [...this.#entries].some(lists);
  }

  /**
   * Lets a model type a secret into the document at `address`, or throws `secret_refused`. The secret belongs to the
   * origins in its `LP_<SITE>_ORIGIN`, or with none set, to loopback and the sites that a person named.
   */
  admit(placeholder: string, address: string): void {
    const url = new URL(address);
    const setting = this.#originSettingOf(placeholder);
    if (setting) {
      const origins = originsIn(this.#entries.get(setting)?.value);
      if (origins.includes(url.origin)) return;
      throw new LpError(
        'secret_refused',
        `${placeholder} may be typed only on ${origins.join(' or ')}, not on ${url.origin}.`,
        {
          hint: `If this site is right, the user can add it to ${setting.slice(1)}.`,
          url: address,
        },
      );
    }
    if (isLoopback(url.hostname) || this.#sites.has(url)) return;
    const site = /^\$(LP_\w+)_[^_]+$/.exec(placeholder)?.[1] ?? 'LP';
    throw new LpError(
      'secret_refused',
      `${placeholder} may not be typed on ${url.host || address}, a site that the user did not name.`,
      {
        hint: `If this site is right, the user can set ${site}_ORIGIN=${url.origin}.`,
        url: address,
      },
    );
  }

  /** For `$LP_A_B_KEY`, the first that is set of `$LP_A_B_KEY_ORIGIN`, `$LP_A_B_ORIGIN`, `$LP_A_ORIGIN` and `$LP_ORIGIN`. */
  #originSettingOf(placeholder: string): string | undefined {
    const words = placeholder.startsWith('$') ? placeholder.split('_') : ['$LP'];
    for (; words.length; words.pop()) {
      const setting = `${words.join('_')}_ORIGIN`;
      if (this.#entries.get(setting)?.value.trim()) return setting;
    }
    return undefined;
  }
}
