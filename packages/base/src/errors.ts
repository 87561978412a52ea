/**
 * Every error code, with the verdict it leads to: `failed` when the page or app did not do what was asked,
 * `error` when lp could not try.
 */
export const VERDICTS = {
  // The caller's input
  usage: 'error',
  bad_url: 'error',
  bad_selector: 'error',
  bad_schema: 'error',
  bad_script: 'error',
  bad_file: 'error',
  unset_variable: 'error',
  secret_refused: 'error',
  path_refused: 'error',
  read_only: 'error',
  // The network
  dns: 'error',
  connection: 'error',
  tls: 'error',
  proxy: 'error',
  bad_response: 'error',
  network_timeout: 'error',
  blocked: 'error',
  private_address: 'error',
  robots: 'error',
  cors: 'error',
  unsupported_type: 'error',
  // Limits
  body_too_large: 'error',
  too_many_redirects: 'error',
  too_many_requests: 'error',
  dom_too_large: 'error',
  dom_too_deep: 'error',
  script_time_limit: 'error',
  memory_limit: 'error',
  input_too_large: 'error',
  // Engines and what else lp runs on
  no_page: 'error',
  closed: 'error',
  no_browser: 'error',
  needs_engine: 'error',
  page_crashed: 'error',
  browser_crashed: 'error',
  write_not_repeated: 'error',
  no_model: 'error',
  model: 'error',
  session: 'error',
  io: 'error',
  busy: 'error',
  internal: 'error',
  // The page or app
  http_status: 'failed',
  logged_out: 'failed',
  not_found: 'failed',
  stale_node: 'failed',
  not_actionable: 'failed',
  wait_failed: 'failed',
  evaluate_failed: 'failed',
  verification_failed: 'failed',
  assertion_failed: 'failed',
  required_missing: 'failed',
  script_failed: 'failed',
  budget: 'failed',
  // The run as a whole
  timeout: 'timeout',
  aborted: 'interrupted',
} as const;

export type ErrorCode = keyof typeof VERDICTS;
export type Verdict = (typeof VERDICTS)[ErrorCode];

export interface ErrorDetails {
  /** What to do next. */
  hint: string;
  /** The page or request that it happened on. */
  url?: string;
  cause?: unknown;
}

/** The only error that lp throws on purpose. `code` is stable; `message` names the cause; `hint` is the next step. */
export class LpError extends Error {
  override readonly name = 'LpError';
  readonly code: ErrorCode;
  readonly hint: string;
  readonly url: string | undefined;

  constructor(code: ErrorCode, message: string, { hint, url, cause }: ErrorDetails) {
    super(message, cause === undefined ? undefined : { cause });
    this.code = code;
    this.hint = hint;
    this.url = url;
  }

  toJSON(): ErrorJson {
    return { code: this.code, message: this.message, hint: this.hint };
  }
}

export interface ErrorJson {
  code: ErrorCode;
  message: string;
  hint: string;
}

export const messageOf = (thrown: unknown): string => (thrown instanceof Error ? thrown.message : String(thrown));

/** Gives anything that was thrown a code and a hint. */
export function toLpError(thrown: unknown): LpError {
  if (thrown instanceof LpError) return thrown;
  const name = thrown instanceof Error ? thrown.name : '';
  if (name === 'AbortError') return new LpError('aborted', 'Cancelled.', { hint: 'Run it again when you are ready.' });
  if (name === 'TimeoutError') return new LpError('timeout', 'The time ran out.', { hint: 'Raise the timeout.' });
  if (thrown instanceof Error && 'syscall' in thrown && 'path' in thrown)
    return new LpError('io', thrown.message, {
      hint: 'Check the path, its permissions and free space.',
      cause: thrown,
    });
  return new LpError('internal', messageOf(thrown), {
    hint: 'This is a fault in lp. Please report it.',
    cause: thrown,
  });
}

export const verdictOf = (code: ErrorCode): Verdict => VERDICTS[code];

export const EXIT_CODES = { passed: 0, failed: 1, error: 2, timeout: 3, interrupted: 130 } as const;

export const exitCodeOf = (code: ErrorCode): number => EXIT_CODES[VERDICTS[code]];
