import { AsyncLocalStorage } from 'node:async_hooks';
import { LpError } from '@lp/core/base';

const handlers = new AsyncLocalStorage<() => Promise<void>>();

/** Runs `work` with `onPause` as what its calls of `pause` wait for. */
export const withPauseHandler = <T>(onPause: () => Promise<void>, work: () => T): T => handlers.run(onPause, work);

/**
 * A breakpoint. Under `lp run --session NAME` the command returns, and the workflow waits here for `lp resume`.
 * It does nothing when NODE_ENV is `production`. The argument is accepted for Libretto's sake.
 */
export async function pause(_session?: string): Promise<void> {
  if (process.env.NODE_ENV === 'production') return;
  const handler = handlers.getStore();
  if (handler) return handler();
  throw new LpError('usage', 'pause() was called outside lp run.', {
    hint: 'Run the workflow with "lp run FILE --session NAME", or set NODE_ENV=production to skip pauses.',
  });
}
