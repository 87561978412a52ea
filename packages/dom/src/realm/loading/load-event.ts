// What holds up the window's `load` event.
import { queueTask } from '../tasks.js';

let holds = 0;
let waiting: (() => void) | undefined;

function check(): void {
  if (holds > 0 || !waiting) return;
  const run = waiting;
  waiting = undefined;
  run();
}

/** Returns a function that lets go. It may be called more than once. */
export function holdLoad(): () => void {
  let isHeld = true;
  holds++;
  return () => {
    if (isHeld && --holds === 0 && waiting) queueTask(check);
    isHeld = false;
  };
}

/** Runs `callback` in a task once nothing holds the event. A later call replaces an earlier one. */
export function whenLoaded(callback: () => void): void {
  waiting = callback;
  queueTask(check);
}

let stop: (() => void) | undefined;

/** Sets what `stopParser` does while the parser is at work. */
export function onStop(callback: (() => void) | undefined): void {
  stop = callback;
}

/** Chromium parses no further once a document has asked to leave, even if it then stays. */
export const stopParser = (): void => stop?.();
