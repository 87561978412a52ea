import { sleep, within } from '@lp/base/time';
import type { Settled } from '@lp/web/engine/contract';
import { READINESS } from '@lp/web/engine/readiness';
import type { Page } from 'playwright-core';
import type { Activity } from './activity.js';
import type { FrameNodes } from './frames.js';
import { AGENT, type Look } from './in-page.js';

const POLL_MS = 15;
/** A frame that does not answer in this time is busy with itself. */
const FRAME_MS = 200;
/** A body that the page does not read may never be told as finished. */
const ANSWER_MS = 300;

/** Waits for a tab's document, by the rule of `READINESS`. */
export class Settling {
  readonly #page: Page;
  readonly #activity: Activity;
  readonly #frames: FrameNodes;
  readonly #isGone: () => boolean;

  constructor(page: Page, activity: Activity, frames: FrameNodes, isGone: () => boolean) {
    this.#page = page;
    this.#activity = activity;
    this.#frames = frames;
    this.#isGone = isGone;
  }

  async reached(state: 'domcontentloaded' | 'load'): Promise<void> {
    const wait = (until: typeof state) => this.#page.waitForLoadState(until, { timeout: 0 }).catch(() => {});
    while (this.#activity.navigating && !this.#isGone()) await sleep(POLL_MS);
    const parsed = wait('domcontentloaded').then(() => true);
    // After `document.open()` the event may never come, though the page was parsed once.
    const wasParsed = () => this.#frames.inTop<boolean>(`${AGENT}?.wasParsed()`).catch(() => this.#isGone());
    while (!(await within(READINESS.shortTimerMs, parsed))) if (await wasParsed()) return;
    // An image that never arrives must not hold the page.
    if (state === 'load') await within(this.#activity.loadPatience(), wait('load'));
  }

  async settle(): Promise<Settled> {
    const activity = this.#activity;
    await this.reached('load');
    let bound = Date.now() + READINESS.boundMs;
    let look: Look | undefined;
    // What an action starts may pass through the browser's own process before the page hears of it.
    const needed = activity.wasActedOn ? 2 : 1;
    for (let quiet = 0; quiet < needed && !this.#isGone() && Date.now() < bound; ) {
      const { events } = activity;
      look = await this.#look();
      activity.bodiesRead = look?.bodiesRead ?? [];
      if (activity.navigating || !look) {
        await this.reached('load');
        if (look) bound = Date.now() + READINESS.boundMs;
      }
      const isBusy = look?.work !== 0 || activity.hasYoungRequest;
      quiet = isBusy || events !== activity.events ? 0 : quiet + 1;
      if (isBusy) await sleep(POLL_MS);
    }
    return { openRequests: activity.openRequests, isAtWork: Date.now() >= bound, hasTimer: look?.hasTimer };
  }

  /** Undefined when the document went away meanwhile. */
  async #look(): Promise<Look | undefined> {
    const top = await this.#frames.inTop<Look>(`${AGENT}?.look() ?? { work: 0 }`).catch(() => undefined);
    const others = this.#page.frames().filter((frame) => frame.parentFrame());
    const counts = await Promise.all(
      others.map((frame) =>
        within(
          FRAME_MS,
          frame.evaluate<number>(`${AGENT}?.pendingWork()`).catch(() => 0),
        ),
      ),
    );
    return top && { ...top, work: counts.reduce((sum: number, each) => sum + (each ?? 0), top.work) };
  }

  async takeAnswers(): Promise<void> {
    for (const end = Date.now() + ANSWER_MS; this.#activity.awaitsData && Date.now() < end; ) await sleep(2);
    await this.#frames.inTop(`${AGENT}?.nextTasks()`).catch(() => {});
  }
}
