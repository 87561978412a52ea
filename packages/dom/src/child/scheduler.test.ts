import { expect, test } from 'vitest';
import { Scheduler } from './scheduler.js';

/** How many times a timer that always sets the next one runs before the page counts as ready. */
function awaitedRuns(delay: number, changesContent: boolean) {
  const scheduler = new Scheduler();
  for (let runs = 0; ; runs++) {
    const { due } = scheduler.setTimer('page', () => {}, delay);
    if (!scheduler.isBusy(due - delay)) return runs;
    scheduler.take(due);
    if (changesContent) scheduler.noteChange();
  }
}

test.each([
  ['a long timer', 600, true, 0],
  ['a poll that changes nothing', 200, false, 3],
  ['a quick one', 20, false, 5],
  ['a clock', 250, true, 5],
])('%s', (_, delay, changesContent, runs) => {
  expect(awaitedRuns(delay, changesContent)).toBe(runs);
});

test('timers run by their time and then in order, and cancelled ones never', () => {
  const scheduler = new Scheduler();
  const timers = [30, 10, 20, 10, 10].map((due, name) => scheduler.setTimer(name, () => {}, 0, due));
  scheduler.cancel(timers[3]);
  expect(timers.map(() => scheduler.take(100)?.owner)).toEqual([1, 4, 2, 0, undefined]);
});
