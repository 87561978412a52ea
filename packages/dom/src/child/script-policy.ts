// What a Content Security Policy says about the code that a document may run, and where that may connect.
import type { RequestInit } from '../protocol.js';
import type { ScriptFacts } from '../services.js';

const HOST_SOURCE = /^(?:([a-z][a-z\d+.-]*):\/\/)?(\*|(?:\*\.)?[^/:*']+)(?::(\d+|\*))?(\/[^?#]*)?/i;

/** The schemes that a source with this one also allows. */
const UPGRADES: Record<string, string[] | undefined> = {
  'http:': ['https:', 'ws:', 'wss:'],
  'https:': ['wss:'],
  'ws:': ['wss:'],
};

/** For each use, the directives that can govern it, in the order that they are looked for. */
const DIRECTIVES = {
  element: ['script-src-elem', 'script-src', 'default-src'],
  url: ['script-src-elem', 'script-src', 'default-src'],
  handler: ['script-src-attr', 'script-src', 'default-src'],
  eval: ['script-src', 'default-src'],
  wasm: ['script-src', 'default-src'],
  connect: ['connect-src', 'default-src'],
  worker: ['worker-src', 'child-src', 'script-src', 'default-src'],
};
const CONNECTIONS = new Set<RequestInit['kind']>(['fetch', 'xhr', 'eventsource', 'websocket', 'beacon']);

const hasScheme = (url: URL, scheme: string): boolean =>
  url.protocol === scheme || UPGRADES[scheme]?.includes(url.protocol) === true;

function matchesUrl(source: string, url: URL, self: URL | null): boolean {
  if (source === '*') return /^(http|ws)s?:$/.test(url.protocol);
  if (source.toLowerCase() === "'self'") return url.host === self?.host && hasScheme(url, self.protocol);
  if (source.endsWith(':')) return hasScheme(url, source.toLowerCase());
  const [, scheme, pattern, port = '', path = '/'] = HOST_SOURCE.exec(source) ?? [];
  if (!pattern || !hasScheme(url, scheme ? `${scheme.toLowerCase()}:` : (self?.protocol ?? 'http:'))) return false;
  const host = pattern.toLowerCase();
  return (
    (host.startsWith('*') ? url.hostname.endsWith(host.slice(1)) : url.hostname === host) &&
    (port === '*' || port === url.port || (url.port === '' && (port === '80' || port === '443'))) &&
    (path.endsWith('/') ? url.pathname.startsWith(path) : url.pathname === path)
  );
}

function matchesHash(source: string, { code, integrity }: ScriptFacts): boolean {
  const [, algorithm, digest] = /^'(sha(?:256|384|512))-(.+)'$/i.exec(source) ?? [];
  if (!algorithm || !digest) return false;
  if (code === undefined) return integrity?.includes(digest) === true;
  const { createHash } = process.getBuiltinModule('node:crypto');
  return createHash(algorithm).update(code).digest().equals(Buffer.from(digest, 'base64'));
}

function listAllows(sources: string[], script: ScriptFacts, self: URL | null): boolean {
  const has = (keyword: string) => sources.some((source) => source.toLowerCase() === `'${keyword}'`);
  if (script.use === 'eval') return has('unsafe-eval');
  if (script.use === 'wasm') return has('unsafe-eval') || has('wasm-unsafe-eval');
  const isElement = script.use === 'element';
  if (isElement && script.nonce && sources.includes(`'nonce-${script.nonce}'`)) return true;
  if ((isElement || has('unsafe-hashes')) && sources.some((source) => matchesHash(source, script))) return true;
  if (has('strict-dynamic')) return isElement && !script.isFromParser;
  if (script.url === undefined)
    return has('unsafe-inline') && !sources.some((source) => /^'(nonce|sha\d+)-/i.test(source));
  const url = new URL(script.url);
  return sources.some((source) => matchesUrl(source, url, self));
}

type Policy = Map<string, string[]>;

function parsePolicy(text: string): Policy {
  const policy: Policy = new Map();
  for (const directive of text.split(';')) {
    const [name = '', ...sources] = directive.trim().split(/\s+/);
    if (!policy.has(name.toLowerCase())) policy.set(name.toLowerCase(), sources);
  }
  return policy;
}

/** All the policies of one document. Each must allow what it does. */
export class Policies {
  readonly #self: URL | null;
  readonly #list: Policy[];
  /** A module's imports have the nonce of the script that began them. By URL, and `''` for inline scripts. */
  readonly #nonces = new Map<string, string>();
  readonly #isSandboxed: boolean;

  /** A frame that was not fetched inherits those of the document around it. */
  constructor(origin: string, header: string | undefined, inherited?: Policies) {
    this.#self = inherited ? inherited.#self : URL.parse(origin);
    // In a header, commas divide several.
    this.#list = inherited ? [...inherited.#list] : (header?.split(',').map(parsePolicy) ?? []);
    this.#isSandboxed = this.#list.some((policy) => policy.get('sandbox')?.includes('allow-scripts') === false);
  }

  /** From a `meta` element, where `sandbox` means nothing. */
  add(text: string): void {
    const policy = parsePolicy(text);
    policy.delete('sandbox');
    this.#list.push(policy);
  }

  #every(use: keyof typeof DIRECTIVES, allows: (sources: string[]) => boolean): boolean {
    return this.#list.every((policy) => {
      const name = DIRECTIVES[use].find((each) => policy.has(each));
      return name === undefined || allows(policy.get(name) ?? []);
    });
  }

  allowsScript(script: ScriptFacts): boolean {
    const isAllowed =
      !this.#isSandboxed && this.#every(script.use, (sources) => listAllows(sources, script, this.#self));
    if (isAllowed && script.nonce) this.#nonces.set(script.url ?? '', script.nonce);
    return isAllowed;
  }

  /** `importer` is the URL of the script that imports, if it was fetched. */
  allowsImport(url: string, importer: string | undefined): boolean {
    const nonce = this.#nonces.get(importer ?? '') ?? this.#nonces.get('');
    return this.allowsScript({ use: 'element', url, nonce, isFromParser: false });
  }

  allowsUrl(use: 'connect' | 'worker', url: string): boolean {
    const isDynamic = (sources: string[]) => use === 'worker' && sources.includes("'strict-dynamic'");
    return this.#every(
      use,
      (sources) => isDynamic(sources) || sources.some((source) => matchesUrl(source, new URL(url), this.#self)),
    );
  }

  allowsRequest({ kind, url }: RequestInit): boolean {
    return !CONNECTIONS.has(kind) || this.allowsUrl('connect', url);
  }
}
