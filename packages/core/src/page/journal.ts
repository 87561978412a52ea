import { isWrite, type NetRequest, type NetResponse } from '@lp/net/types';
import type { DialogAnswer } from '@lp/web/engine/contract';
import type { Trace } from '@lp/web/engine/trace';
import type { TapedSocket } from './sockets.js';
import type { Step } from './steps.js';

/** Older reads are dropped past these sizes, and fetched again if the page moves. Writes are all kept. */
const READ_BYTES = 64 * 1024 * 1024;
const READ_COUNT = 2000;
/** So many timers and drawn values are kept from one step to the next. A page with more is animating. */
const TRACED_PER_STEP = 50_000;

/** A request that went to the server. */
export interface Exchange {
  request: NetRequest;
  /** Its body can be read any number of times, also while it arrives. */
  response: Promise<NetResponse>;
}

export interface StepEntry {
  type: 'step';
  at: number;
  step: Step;
  dialogAnswer: DialogAnswer;
  /** It was a script that threw. */
  threw?: boolean;
}

/** `at` is in milliseconds since the epoch. */
export type Entry =
  | StepEntry
  /** The page was given the whole answer, or the failure. */
  | { type: 'answer'; at: number; exchange: Exchange }
  | { type: 'task'; at: number; trace: Trace };

/** All that happened to one document on the light engines, in order, so that another engine can rebuild it. */
export class Journal {
  readonly startedAt = Date.now();
  /** As the document found it. */
  readonly windowName: string;
  readonly entries: Entry[] = [];
  /** In the order in which they were sent. */
  readonly exchanges = new Set<Exchange>();
  /** The writes that the page asked for once it was known to be moving. They never left. */
  heldBack: NetRequest[] = [];
  readonly sockets: TapedSocket[] = [];
  /** How many steps have begun. */
  steps = 0;
  openedPopup = false;
  #undo: (() => void)[] = [];
  readonly #reads: { entry: Entry & { type: 'answer' }; bytes: number }[] = [];
  #readBytes = 0;
  #traced = 0;

  constructor(windowName: string) {
    this.windowName = windowName;
  }

  get hasSteps(): boolean {
    return this.entries.some(({ type }) => type === 'step');
  }

  addStep(step: Step, dialogAnswer: DialogAnswer): StepEntry {
    const entry: StepEntry = { type: 'step', at: Date.now(), step, dialogAnswer };
    this.entries.push(entry);
    this.steps++;
    this.#traced = 0;
    return entry;
  }

  addTask(trace: Trace): void {
    if (this.#traced > TRACED_PER_STEP) return;
    this.#traced += Object.values(trace.draws).reduce((sum, values = []) => sum + values.length, 1);
    this.entries.push({ type: 'task', at: Date.now(), trace });
  }

  addAnswer(exchange: Exchange, bytes: number): void {
    const entry = { type: 'answer', at: Date.now(), exchange } as const;
    this.exchanges.add(exchange);
    this.entries.push(entry);
    if (isWrite(exchange.request.method)) return;
    this.#reads.push({ entry, bytes });
    this.#readBytes += bytes;
    while (this.#readBytes > READ_BYTES || this.#reads.length > READ_COUNT) {
      const [oldest] = this.#reads.splice(0, 1);
      if (!oldest) return;
      this.#readBytes -= oldest.bytes;
      this.exchanges.delete(oldest.entry.exchange);
      this.remove(oldest.entry);
    }
  }

  remove(entry: Entry): void {
    this.entries.splice(this.entries.indexOf(entry), 1);
  }

  /** Notes how to take back a script's change to a cookie or to storage. */
  onRewind(undo: () => void): void {
    this.#undo.push(undo);
  }

  /** Puts cookies and storage back as the document found them, since its scripts will run again. */
  rewind(): void {
    for (const undo of this.#undo.reverse()) undo();
    this.#undo = [];
    this.heldBack = [];
  }
}
