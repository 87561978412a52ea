// What a document tells lp about itself.
import type { Signal } from '@lp/web/engine/contract';
import { call } from './bridge.js';

const signalled = new Set<string>();
let isReporting = false;
let passError: ((message: string, filename: string) => void) | undefined;

/** A worker's uncaught errors go to its owner, and not straight to lp. */
export function passErrorsTo(owner: typeof passError): void {
  passError = owner;
}

/** The `evaluate` calls that have not yet given their result. */
export const evaluations = new Set<number>();

/** Each reason is sent once. While `evaluate` runs, its result may rest on the fake, so every signal is certain. */
export function signal(given: Signal['strength'], reason: string): void {
  const strength = evaluations.size > 0 ? 'certain' : given;
  if (signalled.has(strength + reason)) return;
  signalled.add(strength + reason);
  call('signal', strength, reason);
}

/** Never throws, whatever the page threw. */
export function describeError(error: unknown): string {
  try {
    const { name, message } = Object(error) as Partial<Error>;
    return typeof message === 'string' ? `${name ?? 'Error'}: ${message}` : String(error);
  } catch {
    return 'An exception that cannot be shown';
  }
}

/** Reports an exception that nothing caught: to the window's `error` listeners, and then to lp. */
export function reportError(error: unknown, filename = ''): void {
  const text = describeError(error);
  if (!isReporting) {
    isReporting = true;
    try {
      const event = new ErrorEvent('error', { message: `Uncaught ${text}`, error, filename, cancelable: true });
      if (!globalThis.dispatchEvent(event)) return;
    } catch {
      // The page has broken its own events; lp still hears of the exception.
    } finally {
      isReporting = false;
    }
  }
  if (passError) passError(`Uncaught ${text}`, filename);
  else call('pageError', text);
}

export function reportRejection(promise: Promise<unknown>, reason: unknown): void {
  const event = Object.assign(new Event('unhandledrejection', { cancelable: true }), { promise, reason });
  if (globalThis.dispatchEvent(event)) call('pageError', describeError(reason));
}
