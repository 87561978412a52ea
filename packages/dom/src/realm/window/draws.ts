// Notes what the page takes from the clock and from chance, so that a move can give it the same again.
import type { DrawSource, Draws } from '@lp/web/engine/trace';
import { call, plainJson } from '../bridge.js';
import { defineGlobal } from '../globals.js';
import { afterTask } from '../tasks.js';

/** A task that draws more from one source is spinning or animating. */
const DRAWS_PER_TASK = 2000;

const { construct } = Reflect;
const { now } = Date;
const { random } = Math;

let task: { timer?: number; draws: Draws } | undefined;

export function drawn<Value extends number | string>(source: DrawSource, value: Value): Value {
  task ??= { draws: {} };
  const values = task.draws[source] ?? [];
  if (values.length < DRAWS_PER_TASK) values[values.length] = value;
  task.draws[source] = values;
  return value;
}

export function timerFired(delay: number): void {
  task = { timer: delay, draws: task?.draws ?? {} };
}

afterTask(() => {
  if (task) call('trace', plainJson(task));
  task = undefined;
});

const clock = (): number => drawn('clock', now());
Math.random = new Proxy(random, { apply: () => drawn('random', random()) });
Object.assign(Date, { now: new Proxy(now, { apply: clock }) });
Date.prototype.constructor = new Proxy(Date, {
  construct: (target, args, newTarget) => construct(target, args.length > 0 ? args : [clock()], newTarget),
});
defineGlobal('Date', Date.prototype.constructor);
