import type { ErrorCode } from '@lp/base/errors';
import type { Outcome } from './types.js';

const FIRST_WAIT_MS = 500;
const LONGEST_BACKOFF_MS = 30_000;
/** A server that asks for more than this is not waited for. */
const LONGEST_WAIT_MS = 10 * 60_000;
const PASSING_STATUSES = new Set([408, 429, 500, 502, 503, 504]);
const PASSING_FAULTS = new Set<ErrorCode>(['connection', 'network_timeout', 'page_crashed', 'browser_crashed']);

/** Retry-After holds seconds or a date. */
export function parseRetryAfter(header: string | undefined, now = Date.now()): number | undefined {
  if (header === undefined) return undefined;
  const ms = /^\d+(\.\d+)?$/.test(header) ? Number(header) * 1000 : Date.parse(header) - now;
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}

/** Milliseconds until the next try, if there is one, and how long the whole host is left alone. */
export function planRetry(outcome: Outcome, retriesMade: number, retries: number): { again?: number; pause?: number } {
  const { status, error, retryAfter } = outcome.result;
  // A page that came and then ran out of time would only do so again.
  const wasSilent = error?.code === 'timeout' && status === null;
  const mayPass =
    wasSilent || PASSING_STATUSES.has(status ?? 0) || (error && PASSING_FAULTS.has(error.code)) || outcome.robotsFailed;
  const asked = parseRetryAfter(retryAfter);
  if (!mayPass || (asked ?? 0) > LONGEST_WAIT_MS) return {};
  const wait = asked ?? Math.min(FIRST_WAIT_MS * 2 ** retriesMade, LONGEST_BACKOFF_MS);
  return {
    again: retriesMade < retries && !outcome.wrote ? wait : undefined,
    pause: asked !== undefined || status === 429 ? wait : 0,
  };
}
