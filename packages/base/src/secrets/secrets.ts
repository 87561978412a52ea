import { LpError, toLpError } from '../errors.js';
import { mapStrings } from './map-strings.js';
import { escapeRegExp, patternsOf, replaceFinds, SHORT_VALUE } from './pattern.js';

export const MASK = '*****';

const SECRET_NAME = /(?:^|_)(?:PASS|PASSWORD|PASSPHRASE|SECRET|TOKEN|KEY|PIN|OTP)(?:_|\d*$)/i;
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
  /** The origin where a model first used it. */
  usedOn?: string;
}

const keyOf = (env: string | undefined, variable: string | undefined): string => (env ? `$${env}` : `{{${variable}}}`);

const originOf = (url: string): string | undefined => {
  const origin = URL.canParse(url) ? new URL(url).origin : 'null';
  return origin === 'null' ? undefined : origin;
};

/** The values behind `$LP_NAME` and `{{name}}`, which of them are secret, and the masking of those. */
export class Secrets {
  /** By placeholder. */
  readonly #entries = new Map<string, Entry>();
  /** By value. A value stays masked after its variable has changed. */
  readonly #patterns = new Map<string, RegExp[]>();

  constructor({ env = globalThis.process?.env ?? {}, variables = {} }: SecretsOptions = {}) {
    this.setEnv(env);
    for (const [name, variable] of Object.entries(variables)) {
      if (typeof variable === 'string') this.set(name, variable);
      else this.set(name, variable.value, variable);
    }
  }

  #put(placeholder: string, value: string, secret: boolean): void {
    this.#entries.set(placeholder, { value, secret });
    if (secret) this.hide(value);
  }

  /** A copy for another client. What one of them types stays its own, but a secret's first origin binds them all. */
  fork(): Secrets {
    const copy = new Secrets({ env: {} });
    for (const [placeholder, entry] of this.#entries) copy.#entries.set(placeholder, entry);
    for (const [value, patterns] of this.#patterns) copy.#patterns.set(value, patterns);
    return copy;
  }

  /** Takes the `LP_*` names of an environment. A value that has not changed keeps its origin, and stays secret. */
  setEnv(env: Record<string, string | undefined>): void {
    for (const [name, value] of Object.entries(env)) {
      if (value === undefined || !/^LP_\w+$/.test(name) || this.#entries.get(`$${name}`)?.value === value) continue;
      this.#put(`$${name}`, value, SECRET_NAME.test(name));
    }
  }

  /** Gives `{{name}}` a value. */
  set(name: string, value: string, { secret = false }: { secret?: boolean } = {}): void {
    this.#put(`{{${name}}}`, value, secret);
  }

  /** Masks a value that has no placeholder, such as an API key. */
  hide(value: string): void {
    if (value.trim() && !this.#patterns.has(value)) this.#patterns.set(value, patternsOf(value.trim()));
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
    return entry && { value: entry.value, secret: entry.secret || this.holds(entry.value) };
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
    return text.replace(PLACEHOLDER, (whole, bare?: string, braced?: string, variable?: string) => {
      const name = bare ?? braced;
      const entry = this.#entries.get(keyOf(name, variable));
      if (entry) return escapeValue ? escapeValue(entry.value) : entry.value;
      if (!name && keepUnknown) return whole;
      throw new LpError('unset_variable', `${keyOf(name, variable)} is not set.`, {
        hint: name ? `Set ${name} in the environment that starts lp.` : `Give the variable "${variable}" a value.`,
      });
    });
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

  /** Hides every secret, also where it is URL-, JSON-, HTML- or Markdown-encoded. It is bound, to be passed around. */
  readonly mask = (text: string): string =>
    this.#patterns.size ? replaceFinds(text, [...this.#patterns.values()].flat(), MASK) : text;

  /** Masks each string in a JSON-like value. Keys are masked only with `keys`, as lp's own field names must survive. */
  maskValue<T>(value: T, { keys = false }: { keys?: boolean } = {}): T {
    return this.#patterns.size ? mapStrings(value, this.mask, keys ? this.mask : undefined) : value;
  }

  /** Anything thrown, as an LpError that shows no secret. */
  maskError(thrown: unknown): LpError {
    const error = toLpError(thrown);
    const { code, message, hint, url, cause } = error;
    if (!this.holds([message, hint, url, cause].join('\n'))) return error;
    return new LpError(code, this.mask(message), { hint: this.mask(hint), url: url && this.mask(url) });
  }

  /**
   * Lets a model type a secret into the document at `url`, or throws `secret_refused`. The secret belongs to the
   * origins in `LP_<SITE>_ORIGIN`, or else to the origin where it was first used.
   */
  claimOrigin(placeholder: string, url: string): void {
    const entry = this.#entries.get(placeholder);
    if (!entry) return;
    const origin = originOf(url);
    const setting = this.#originSettingOf(placeholder);
    const allowed = setting
      ? this.expand(setting)
          .trim()
          .split(/[\s,]+/)
      : [entry.usedOn ?? origin ?? 'a web page'];
    if (!origin || !allowed.some((site) => originOf(site.includes('://') ? site : `https://${site}`) === origin)) {
      throw new LpError(
        'secret_refused',
        `${placeholder} may be typed only on ${allowed.join(' or ')}, not on ${origin ?? url}.`,
        {
          hint: setting
            ? `If this site is right, the user can add it to ${setting.slice(1)}.`
            : 'If this site is right, the user can list both origins in LP_<SITE>_ORIGIN, or in LP_ORIGIN for a secret with no site in its name.',
          url,
        },
      );
    }
    entry.usedOn ??= origin;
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
