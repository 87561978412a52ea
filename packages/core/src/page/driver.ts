import { LpError } from '@lp/base/errors';
import { limitError } from '@lp/base/limits';
import { withoutFragment } from '@lp/net/url';
import type { EngineDocument } from '@lp/web/engine/contract';
import type { View } from '@lp/web/read/snapshot';
import type { ChromiumTab } from '../engines/browser/types.js';
import { closedError } from './context.js';
import { isBlank } from './evidence.js';
import type { Step } from './journal.js';
import type { Loaded } from './loaded.js';
import { type Moved, move } from './move.js';
import { goto, traverse } from './navigate.js';
import { Patience } from './patience.js';
import { styledSnapshot } from './styles.js';
import type { Tab } from './tab.js';
import type { LoadState } from './types.js';

/** The longest that a wait sleeps between two looks. */
const LOOK_MS = 250;

/** Looks for something in a document. Undefined means that it is not there yet. */
export type Look<T> = (document: EngineDocument) => Promise<T | undefined>;

/** Looks until it finds, the time is up, or the page can no longer change. For the steps of a replay. */
export async function lookFor<T>(document: EngineDocument, look: Look<T>, ms: number): Promise<T | undefined> {
  for (const end = Date.now() + ms; ; ) {
    const found = await look(document);
    if (found !== undefined || Date.now() >= end || !(await document.nextChange(LOOK_MS))) return found;
  }
}

/** One call's hold on a tab. It waits through navigations, and acts on the evidence for moving up (step 3 of `auto`). */
export class Driver {
  readonly tab: Tab;
  readonly signal: AbortSignal;
  /** What the page is being waited for, in words that follow "waiting for". */
  awaited: string | undefined;
  readonly #firstDocument: number;
  #restarted = false;
  #moved: Moved | undefined;

  constructor(tab: Tab, signal: AbortSignal) {
    this.tab = tab;
    this.signal = signal;
    this.#firstDocument = tab.documents;
  }

  /** The document that the tab has come to rest on, with no navigation or move left to make. */
  async current(): Promise<Loaded> {
    const { tab } = this;
    for (;;) {
      this.signal.throwIfAborted();
      if (tab.closed) throw closedError('page');
      const { limits } = tab.state.context;
      if (tab.documents - this.#firstDocument > limits.redirects + 1) {
        tab.stop();
        tab.current?.light?.host.hold();
        throw limitError('redirects', limits, tab.current?.document.url);
      }
      const { current, failure } = tab;
      if (tab.pending) await tab.untilNews();
      else if (failure) {
        tab.failure = undefined;
        throw failure;
      } else if (!current) throw new LpError('no_page', 'No page is loaded.', { hint: 'Go to a URL first.' });
      else if (current.crash) await this.#recover(current, current.crash);
      else if (current.certain) await this.#moveOrWarn(current, current.certain);
      else return current;
    }
  }

  /** A page whose process was lost, perhaps for another page's fault, is rebuilt once. One that passed a limit is not. */
  async #recover(loaded: Loaded, crash: LpError): Promise<void> {
    if (crash.code !== 'page_crashed' || this.#restarted || !loaded.light) throw crash;
    this.#restarted = true;
    if ((await this.#move('dom', undefined)).obstacle) throw crash;
  }

  async #move(to: 'dom' | 'browser', reason: string | undefined): Promise<Moved> {
    let moved: Moved = {};
    const { tab } = this;
    tab.begin(async (signal) => {
      moved = await move(tab, to, reason, signal);
    });
    await tab.pending;
    if (!moved.obstacle) this.#moved = moved;
    return moved;
  }

  async #moveOrWarn(loaded: Loaded, reason: string): Promise<boolean> {
    const to = loaded.document.engine === 'static' ? 'dom' : 'browser';
    const obstacle = loaded.stuck ?? (await this.#move(to, reason)).obstacle;
    if (!obstacle) return true;
    this.tab.state.cannotMove(reason, obstacle);
    loaded.stuck = obstacle;
    loaded.certain = undefined;
    loaded.light?.host.release();
    return false;
  }

  /** Something is missing. If the page gave a weak signal, that may be why, and it moves up. Says whether it did. */
  async moveIfSuspect(missing: string): Promise<boolean> {
    const loaded = await this.current();
    if (!loaded.suspect || !loaded.light) return false;
    return this.#moveOrWarn(loaded, `${missing} after ${loaded.suspect}`);
  }

  /** Moves up for something that the caller asked for, such as `a screenshot`, or fails. */
  async require(engine: 'dom' | 'browser', purpose: string): Promise<Loaded> {
    for (;;) {
      const loaded = await this.ready();
      if (loaded.document.engine === engine || loaded.document.engine === 'browser') return loaded;
      const { obstacle } = await this.#move(engine, `${purpose} was asked for`);
      if (obstacle)
        throw new LpError(
          obstacle.code,
          `The ${engine} engine is needed for ${purpose}. ${obstacle.message}`,
          obstacle,
        );
    }
  }

  async chromium(purpose: string): Promise<ChromiumTab> {
    return (await this.require('browser', purpose)).document as ChromiumTab;
  }

  /** Runs `work` on a document. Undefined means that the document was overtaken first, and the caller starts over. */
  async #undisturbed<T>(loaded: Loaded, work: Promise<T>): Promise<{ value: T } | undefined> {
    const { tab } = this;
    const overtaken = (): boolean => Boolean(tab.pending || tab.current !== loaded || loaded.certain || loaded.crash);
    try {
      const result = overtaken() ? undefined : await tab.untilNews(work);
      return overtaken() ? undefined : result;
    } catch (error) {
      // A failed navigation in Chromium commits an error page, so its error must not be taken for a disturbance.
      if (overtaken() && (loaded.light || loaded.crash || tab.closed)) return undefined;
      throw error;
    } finally {
      work.catch(() => {});
    }
  }

  /** Waits until the page has reached `state`. */
  async ready(state: LoadState = 'done'): Promise<Loaded> {
    let patience: Patience | undefined;
    for (;;) {
      const loaded = await this.current();
      const { document } = loaded;
      if (this.tab.state.lacks) throw this.tab.state.lacks;
      if (loaded.ready) return loaded;
      if (state === 'load' || state === 'domcontentloaded') {
        if (await this.#undisturbed(loaded, document.reached(state))) return loaded;
        continue;
      }
      const settled = await this.#undisturbed(loaded, document.settle());
      if (!settled) continue;
      if (patience?.loaded !== loaded) patience = new Patience(loaded, this.tab.state);
      const awaited = await this.#undisturbed(loaded, patience.awaited(settled.value));
      this.awaited = awaited?.value;
      if (this.awaited) await this.#undisturbed(loaded, document.nextChange(LOOK_MS));
      if (!awaited || this.awaited) continue;
      loaded.light?.host.settled();
      if (loaded.suspect && !loaded.stuck) {
        const snapshot = await this.#undisturbed(loaded, document.snapshot());
        if (!snapshot || (isBlank(snapshot.value.root) && (await this.moveIfSuspect('the page stayed empty'))))
          continue;
      }
      loaded.ready = true;
    }
  }

  /** Reads from the page once it has reached `state`, and starts over if the page is replaced meanwhile. */
  async read<T>(reader: (loaded: Loaded) => Promise<T>, state?: LoadState): Promise<T> {
    for (;;) {
      const loaded = await this.ready(state);
      const result = await this.#undisturbed(loaded, reader(loaded));
      if (result) return result.value;
    }
  }

  /** With `styled`, the view knows what is hidden. */
  view({ styled }: { styled: boolean }): Promise<View> {
    return this.read(async (loaded) =>
      loaded.ids.view(await (styled ? styledSnapshot(loaded, this.tab.state) : loaded.document.snapshot())),
    );
  }

  /** As in a browser, a scripted page stays loaded when only the fragment of its URL changes. */
  async goto(url: string): Promise<void> {
    const { current, pending } = this.tab;
    const running = current?.document.engine === 'dom' && !current.crash && !pending;
    if (!running || !url.includes('#') || withoutFragment(url) !== withoutFragment(current.document.url))
      return goto(this.tab, url);
    const step: Step = (document) => document.evaluate(`void (location.href = ${JSON.stringify(url)})`);
    await this.perform(current, () => step(current.document), step);
  }

  /** Goes back within the document if it can, or else to the document before. Says whether it could. */
  async back(): Promise<boolean> {
    const loaded = await this.ready();
    const inDocument = await this.perform(
      loaded,
      () => loaded.document.back(),
      (document) => document.back(),
    );
    return inDocument || this.tab.current !== loaded || traverse(this.tab, -1);
  }

  /**
   * Looks until it finds, across navigations. It gives up after `ms`, or at once on a page that can no longer change,
   * unless there is reason to look again on a dearer engine.
   */
  async waitFor<T>(look: (loaded: Loaded) => Promise<T | undefined>, ms: number): Promise<T | undefined> {
    let end: number | undefined;
    for (let canChange = true; ; ) {
      const loaded = await this.ready();
      end ??= Date.now() + ms;
      const found = await this.#undisturbed(loaded, look(loaded));
      if (found?.value !== undefined) return found.value;
      if (found && (!canChange || Date.now() >= end)) {
        if (!(await this.moveIfSuspect('an element never came'))) return undefined;
        end = undefined;
        canChange = true;
      } else {
        const pause = Math.max(1, Math.min(LOOK_MS, end - Date.now()));
        canChange = !found || (await this.#undisturbed(loaded, loaded.document.nextChange(pause)))?.value !== false;
      }
    }
  }

  /**
   * Does something to the page, journals it, and waits until the page is ready again.
   * `first` does it this time. If the page moves as a result, the value is what `again` gave on the new engine.
   */
  async perform<T>(loaded: Loaded, first: () => Promise<T>, again: Step): Promise<T> {
    this.signal.throwIfAborted();
    const steps = loaded.light?.host.journal.steps ?? [];
    const { state } = this.tab;
    const { dialogAnswer } = state;
    const step: Step = (document) => {
      state.dialogAnswer = dialogAnswer;
      return again(document);
    };
    steps.push(step);
    loaded.ready = false;
    loaded.replay?.forget();
    this.#moved = undefined;
    const { documents } = this.tab;
    let value: T | undefined;
    try {
      value = await first();
    } catch (error) {
      const overtaken =
        loaded.light && (loaded.certain || loaded.crash || this.tab.pending || this.tab.current !== loaded);
      if (!overtaken) {
        // A script that threw may have done something first, which a replay must do too.
        if ((error as LpError).code === 'evaluate_failed')
          steps.splice(-1, 1, (document) => step(document).catch(() => {}));
        else steps.pop();
        throw error;
      }
    }
    await this.ready().catch((error) => {
      if (!this.tab.closed) throw error;
    });
    const moved = this.#moved as Moved | undefined;
    return (moved && documents === this.tab.documents ? moved.lastResult : value) as T;
  }
}
