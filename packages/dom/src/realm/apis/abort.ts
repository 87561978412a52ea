import { fire } from '../dom/events/dispatch.js';
import { addListener, EventTarget } from '../dom/events/event-target.js';
import { defineHandlers } from '../dom/events/handlers.js';
import { domError, interfaces } from '../dom/idl.js';
import { STATE } from '../dom/slots.js';
import { schedule } from '../tasks.js';

function abort(
  signal: AbortSignal,
  reason: unknown = domError('AbortError', 'signal is aborted without reason'),
): AbortSignal {
  if (signal[STATE]) return signal;
  signal[STATE] = { reason };
  fire(signal, 'abort');
  return signal;
}

export const onAbort = (signal: AbortSignal, callback: () => void): void =>
  addListener(signal, 'abort', { callback, capture: false }, true);

export class AbortSignal extends EventTarget {
  declare [STATE]?: { reason: unknown };

  static abort(reason?: unknown) {
    return abort(new AbortSignal(), reason);
  }

  static timeout(ms: number) {
    const signal = new AbortSignal();
    schedule(() => abort(signal, domError('TimeoutError', 'signal timed out')), Number(ms) || 0, 'timer');
    return signal;
  }

  static any(sources: Iterable<AbortSignal>) {
    const signal = new AbortSignal();
    for (const source of sources) {
      if (source.aborted) return abort(signal, source.reason);
      onAbort(source, () => abort(signal, source.reason));
    }
    return signal;
  }

  get aborted() {
    return !!this[STATE];
  }
  get reason() {
    return this[STATE]?.reason;
  }
  throwIfAborted() {
    if (this[STATE]) throw this[STATE].reason;
  }
}
defineHandlers(AbortSignal.prototype, ['abort']);

export class AbortController {
  readonly #signal = new AbortSignal();

  get signal() {
    return this.#signal;
  }
  abort(reason?: unknown) {
    abort(this.#signal, reason);
  }
}
interfaces({ AbortSignal, AbortController });
