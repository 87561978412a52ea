// The Web Animations API. Nothing moves, but an animation takes its time, finishes and may leave its last keyframe.
import { inlineStyleOf, propertyOf } from '../dom/css/declaration.js';
import { askStyled } from '../dom/css/published.js';
import { fire } from '../dom/events/dispatch.js';
import { EventTarget } from '../dom/events/event-target.js';
import { defineHandlers } from '../dom/events/handlers.js';
import { type Deferred, deferred, domError, interfaces, memo } from '../dom/idl.js';
import type { Element } from '../dom/nodes/element.js';
import { NUMBER, STATE } from '../dom/slots.js';
import { schedule, unschedule } from '../tasks.js';

/** Finished animations of one element that still hold its styles. Later ones hide the earlier. */
const MOST_HELD = 16;

type Timing = { duration?: number | string; delay?: number; iterations?: number; fill?: string; direction?: string };

export class KeyframeEffect {
  declare [STATE]: unknown;
  readonly #timing: Timing;

  constructor(
    readonly target: Element | null,
    keyframes: unknown,
    timing?: number | Timing,
  ) {
    this[STATE] = keyframes;
    this.#timing = typeof timing === 'object' ? { ...timing } : { duration: timing };
  }

  getKeyframes() {
    return Array.isArray(this[STATE]) ? this[STATE] : [];
  }
  setKeyframes(keyframes: unknown) {
    this[STATE] = keyframes;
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

/** The declarations of the keyframe at which an effect ends. */
function lastKeyframe(effect: KeyframeEffect, isReversed: boolean): [property: string, value: string][] {
  const { direction = '', iterations = 1 } = effect.getTiming();
  const turnsBack = direction.includes('alternate') && iterations % 2 === 0;
  const at = (direction.includes('reverse') !== isReversed) === turnsBack ? -1 : 0;
  const { [STATE]: keyframes } = effect;
  return Object.entries((Array.isArray(keyframes) ? keyframes.at(at) : keyframes) ?? {}).flatMap(([member, values]) => {
    const property = member.startsWith('--') ? member : member !== 'offset' && propertyOf(member);
    return property ? [[property, `${[values].flat().at(at)}`]] : [];
  });
}

/** Those that are running or paused. */
export const current = new Set<Animation>();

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
    if (playState === 'running' || playState === 'paused') current.add(this);
    else current.delete(this);
    this.#hold(playState === 'finished' && /forwards|both/.test(this.effect?.getTiming().fill ?? ''));
  }

  #hold(isHeld: boolean): void {
    const target = this.effect?.target;
    if (!target || !this.effect) return;
    const held = memo(target, 'held', () => new Map<Animation, string>());
    if (!held.delete(this) && !isHeld) return;
    const declarations = lastKeyframe(this.effect, this.playbackRate < 0).map((pair) => pair.join(':'));
    if (isHeld) held.set(this, declarations.join(';'));
    for (const oldest of held.keys()) if (held.size > MOST_HELD) held.delete(oldest);
    askStyled('holdStyles', target[NUMBER], [...held.values()].join(';'));
  }

  play() {
    if (this.playState === 'finished') this.#finished = undefined;
    this.#enter('running');
    this.currentTime = 0;
    const endTime = this.effect?.getComputedTiming().endTime ?? 0;
    if (Number.isFinite(endTime)) this.#timer = schedule(() => this.finish(), endTime, 'timer');
  }
  reverse() {
    this.playbackRate *= -1;
    this.play();
  }
  pause() {
    this.#enter('paused');
  }
  commitStyles() {
    const { effect, playbackRate } = this;
    if (!effect?.target) return;
    for (const [property, value] of lastKeyframe(effect, playbackRate < 0))
      inlineStyleOf(effect.target).setProperty(property, value);
  }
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
