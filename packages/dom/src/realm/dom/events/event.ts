import { asInterface, constants } from '../idl.js';
import { STATE } from '../slots.js';
import type { EventTarget } from './event-target.js';

export type EventInit = { bubbles?: boolean; cancelable?: boolean; composed?: boolean; [member: string]: unknown };

export interface EventState {
  type: string;
  bubbles: boolean;
  cancelable: boolean;
  composed: boolean;
  /** The members of a subclass. */
  members: Record<string, unknown>;
  timeStamp: number;
  trusted: boolean;
  phase: number;
  target: EventTarget | null;
  currentTarget: EventTarget | null;
  /** Empty unless it is being dispatched. */
  path: EventTarget[];
  cancelled: boolean;
  passive: boolean;
  stopped: boolean;
  stoppedAtOnce: boolean;
}

export class Event {
  declare [STATE]: EventState;

  constructor(type: string, init?: EventInit | null) {
    if (type === undefined)
      throw new TypeError("Failed to construct 'Event': 1 argument required, but only 0 present.");
    this[STATE] = {
      type: String(type),
      bubbles: !!init?.bubbles,
      cancelable: !!init?.cancelable,
      composed: !!init?.composed,
      members: {},
      timeStamp: performance.now(),
      trusted: false,
      phase: 0,
      target: null,
      currentTarget: null,
      path: [],
      cancelled: false,
      passive: false,
      stopped: false,
      stoppedAtOnce: false,
    };
  }

  get type() {
    return this[STATE].type;
  }
  get bubbles() {
    return this[STATE].bubbles;
  }
  get cancelable() {
    return this[STATE].cancelable;
  }
  get composed() {
    return this[STATE].composed;
  }
  get timeStamp() {
    return this[STATE].timeStamp;
  }
  get isTrusted() {
    return this[STATE].trusted;
  }
  get eventPhase() {
    return this[STATE].phase;
  }
  get target() {
    return this[STATE].target;
  }
  get srcElement() {
    return this[STATE].target;
  }
  get currentTarget() {
    return this[STATE].currentTarget;
  }
  get defaultPrevented() {
    return this[STATE].cancelled;
  }
  get returnValue() {
    return !this[STATE].cancelled;
  }
  set returnValue(value) {
    if (!value) cancel(this);
  }
  get cancelBubble() {
    return this[STATE].stopped;
  }
  set cancelBubble(value) {
    if (value) this[STATE].stopped = true;
  }

  composedPath() {
    return this[STATE].path.slice();
  }
  preventDefault() {
    cancel(this);
  }
  stopPropagation() {
    this[STATE].stopped = true;
  }
  stopImmediatePropagation() {
    this[STATE].stopped = true;
    this[STATE].stoppedAtOnce = true;
  }
  initEvent(type: string, bubbles = false, cancelable = false) {
    if (this[STATE].phase) return;
    Object.assign(this[STATE], {
      type: String(type),
      bubbles: !!bubbles,
      cancelable: !!cancelable,
      cancelled: false,
      trusted: false,
    });
  }
}
constants(asInterface('Event', Event), { NONE: 0, CAPTURING_PHASE: 1, AT_TARGET: 2, BUBBLING_PHASE: 3 });

export function cancel({ [STATE]: state }: Event): void {
  if (state.cancelable && !state.passive) state.cancelled = true;
}
