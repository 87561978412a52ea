// The bundler gives fake-indexeddb this queue in place of its own.
import { reportError } from '../report.js';
import { checkpoint, queueTask as queuePageTask } from '../tasks.js';

/** Each request is a task. They run in batches, since a long line of tasks that change no content is taken for idling. */
const BATCH = 500;

const waiting: (() => void)[] = [];
let isQueued = false;

function runBatch(): void {
  for (let left = BATCH; left > 0 && waiting.length > 0; left--) {
    try {
      waiting.shift()?.();
    } catch (error) {
      reportError(error instanceof AggregateError ? error.errors[0] : error);
    }
    checkpoint();
  }
  isQueued = waiting.length > 0;
  if (isQueued) queuePageTask(runBatch);
}

export function queueTask(task: () => void): void {
  waiting.push(task);
  if (!isQueued) queuePageTask(runBatch);
  isQueued = true;
}
