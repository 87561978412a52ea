import { within } from '@lp/base/time';
import type { EngineDocument } from '@lp/web/engine/contract';
import type { ChromiumTab } from '../engines/browser/types.js';
import type { Exchange, StepEntry } from './journal.js';
import type { Loaded } from './loaded.js';
import { PLAYER } from './prelude.js';
import type { JournalReplay } from './replay.js';
import { doStep, LOOK_MS, lostElement, prepare } from './steps.js';
import type { Tab } from './tab.js';

/** How long a rebuilt page may take to ask for an answer whose turn has come. Once it has missed one, it gets less. */
const ASK_MS = 1000;
const ASK_AGAIN_MS = 50;
/** How long a replay waits for an element that was there the first time, and when it starts to help it along. */
const ELEMENT_MS = 10_000;
const STALLED_MS = 1000;

export interface RedoOptions {
  onProgress(): void;
  /** The last step is the caller's own, so its failure is the caller's to hear and not the move's. */
  isInStep: boolean;
}

/** Takes a rebuilt document through its journal: answers, timers and steps, in the order in which they happened. */
export class Redo {
  readonly #tab: Tab;
  readonly #loaded: Loaded;
  readonly #document: EngineDocument;
  readonly #chromium: ChromiumTab | undefined;
  readonly #replay: JournalReplay;
  #askMs = ASK_MS;
  /** A script may await the timers and answers that follow it in the journal. */
  #running: Promise<unknown> | undefined;

  constructor(tab: Tab, loaded: Loaded, replay: JournalReplay) {
    this.#tab = tab;
    this.#loaded = loaded;
    this.#document = loaded.document;
    this.#chromium = loaded.light ? undefined : (loaded.document as ChromiumTab);
    this.#replay = replay;
  }

  /** The page may leave by itself on this engine, outgrow it, or be stopped from repeating a write. */
  get #isOver(): boolean {
    return !this.#tab.isSound(this.#loaded);
  }

  /** Gives how the last step ended. With `isInStep` the caller is waiting for that, however long it takes. */
  async run({ onProgress, isInStep }: RedoOptions): Promise<PromiseSettledResult<unknown> | undefined> {
    const replay = this.#replay;
    const cues = [...replay.entries.entries()].filter(
      ([, entry]) =>
        entry.type === 'step' || (entry.type === 'answer' ? replay.takesTurn(entry.exchange) : entry.trace.timer),
    );
    try {
      if (cues.length > 0) await this.#document.reached('load');
      for (const [position, [index, entry]] of cues.entries()) {
        if (this.#isOver) return undefined;
        if (entry.type === 'answer') await this.#answer(entry.exchange, entry.at);
        else if (entry.type === 'step') await this.#step(entry, index);
        else if (cues[position + 1]?.[1].type !== 'task') await this.#play(`fireUntil(${index + 1})`);
        onProgress();
      }
      await this.#document.settle();
    } finally {
      replay.resume();
      await Promise.all([this.#play(`finish(${replay.endedAt})`), this.#chromium?.dropPrelude()]);
    }
    const [result] = (await (isInStep ? Promise.allSettled([this.#running]) : this.#lastStep())) ?? [];
    if (!this.#isOver && !replay.hasMatchedWrites) await this.#document.settle();
    return result;
  }

  async #play(call: string): Promise<void> {
    if (!this.#replay.prelude) return;
    const expression = `${PLAYER}?.${call}`;
    await (this.#chromium?.inEveryFrame(expression) ?? this.#document.evaluate(expression).catch(() => {}));
  }

  async #answer(exchange: Exchange, at: number): Promise<void> {
    await this.#play(`reach(${at})`);
    if (!(await this.#replay.give(exchange, this.#askMs))) this.#askMs = ASK_AGAIN_MS;
    else await (this.#chromium?.takeAnswers() ?? this.#document.nextChange(ASK_AGAIN_MS));
  }

  /** Undefined for a script that does not end, which the caller gave up on the first time too. */
  #lastStep(): Promise<PromiseSettledResult<unknown>[] | undefined> {
    return this.#until(() => within(LOOK_MS, Promise.allSettled([this.#running])));
  }

  async #step({ step, at, dialogAnswer, threw }: StepEntry, index: number): Promise<void> {
    const [last] = (await this.#lastStep()) ?? [];
    if (last?.status === 'rejected') throw last.reason;
    await this.#document.settle();
    const prepared = await this.#until(() => prepare(this.#document, step));
    if (this.#isOver) return;
    if (!prepared && step.type === 'act' && step.place) throw lostElement(this.#document, step.place);
    this.#tab.state.dialogAnswer = dialogAnswer;
    await this.#play(`reach(${at}, ${index})`);
    this.#replay.sockets.stepBegins();
    this.#running = doStep(this.#document, step, prepared?.handle).catch((error) => {
      if (!threw) throw error;
    });
    const ended = Promise.allSettled([this.#running]);
    if (step.type !== 'evaluate') await ended;
  }

  /** On this engine the page may need an answer or a timer sooner than the journal has it. */
  async #until<T>(look: () => Promise<T | undefined>): Promise<T | undefined> {
    for (const start = Date.now(); ; ) {
      const found = await look();
      const waited = Date.now() - start;
      if (found || this.#isOver || waited > ELEMENT_MS) return found;
      if (waited > STALLED_MS) {
        this.#replay.giveAsked();
        await this.#play('releaseShort()');
      }
      if (!(await this.#document.nextChange(LOOK_MS))) return look();
    }
  }
}
