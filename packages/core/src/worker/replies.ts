import { type ErrorCode, toLpError, verdictOf } from '@lp/base/errors';
import { Refusal } from '../server/access.js';

const STATUSES: Partial<Record<ErrorCode, number>> = {
  usage: 400,
  bad_url: 400,
  bad_schema: 400,
  bad_selector: 400,
  blocked: 403,
  private_address: 403,
  robots: 403,
  input_too_large: 413,
  busy: 429,
  // The caller has gone. This is the status that nginx logs for it.
  aborted: 499,
  internal: 500,
  closed: 503,
  timeout: 504,
  network_timeout: 504,
};

/** A page that loaded but did not hold what was asked for is still an answer. */
export const statusOf = (code: ErrorCode) => STATUSES[code] ?? (verdictOf(code) === 'failed' ? 200 : 502);

export const json = (body: unknown, status = 200, headers: Record<string, string> = {}) =>
  new Response(`${JSON.stringify(body)}\n`, {
    status,
    headers: { 'content-type': 'application/json', 'cache-control': 'no-store', ...headers },
  });

export function failure(thrown: unknown): Response {
  if (thrown instanceof Refusal) {
    const { status, message, hint, headers } = thrown;
    return json({ error: { code: status === 403 ? 'blocked' : 'usage', message, hint } }, status, headers);
  }
  const error = toLpError(thrown);
  return json({ error }, statusOf(error.code), error.code === 'busy' ? { 'retry-after': '1' } : {});
}
