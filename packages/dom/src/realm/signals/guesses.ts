// Decides whether a value that this engine made up has mattered.
//
// A guess makes the rest of its task doubtful, with the timers and requests that the task goes on to start,
// and any listener that names the variable which holds it.
// The signal is certain if doubtful work changes content, sends a write or navigates, or if a made-up value turns up
// in the page later. Otherwise it stays a suspicion: most pages measure only to place and style things.
import { outgoing } from '../apis/send.js';
import { listening } from '../dom/events/dispatch.js';
import { pageDocument } from '../dom/nodes/document.js';
import type { Element } from '../dom/nodes/element.js';
import { addWitness, type Mutation, parser } from '../dom/nodes/mutations.js';
import { following, isText } from '../dom/nodes/walk.js';
import { CONNECTED, DATA, FIRST } from '../dom/slots.js';
import { isEvaluating, signal } from '../report.js';
import { afterTask, beforeEffect, lastCallbackId, runningCallbackId } from '../tasks.js';
import { readCallSite, type Use } from './call-site.js';
import { ContentChanges, shortTextOf } from './content-changes.js';

/** What counts as a change under a doubt. Each takes in those before it. */
export const WATCH = { numbers: 0, content: 1, visibility: 2 } as const;

/** A script that waits for a made-up value to change would never end. */
const MOST_GUESSES_IN_A_TASK = 100_000;
/** Only so many guesses of a task have their call site read, which costs a stack trace each. */
const MOST_SITES_IN_A_TASK = 50;

interface Doubt {
  reason: string;
  watch: number;
  /** The callbacks from this number on were registered under the doubt. */
  firstId: number;
}

/** The doubts of past tasks, in the order of their callbacks. */
const inherited: (Doubt & { lastId: number })[] = [];
/** Made-up values that the page has been given, each with its reason. */
const tracers = new Map<string, string>();

/** The names of variables that hold a guess, likewise. */
const names = new Map<string, string>();

const freshTask = () => ({
  startId: lastCallbackId(),
  guesses: 0,
  hasLookedBack: false,
  doubt: undefined as Doubt | undefined,
  /** Empty elements that were measured. One that is taken out again only served to test the browser. */
  probes: [] as { subject: Element; reason: string; watch: number }[],
  changes: new ContentChanges(),
  numbers: new ContentChanges(),
});
let task = freshTask();

/** The doubt of the running task, its own or inherited. */
function doubtNow(): Doubt | undefined {
  if (!task.hasLookedBack) {
    task.hasLookedBack = true;
    const id = runningCallbackId();
    const from = inherited.findLast(({ firstId }) => firstId <= id);
    if (from && id <= from.lastId) task.doubt = { reason: from.reason, watch: from.watch, firstId: task.startId + 1 };
  }
  return task.doubt;
}

/** Raises a certain signal if `text` holds a made-up value. */
function traceIn(text: string): void {
  for (const [tracer, reason] of tracers)
    for (let at = text.indexOf(tracer); at >= 0; at = text.indexOf(tracer, at + 1))
      if (!/\d/.test(text.charAt(at - 1) + text.charAt(at + tracer.length))) signal('certain', reason);
}

function witness(mutation: Mutation): void {
  const current = doubtNow();
  if (parser.isAdding || (!current && tracers.size === 0)) return;
  const text = shortTextOf(mutation);
  traceIn(text);
  const writesNumber = mutation.type !== 'attributes' && /\d|^(true|false)$/.test(text);
  if (current && writesNumber) task.numbers.add(mutation);
  if (current && (current.watch > WATCH.numbers || task.probes.length > 0)) task.changes.add(mutation);
}

/** Older libraries test the browser as they start, and then go on with the page's own work in the same task. */
const isOnlyTest = () =>
  task.doubt?.watch === WATCH.numbers &&
  task.probes.length > 0 &&
  task.probes.every(({ subject }) => !subject[CONNECTED]);

function endTask(): void {
  for (const { subject, reason, watch } of task.probes) if (subject[CONNECTED]) doubt(reason, watch);
  const [current, { changes, numbers }] = [doubtNow(), task];
  const wasTest = isOnlyTest();
  task = freshTask();
  if (
    current &&
    (numbers.matter(false) || (current.watch > WATCH.numbers && changes.matter(current.watch === WATCH.visibility)))
  )
    signal('certain', current.reason);
  else if (current && current.firstId <= lastCallbackId() && !wasTest)
    inherited.push({ ...current, lastId: lastCallbackId() });
  // An animation loop that measures adds a doubt for each frame.
  if (inherited.length > 2000) inherited.splice(1000, 500);
}

addWitness(pageDocument, witness);
outgoing.inspect = traceIn;
listening.inspect = (callback) => {
  const source =
    names.size > 0 &&
    (typeof callback === 'function'
      ? Function.prototype.toString.call(callback)
      : typeof callback === 'string' && callback);
  for (const [name, reason] of names) if (source && new RegExp(`\\b${name}\\b`).test(source)) doubt(reason);
};
afterTask(endTask);
beforeEffect(() => {
  const current = doubtNow();

  if (current && !isOnlyTest()) signal('certain', current.reason);
});

/** Makes what the page does next doubtful, as after an event that this engine made up. */
export function doubt(reason: string, watch: number = WATCH.content): void {
  signal('suspect', reason);
  const current = doubtNow();
  if (!current || current.watch < watch)
    task.doubt = { reason, watch, firstId: current?.firstId ?? lastCallbackId() + 1 };
}

/** A few nodes, with no more than a letter among them. */
function isNearlyEmpty(element: Element): boolean {
  let [nodes, letters] = [0, 0];
  for (let node = element[FIRST]; node && nodes < 16; node = following(node, element), nodes++)
    if (isText(node)) letters += node[DATA].trim().length;
  return nodes < 16 && letters <= 1;
}

interface GuessOptions {
  /** Text of the value that is rare enough to be recognised later. */
  tracer?: string;
  /** Pages seldom choose content by it: a position, the length of the page, or a test for an optional feature. */
  isMinor?: boolean;
  /** The element that was measured. */
  subject?: Element;
}

/** Hands the page a made-up value. */
export function guess<Value>(
  reason: string,
  value: Value,
  { tracer, isMinor = false, subject }: GuessOptions = {},
): Value {
  if (++task.guesses > MOST_GUESSES_IN_A_TASK) {
    signal('certain', reason);
    throw new RangeError('The page measures without end.');
  }
  const { use, name } =
    task.guesses <= MOST_SITES_IN_A_TASK && !isEvaluating()
      ? readCallSite(isMinor && (typeof value === 'number' ? 'position' : 'feature'))
      : { use: (isMinor ? 'minor' : 'unknown') as Use };
  if (use === 'harmless') return value;
  if (use === 'decides content') signal('certain', reason);
  if (tracer) tracers.set(tracer, reason);
  if (name && use !== 'minor') names.set(name, reason);
  const watch = use === 'minor' ? WATCH.numbers : use === 'compared' ? WATCH.visibility : WATCH.content;
  const isEmpty = subject && isNearlyEmpty(subject);
  if (isEmpty && watch > WATCH.numbers) task.probes.push({ subject, reason, watch });
  if (use === 'minor' && typeof value !== 'number') signal('suspect', reason);
  else doubt(reason, isEmpty ? WATCH.numbers : watch);
  return value;
}
