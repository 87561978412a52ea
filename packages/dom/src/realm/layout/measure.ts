// Asks the kernel for a measurement, and moves the page up if layout lacks something that the answer rests on.
import { ask } from '../bridge.js';
import { askStyled } from '../dom/css/published.js';
import { signal } from '../report.js';

/** The file of the innermost page script that is running. */
function callingScript(): string {
  const address = /(https?:\/\/[^\s()]+?)(?::\d+){2}/.exec(`${new Error().stack}`)?.[1];
  return address?.replace(/[?#].*/, '') ?? 'the page';
}

export function reportLack(feature: string): void {
  signal('certain', `${callingScript()} measured what rests on ${feature}, which dom does not lay out`);
}

export const measure = ((name: never, a: never, b: never, c: never, d: never) => {
  const answer = (askStyled as (...args: unknown[]) => unknown)(name, a, b, c, d);
  const feature = ask('takeLack');
  if (feature) reportLack(feature);
  return answer;
}) as typeof ask;
