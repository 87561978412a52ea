import { type ErrorCode, LpError } from './errors.js';

const MIB = 1024 * 1024;

/** Every limit, set above what real pages need. The manual's table is generated from this one. */
export const LIMITS = {
  transferBytes: { value: 64 * MIB, code: 'body_too_large', what: 'bytes of one response as sent' },
  bodyBytes: { value: 128 * MIB, code: 'body_too_large', what: 'bytes of one response after decompression' },
  redirects: { value: 20, code: 'too_many_redirects', what: 'redirects in a row' },
  requests: { value: 5000, code: 'too_many_requests', what: 'requests from one document before it is ready' },
  domNodes: { value: 1_000_000, code: 'dom_too_large', what: 'nodes in one document' },
  domDepth: { value: 2000, code: 'dom_too_deep', what: 'levels of nested elements' },
  scriptMs: {
    value: 15_000,
    code: 'script_time_limit',
    what: 'milliseconds of wall time that a page runs without yielding',
  },
  pageMemoryBytes: { value: 1024 * MIB, code: 'memory_limit', what: 'bytes of memory in one page process' },
  scriptBytes: { value: 10 * MIB, code: 'input_too_large', what: 'bytes in a script file' },
  schemaBytes: { value: MIB, code: 'input_too_large', what: 'bytes in an extract schema' },
} as const satisfies Record<string, { value: number; code: ErrorCode; what: string }>;

export type Limits = Record<keyof typeof LIMITS, number>;

export const DEFAULT_LIMITS = Object.fromEntries(
  Object.entries(LIMITS).map(([name, { value }]) => [name, value]),
) as Limits;

export function limitError(name: keyof Limits, limits: Limits, url?: string): LpError {
  const { code, what } = LIMITS[name];
  return new LpError(code, `Over the limit of ${limits[name]} ${what}${url ? ` at ${url}` : ''}.`, {
    hint: `If that is expected, raise it with --limit ${name}=N (the limits option in code).`,
    url,
  });
}
