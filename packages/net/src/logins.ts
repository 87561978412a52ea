// The user and password of a URL, as Basic authentication (RFC 7617) or, once a server asks for it, Digest (RFC 7616).
import { LRUCache } from 'lru-cache';
import { fromLatin1 } from './body.js';
import { basicAuthorization, fromWire } from './headers.js';
import type { Transport } from './transport.js';
import { percentDecode } from './url.js';

const HASHES: Record<string, string> = { MD5: 'md5', 'SHA-256': 'sha256', 'SHA-512-256': 'sha512-256' };
/** A scheme's name, or one of its parameters. */
const CHALLENGE_PART = /([\w-]+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,]*))|([\w-]+)/g;

type Challenge = Partial<Record<'scheme' | 'realm' | 'nonce' | 'opaque' | 'qop' | 'algorithm', string>>;

interface Login {
  /** One character for each byte. */
  username: string;
  password: string;
  basic: string;
  digest?: Challenge & { count: number };
}

function challengesIn(header: string): Challenge[] {
  const challenges: Record<string, string>[] = [];
  for (const [, name = '', quoted, bare = '', scheme] of header.matchAll(CHALLENGE_PART)) {
    const last = challenges.at(-1);
    if (scheme) challenges.push({ scheme: scheme.toLowerCase() });
    else if (last) last[name.toLowerCase()] = quoted?.replace(/\\(.)/g, '$1') ?? bare;
  }
  return challenges;
}

const hashOf = ({ algorithm = 'MD5' }: Challenge): string | undefined =>
  HASHES[algorithm.toUpperCase().replace(/-SESS$/, '')];

/** As in Chromium, `auth-int` alone is not answered. */
const canAnswer = (challenge: Challenge): boolean =>
  challenge.scheme === 'digest' &&
  hashOf(challenge) !== undefined &&
  /(^|,)\s*auth\s*(,|$)/.test(challenge.qop ?? 'auth');

const quoted = (text = ''): string => `"${text.replace(/["\\]/g, '\\$&')}"`;

/** The logins of a browser, by origin. */
export class Logins {
  readonly #logins = new LRUCache<string, Login>({ max: 1000 });

  constructor(private readonly transport: Pick<Transport, 'hash'>) {}

  add(url: URL): void {
    const [username, password] = [percentDecode(url.username), percentDecode(url.password)];
    const { digest } = this.#logins.get(url.origin) ?? {};
    this.#logins.set(url.origin, { username, password, basic: basicAuthorization(url), digest });
  }

  get({ origin }: URL): { username: string; password: string } | undefined {
    const login = this.#logins.get(origin);
    return login && { username: fromWire(login.username), password: fromWire(login.password) };
  }

  /** Takes the WWW-Authenticate of a 401, and says whether the request can now be sent with another answer. */
  challenged({ origin }: URL, header = ''): boolean {
    const login = this.#logins.get(origin);
    const challenge = login && this.transport.hash && challengesIn(header).find(canAnswer);
    if (!challenge) return false;
    login.digest = { ...challenge, count: 0 };
    return true;
  }

  /** The value of Authorization for a request, if there is a login for its origin. */
  authorize(url: URL, method: string): string | undefined {
    const login = this.#logins.get(url.origin);
    if (!login?.digest) return login?.basic;
    const { username, password, digest } = login;
    const { realm = '', nonce = '', opaque, qop, algorithm } = digest;
    const hash = (...parts: unknown[]) => this.transport.hash?.(hashOf(digest) as string, fromLatin1(parts.join(':')));
    const uri = url.pathname + url.search;
    const nc = (++digest.count).toString(16).padStart(8, '0');
    const cnonce = crypto.randomUUID().replaceAll('-', '');
    const secret = hash(username, realm, password);
    const key = /-sess$/i.test(algorithm ?? '') ? hash(secret, nonce, cnonce) : secret;
    const response = hash(key, nonce, ...(qop ? [nc, cnonce, 'auth'] : []), hash(method, uri));
    const fields = [
      ...Object.entries({ username, realm, nonce, uri, response }).map(([name, value]) => `${name}=${quoted(value)}`),
      algorithm && `algorithm=${algorithm}`,
      opaque !== undefined && `opaque=${quoted(opaque)}`,
      qop && `qop=auth, nc=${nc}, cnonce="${cnonce}"`,
    ];
    return `Digest ${fields.filter(Boolean).join(', ')}`;
  }
}
