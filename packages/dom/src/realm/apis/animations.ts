// The Web Animations API. Nothing moves, but an animation takes its time and then finishes.
import { fire } from '../dom/events/dispatch.js';
import { EventTarget } from '../dom/events/event-target.js';
import { defineHandlers } from '../dom/events/handlers.js';
import { type Deferred, deferred, domError, interfaces } from '../dom/idl.js';
import type { Element } from '../dom/nodes/element.js';
import { schedule, unschedule } from '../tasks.js';

type Timing = { duration?: number | string; delay?: number; iterations?: number };

export class KeyframeEffect {
  readonly #timing: Timing;

  constructor(
    readonly target: Element | null,
    private keyframes: unknown,
    timing?: number | Timing,
  ) {
    this.#timing = typeof timing === 'object' ? { ...timing } : { duration: timing };
  }

  getKeyframes() {
    return Array.isArray(this.keyframes) ? this.keyframes : [];
  }
  setKeyframes(keyframes: unknown) {
    this.keyframes = keyframes;
  }
  getTiming() {
    return { ...this.#timing };
  }
  updateTiming(timing: Timing) {
    Object.assign(this.#timing, timing);
  }
  getComputedTiming() {
    const { delay = 0, iterations = 1 } = this.#timing;
    const duration = Number(this.#timing.duration) || 0;
    return { ...this.#timing, delay, iterations, duration, endTime: delay + (duration && duration * iterations) };
  }
}

const running = new Set<Animation>();

export class Animation extends EventTarget {
  id = '';
  playState = 'idle';
  playbackRate = 1;
  currentTime: number | null = null;
  startTime: number | null = null;
  #finished: Deferred<Animation> | undefined;
  #timer = 0;

  constructor(public effect: KeyframeEffect | null = null) {
    super();
  }

  get ready() {
    return Promise.resolve(this);
  }
  get finished() {
    this.#finished ??= deferred();
    if (this.playState === 'finished') this.#finished.resolve(this);
    return this.#finished.promise;
  }

  #enter(playState: string): void {
    unschedule(this.#timer);
    this.playState = playState;
    if (playState === 'running' || playState === 'paused') running.add(this);
    else running.delete(this);
  }

  play() {
    if (this.playState === 'finished') this.#finished = undefined;
    this.#enter('running');
    this.currentTime = 0;
    const endTime = this.effect?.getComputedTiming().endTime ?? 0;
    if (Number.isFinite(endTime)) this.#timer = schedule(() => this.finish(), endTime, 'timer');
  }
  reverse() {
    this.play();
  }
  pause() {
    this.#enter('paused');
  }
  commitStyles() {}
  persist() {}

  finish() {
    this.#enter('finished');
    this.currentTime = this.effect?.getComputedTiming().endTime ?? 0;
    this.#finished?.resolve(this);
    this.#timer = schedule(() => fire(this, 'finish'), 0, 'task');
  }

  cancel() {
    if (this.playState === 'idle') return;
    this.#enter('idle');
    this.#finished?.promise.catch(() => {});
    this.#finished?.reject(domError('AbortError', 'The user aborted a request.'));
    this.#finished = undefined;
    schedule(() => fire(this, 'cancel'), 0, 'task');
  }
}
defineHandlers(Animation.prototype, ['finish', 'cancel']);
interfaces({ Animation, KeyframeEffect });

export function animate(element: Element, keyframes: unknown, timing?: number | Timing): Animation {
  const animation = new Animation(new KeyframeEffect(element, keyframes, timing));
  animation.play();
  return animation;
}

export const animationsOf = (element?: Element): Animation[] =>
  [...running].filter(({ effect }) => !element || effect?.target === element);
