// Runs inside a rebuilt page. `createPlayer` is sent as source text, so it may use nothing outside itself.
import type { DrawSource, Draws } from '@lp/web/engine/trace';

/** One document's part of a journal. An index is a position among the journal's entries. */
export interface Tape {
  /** What it drew after each step, outside of timers. Loading is step -1. */
  steps: Record<number, Draws>;
  timers: { index: number; at: number; delay: number; draws: Draws }[];
}

/** Gives a page the clock and the random values that it had, and fires its timers when the journal says. */
export interface Player {
  /** The page is about to get the step at this index, or an answer. */
  reach(at: number, step?: number): void;
  /** Fires the timers that fired before this index. */
  fireUntil(index: number): Promise<void>;
  /** Lets the short timers go, for a page that waits for one that the journal does not have. */
  releaseShort(): void;
  /** Gives the page the real clock, real chance, and its timers with the time that they had left at `at`. */
  finish(at: number): void;
}

export function createPlayer(tape: Tape, rule: { startedAt: number; tracedMs: number; shortMs: number }): Player {
  /** How long a page may take to set a timer that the journal fires, and how often that is looked for. */
  const PATIENCE_MS = 300;
  const LOOK_MS = 10;
  type Held = { run(): void; delay: number; due: number; repeats: boolean };

  const { setTimeout, setInterval, clearTimeout, MessageChannel, reportError } = window;
  const NativeDate = Date;
  const realNow = Date.now;
  let isPlaying = true;
  let stepDraws = tape.steps[-1] ?? {};
  let timerDraws: Draws | undefined;
  /** The page's clock runs on from the last time that the journal gave. */
  let behind = realNow() - rule.startedAt;
  const now = (): number => realNow() - behind;
  const setClock = (at: number): void => {
    behind = realNow() - at;
  };

  const draw = <Value>(source: DrawSource): Value | undefined =>
    isPlaying ? ((timerDraws ?? stepDraws)[source]?.shift() as Value) : undefined;
  function clock(): number {
    const recorded = draw<number>('clock');
    if (recorded !== undefined) setClock(recorded);
    return recorded ?? now();
  }
  function patch(owner: object | undefined, name: string, call: (native: () => never, args: never[]) => unknown): void {
    const native = owner && Reflect.get(owner, name);
    const apply = (_: unknown, self: unknown, args: never[]) =>
      call(() => Reflect.apply(native, self, args) as never, args);
    if (native) Reflect.set(owner, name, new Proxy(native, { apply }));
  }
  patch(Math, 'random', (native) => draw('random') ?? native());
  patch(Crypto.prototype, 'randomUUID', (native) => draw('uuid') ?? native());
  patch(Crypto.prototype, 'getRandomValues', (native) => {
    const view: ArrayBufferView = native();
    const bytes = draw<string>(`bytes ${view.byteLength}`) ?? '';
    new Uint8Array(view.buffer, view.byteOffset, view.byteLength).set(Array.from(bytes, (byte) => byte.charCodeAt(0)));
    return view;
  });
  patch(Date, 'now', clock);
  window.Date = NativeDate.prototype.constructor = new Proxy(NativeDate, {
    construct: (target, args, newTarget) => Reflect.construct(target, args.length > 0 ? args : [clock()], newTarget),
  });

  /** By the id that the page knows, in the order in which they were set. */
  const held = new Map<number, Held>();
  /** The real ids of timers that were held. */
  const released = new Map<number, number>();
  /** How many firings of each delay are to come. */
  const coming = new Map<number, number>();
  for (const { delay } of tape.timers) coming.set(delay, (coming.get(delay) ?? 0) + 1);
  const missed = new Set<number>();
  let nextTimer = 0;

  for (const name of ['setTimeout', 'setInterval'])
    patch(window, name, (native, [callback, timeout = 0, ...args]) => {
      const delay = timeout | 0;
      // A short timer that the journal never fires is this engine's own, and the next step may need it.
      const isJournaled = delay > rule.shortMs || (delay >= rule.tracedMs && coming.get(delay));
      if (!isPlaying || !isJournaled || typeof callback !== 'function') return native();
      const id = setTimeout(() => {});
      clearTimeout(id);
      const run = () => Reflect.apply(callback, window, args);
      held.set(id, { run, delay, due: now() + delay, repeats: name === 'setInterval' });
      return id;
    });
  for (const name of ['clearTimeout', 'clearInterval'])
    patch(window, name, (native, [id]) => {
      held.delete(Number(id));
      clearTimeout(released.get(Number(id)));
      return native();
    });

  function release(id: number, { run, delay, due, repeats }: Held): void {
    const start = (): void => {
      if (repeats) released.set(id, setInterval(run, delay));
      run();
    };
    held.delete(id);
    released.set(id, setTimeout(start, due - now()));
  }

  /** Resolves after the microtasks, and sooner than a nested timer would. */
  const nextTask = (): Promise<unknown> =>
    new Promise((done) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = done;
      port2.postMessage(0);
    });

  /** Timers of one delay fire in the order in which they were set. A delay that the page works out may differ. */
  async function find(delay: number, at: number): Promise<[number, Held] | undefined> {
    for (let waited = 0; ; waited += LOOK_MS) {
      const same = [...held].find(([, timer]) => timer.delay === delay);
      if (same) return same;
      if (waited >= PATIENCE_MS || missed.has(delay)) break;
      await new Promise((done) => setTimeout(done, LOOK_MS));
    }
    missed.add(delay);
    return [...held].find(([, timer]) => !coming.get(timer.delay) && timer.due <= at + rule.tracedMs);
  }

  async function fire({ at, delay, draws }: Tape['timers'][number]): Promise<void> {
    const [id = 0, timer] = (await find(delay, at)) ?? [];
    coming.set(delay, (coming.get(delay) ?? 1) - 1);
    setClock(at);
    if (!timer) return;
    held.delete(id);
    if (timer.repeats) held.set(id, { ...timer, due: at + timer.delay });
    timerDraws = draws;
    try {
      timer.run();
    } catch (error) {
      reportError(error);
    }
    await nextTask();
    timerDraws = undefined;
  }

  return {
    reach(at, step) {
      setClock(at);
      if (step !== undefined) stepDraws = tape.steps[step] ?? {};
    },
    async fireUntil(index) {
      for (let next = tape.timers[nextTimer]; next && next.index < index; next = tape.timers[++nextTimer])
        await fire(next);
    },
    releaseShort() {
      for (const [id, timer] of held) if (timer.delay <= rule.shortMs) release(id, timer);
    },
    finish(at) {
      setClock(at);
      for (const [id, timer] of held) release(id, timer);
      isPlaying = false;
      behind = 0;
    },
  };
}
