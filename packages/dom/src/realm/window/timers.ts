import { TRACED_TIMER_MS } from '@lp/web/engine/trace';
import { FRAME_MS } from '../../services.js';
import { call, plainJson } from '../bridge.js';
import { defineGlobals } from '../globals.js';
import { reportError } from '../report.js';
import { schedule, unschedule } from '../tasks.js';
import { timerFired } from './draws.js';

type Handler = (...args: unknown[]) => void;

const { apply } = Reflect;
const { then } = Promise.prototype;
const settled = Object.defineProperty(Promise.resolve(), 'constructor', { value: undefined });

/** From a timer's id to its next task. */
const timers = new Map<number, number>();
let lastId = 0;

function setTimer(handler: unknown, delay: number, args: unknown[] = [], repeats = false): number {
  const id = ++lastId;
  const run = () => {
    if (repeats) timers.set(id, schedule(run, delay, 'timer'));
    else timers.delete(id);
    if (delay >= TRACED_TIMER_MS) timerFired(delay);
    if (typeof handler === 'function') apply(handler, globalThis, args);
    else if (call('allowsScript', plainJson({ use: 'eval' }))) call('runInline', `${handler}`);
  };
  timers.set(id, schedule(run, delay, 'timer'));
  return id;
}

function clearTimer(id: unknown): void {
  const task = timers.get(Number(id));
  if (task !== undefined) unschedule(task);
  timers.delete(Number(id));
}

function callSafely(callback: Handler, ...args: unknown[]): void {
  try {
    apply(callback, undefined, args);
  } catch (error) {
    reportError(error);
  }
}

function checked(callback: unknown): Handler {
  if (typeof callback !== 'function') throw new TypeError('The callback provided as parameter 1 is not a function.');
  return callback as Handler;
}

// Each frame callback is a timer of its own, so that an endless loop does not hide a new one that lp must wait for.
let frameAt = Number.NEGATIVE_INFINITY;

export function nextFrameTime(): number {
  const now = call('now');
  if (frameAt <= now) frameAt = Math.max(frameAt + FRAME_MS, now + 2);
  return frameAt;
}

function requestAnimationFrame(callback: unknown): number {
  const handler = checked(callback);
  const time = nextFrameTime();
  const id = ++lastId;
  const run = () => timers.delete(id) && handler(time);
  timers.set(id, schedule(run, time, 'frame'));
  return id;
}

defineGlobals({
  setTimeout: (handler: unknown, timeout = 0, ...args: unknown[]) => setTimer(handler, Math.max(timeout | 0, 0), args),
  setInterval: (handler: unknown, timeout = 0, ...args: unknown[]) =>
    setTimer(handler, Math.max(timeout | 0, 1), args, true),
  clearTimeout: (id: unknown) => clearTimer(id),
  clearInterval: (id: unknown) => clearTimer(id),
  requestAnimationFrame,
  cancelAnimationFrame: (id: unknown) => clearTimer(id),
  requestIdleCallback(callback: unknown) {
    const handler = checked(callback);
    const run = () => {
      const end = call('now') + 50;
      handler({ didTimeout: false, timeRemaining: () => Math.max(0, end - call('now')) });
    };
    return setTimer(run, 1);
  },
  cancelIdleCallback: (id: unknown) => clearTimer(id),
  queueMicrotask(callback: unknown) {
    const handler = checked(callback);
    apply(then, settled, [() => callSafely(handler)]);
  },
  reportError: (error: unknown) => reportError(error),
});
