// Asks the kernel for a measurement, and moves the page up if layout lacks something that the answer rests on.

import { ask, call } from '../bridge.js';
import { askStyled } from '../dom/css/published.js';
import { signal } from '../report.js';
import { afterTask } from '../tasks.js';

/** The file of the innermost page script that is running. */
function callingScript(): string {
  const address = /(https?:\/\/[^\s()]+?)(?::\d+){2}/.exec(`${new Error().stack}`)?.[1];
  return address?.replace(/[?#].*/, '') ?? 'the page';
}

export function reportLack(feature: string): void {
  signal('certain', `${callingScript()} measured what rests on ${feature}, which dom does not lay out`);
}

/** Each change in a long flex container, grid, table or paragraph lays it all out, which Chromium does far faster. */
const MOST_MS_IN_A_TASK = 4000;
const READS_PER_LOOK = 64;

let [reads, firstReadAt] = [0, 0];
afterTask(() => {
  reads = 0;
});

function watchTime(): void {
  if (reads++ % READS_PER_LOOK !== 0) return;
  if (reads === 1) firstReadAt = call('now');
  else if (call('now') - firstReadAt > MOST_MS_IN_A_TASK)
    signal('certain', 'the page measures more often than dom can lay it out');
}

export const measure = ((name: never, a: never, b: never, c: never, d: never) => {
  const answer = (askStyled as (...args: unknown[]) => unknown)(name, a, b, c, d);
  watchTime();
  const feature = ask('takeLack');
  if (feature) reportLack(feature);
  return answer;
}) as typeof ask;
