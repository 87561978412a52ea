import { LpError, toLpError } from '@lp/base/errors';
import { onAbort } from '@lp/base/time';
import { checkOptions } from './arguments.js';
import { closedError } from './context.js';
import { Driver } from './driver.js';
import type { Tab } from './tab.js';
import type { CallOptions } from './types.js';

export const LOAD_MS = 30_000;
export const WAIT_MS = 5000;
/** Timers overflow above this. */
const LONGEST_MS = 2 ** 31 - 1;

export function abortError({ reason }: AbortSignal): LpError {
  const error = toLpError(reason);
  return error.code === 'internal' ? toLpError(new DOMException('', 'AbortError')) : error;
}

function lateError({ tab, awaited }: Driver, ms: number): LpError {
  const url = (tab.phase.is === 'navigating' && tab.phase.url) || tab.current?.document.url;
  const problem = awaited ? `was still waiting for ${awaited} after` : 'did not answer within';
  return new LpError('network_timeout', `${url ?? 'The page'} ${problem} ${ms / 1000} s.`, {
    hint: 'Check that the site is up, or allow more time.',
    url,
  });
}

/** Makes the calls on one tab take turns, and bounds each by its timeout and signal. */
export class Calls {
  readonly #tab: Tab;
  #last: Promise<unknown> = Promise.resolve();

  constructor(tab: Tab) {
    this.#tab = tab;
  }

  /** For a call whose `timeout` is the wait for an element. The page has its usual time on top, to load. */
  async waiting<T>(options: CallOptions | undefined, work: (driver: Driver, ms: number) => Promise<T>): Promise<T> {
    checkOptions(options);
    const ms = options?.timeout ?? WAIT_MS;
    return this.run({ signal: options?.signal, timeout: 2 * ms + LOAD_MS }, (driver) => work(driver, ms));
  }

  /** A failure comes from a later turn, and so is given the stack of the call. */
  async run<T>(options: CallOptions | undefined, work: (driver: Driver) => Promise<T>): Promise<T> {
    checkOptions(options);
    const call = new Error();
    try {
      return await this.#inTurn(options, work);
    } catch (error) {
      const failure = error as LpError;
      failure.stack = call.stack?.replace(/^.*/, () => String(failure));
      throw failure;
    }
  }

  #inTurn<T>({ timeout = LOAD_MS, signal }: CallOptions = {}, work: (driver: Driver) => Promise<T>): Promise<T> {
    const tab = this.#tab;
    const previous = this.#last;
    const controller = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    let started = false;
    let stopListening = (): void => {};
    tab.calls++;
    const result = new Promise<T>((resolve, reject) => {
      const giveUp = (error: LpError): void => {
        controller.abort(error);
        if (started) tab.rest();
        reject(error);
      };
      stopListening = onAbort(signal, () => giveUp(abortError(signal as AbortSignal)));
      previous
        .then(() => {
          controller.signal.throwIfAborted();
          if (tab.closed) throw closedError('page');
          started = true;
          const driver = new Driver(tab, controller.signal);
          // A long flow takes long to move. Its call is late only when the replay has stopped getting on.
          const watch = (replayedBefore: number): void => {
            const look = () =>
              driver.replayed > replayedBefore ? watch(driver.replayed) : giveUp(lateError(driver, timeout));
            timer = setTimeout(look, Math.min(timeout, LONGEST_MS));
          };
          if (timeout > 0) watch(0);
          return work(driver);
        })
        .then(resolve, (error) => reject(toLpError(error)));
    }).finally(() => {
      tab.calls--;
      clearTimeout(timer);
      stopListening();
    });
    // The outcomes are dropped, or each would keep all earlier results alive.
    this.#last = Promise.allSettled([previous, result]).then(() => {});
    return result;
  }
}
