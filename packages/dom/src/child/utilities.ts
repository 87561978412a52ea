// What a context lacks and the process has, offered over strings.
import type { UrlParts, Utilities } from '../services.js';

type DenoCore = { internal: symbol } & Record<symbol, { core: { runNextTicks(): void } }>;
const deno = (globalThis as { Deno?: DenoCore }).Deno;

/**
 * Runs the microtasks now, and reports unhandled rejections. Left to the event loop they would run outside the
 * script timeout. Neither runtime has a public way to do this.
 */
export const drainMicrotasks: () => void =
  deno?.[deno.internal]?.core.runNextTicks ?? (process as unknown as { _tickCallback(): void })._tickCallback;

export const bytesOf = (binary: string | undefined): Buffer | undefined =>
  binary === undefined ? undefined : Buffer.from(binary, 'latin1');

export function attempt<Result>(run: () => Result): Result | undefined {
  try {
    return run();
  } catch {
    return undefined;
  }
}

export const resolveUrl = (url: string, base?: string): string | undefined => URL.parse(url, base)?.href;

/** Where windows-1252 differs from Latin-1. Some versions of Node decode it as Latin-1. */
const WINDOWS_1252 = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';

export function decode(bytes: Buffer, encoding: string, fatal = false, ignoreBOM = false): string | undefined {
  if (encoding === 'utf-8' && !fatal && bytes[0] !== 0xef) return bytes.toString();
  const decoder = attempt(() => new TextDecoder(encoding, { fatal, ignoreBOM })) ?? new TextDecoder();
  if (decoder.encoding !== 'windows-1252') return attempt(() => decoder.decode(bytes));
  return bytes.toString('latin1').replace(/[\x80-\x9f]/g, (byte) => WINDOWS_1252.charAt(byte.charCodeAt(0) - 0x80));
}

const SETTABLE = /^(protocol|username|password|host|hostname|port|pathname|search|hash)$/;

export const utilities: Utilities = {
  checkpoint: () => drainMicrotasks(),
  encodeUtf8: (text) => Buffer.from(text).toString('latin1'),
  encodingOf: (label) => attempt(() => new TextDecoder(label).encoding),
  decode: (bytes, encoding, fatal, ignoreBom) => decode(Buffer.from(bytes, 'latin1'), encoding, fatal, ignoreBom),
  toBase64: (bytes) => attempt(() => btoa(bytes)),
  fromBase64: (text) => attempt(() => atob(text)),
  randomBytes: (length) => Buffer.from(crypto.getRandomValues(new Uint8Array(length))).toString('latin1'),
  randomUuid: () => crypto.randomUUID(),
  resolveUrl,
  urlParts(text, part, value) {
    const url = new URL(text);
    if (part && SETTABLE.test(part)) Object.assign(url, { [part]: value });
    const { href, origin, protocol, username, password, host, hostname, port, pathname, search, hash } = url;
    const parts: UrlParts = {
      href,
      origin,
      protocol,
      username,
      password,
      host,
      hostname,
      port,
      pathname,
      search,
      hash,
    };
    return JSON.stringify(parts);
  },
  parseQuery: (query) => JSON.stringify([...new URLSearchParams(query)]),
};
