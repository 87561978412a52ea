// Import maps, as HTML defines them.
import { resolveUrl } from './utilities.js';

/** A null address blocks the specifier. */
type SpecifierMap = Map<string, string | null>;

const asUrl = (specifier: string, base: string): string | undefined =>
  /^\.{0,2}\//.test(specifier) ? resolveUrl(specifier, base) : resolveUrl(specifier);

/** An earlier map's rule wins. */
function merge(into: SpecifierMap, rules: unknown, base: string): void {
  for (const [key, value] of Object.entries(rules ?? {})) {
    const specifier = asUrl(key, base) ?? key;
    const address = typeof value === 'string' ? asUrl(value, base) : undefined;
    const isValid = address !== undefined && (!key.endsWith('/') || address.endsWith('/'));
    if (key && !into.has(specifier)) into.set(specifier, isValid ? address : null);
  }
}

/** The keys that cover `text`, the most specific first. */
const covering = (keys: Iterable<string>, text: string): string[] =>
  [...keys]
    .filter((key) => key === text || (key.endsWith('/') && text.startsWith(key)))
    .sort((a, b) => b.length - a.length);

export class ImportMap {
  readonly #imports: SpecifierMap = new Map();
  readonly #scopes = new Map<string, SpecifierMap>();

  /** Throws when the text is not JSON. */
  add(json: string, base: string): void {
    const { imports, scopes } = JSON.parse(json);
    merge(this.#imports, imports, base);
    for (const [prefix, rules] of Object.entries(scopes ?? {})) {
      const scope = resolveUrl(prefix, base);
      if (scope === undefined) continue;
      const map = this.#scopes.get(scope) ?? new Map();
      this.#scopes.set(scope, map);
      merge(map, rules, base);
    }
  }

  /** Undefined for a bare specifier that no rule covers, and for one that a rule blocks. */
  resolve(specifier: string, base: string): string | undefined {
    const url = asUrl(specifier, base);
    const name = url ?? specifier;
    const scoped = covering(this.#scopes.keys(), base).map((scope) => this.#scopes.get(scope) as SpecifierMap);
    for (const map of [...scoped, this.#imports]) {
      const [key] = covering(map.keys(), name);
      if (key === undefined) continue;
      const address = map.get(key) ?? undefined;
      if (address === undefined || key === name) return address;
      const resolved = resolveUrl(name.slice(key.length), address);
      return resolved?.startsWith(address) ? resolved : undefined;
    }
    return url;
  }
}
