// Callbacks that the page process runs as tasks. It keeps the queue and the clock, and knows them by number.
import type { TaskKind } from '../services.js';
import { ask, call } from './bridge.js';
import { reportError } from './report.js';

type Callback = (detail: string) => void;

const callbacks = new Map<number, Callback>();
const taskEndHooks: (() => void)[] = [];
let lastId = 0;
let changes = 0;

/** Keeps a callback until `forget`, and returns its number. */
export function remember(callback: Callback): number {
  callbacks.set(++lastId, callback);
  return lastId;
}

export function forget(id: number): void {
  callbacks.delete(id);
}

export function rememberOnce(callback: Callback): number {
  const id = remember((detail) => {
    forget(id);
    callback(detail);
  });
  return id;
}

export function schedule(callback: () => void, delay: number, kind: TaskKind): number {
  const id = rememberOnce(callback);
  call('schedule', id, delay, kind);
  return id;
}

export function unschedule(id: number): void {
  if (callbacks.delete(id)) call('unschedule', id);
}

/** Runs `callback` in a task of its own. The page is not ready before that. */
export function queueTask(callback: () => void): void {
  schedule(callback, 0, 'task');
}

/** Runs the waiting microtasks now. Call it only where no page script is on the stack. */
export const checkpoint = (): void => call('checkpoint');

/** `hook` runs after each task and its microtasks. */
export function afterTask(hook: () => void): void {
  taskEndHooks.push(hook);
}

/** Says that content changed in a way that the kernel does not see. */
export function noteChange(): void {
  changes++;
}

export function runCallback(id: number, detail: string): void {
  try {
    callbacks.get(id)?.(detail);
  } catch (error) {
    reportError(error);
  }
}

export function endTask(): number {
  for (let index = 0; index < taskEndHooks.length; index++) taskEndHooks[index]?.();
  return changes + ask('contentVersion');
}
