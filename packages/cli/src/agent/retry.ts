import { setTimeout as sleep } from 'node:timers/promises';
import { LpError } from '@lp/core/base';
import { APICallError } from 'ai';

const TRIES = 4;
const FIRST_WAIT_MS = 2000;
/** A provider that asks for longer has run out of quota for the hour or the day. */
const LONGEST_WAIT_MS = 10 * 60_000;

function askedWait({ responseHeaders: headers = {} }: APICallError): number {
  const { 'retry-after': after, 'retry-after-ms': ms } = headers;
  return (
    Number(ms ?? Number.NaN) ||
    (/^[\d.]+$/.test(after ?? '') ? Number(after) * 1000 : Date.parse(after ?? '') - Date.now())
  );
}

/** Undefined where waiting does not help, as with a server that is not there. */
function waitAfter(error: unknown, tries: number): number | undefined {
  const usual = FIRST_WAIT_MS * 2 ** (tries - 1);
  if (error instanceof LpError)
    return error.code === 'connection' && (error.cause as NodeJS.ErrnoException)?.code !== 'ECONNREFUSED'
      ? usual
      : undefined;
  if (!APICallError.isInstance(error) || !error.isRetryable) return undefined;
  const asked = askedWait(error);
  if (Number.isNaN(asked)) return usual;
  return asked <= LONGEST_WAIT_MS ? Math.max(0, asked) : undefined;
}

/** The SDK's own retries ignore a Retry-After of a minute or more, which is the usual one. */
export async function withRetries<T>(
  request: () => Promise<T>,
  explain: (error: unknown, tries: number) => Error,
  signal: AbortSignal | undefined,
): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await request();
    } catch (thrown) {
      signal?.throwIfAborted();
      // The SDK wraps a failure of the network in an error of its own.
      const { cause } = thrown as Error;
      const error = cause instanceof LpError ? cause : thrown;
      const wait = tries < TRIES ? waitAfter(error, tries) : undefined;
      if (wait === undefined) throw explain(error, tries);
      await sleep(wait, undefined, { signal }).catch(() => signal?.throwIfAborted());
    }
  }
}
