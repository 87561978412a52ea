import { LpError } from '@lp/base/errors';
import { limitError } from '@lp/base/limits';
import { isWrite } from '@lp/net/types';
import { withoutFragment } from '@lp/net/url';
import type { View } from '@lp/web/read/snapshot';
import type { ChromiumTab } from '../engines/browser/types.js';
import { closedError, needsEngine } from './context.js';
import { isBlank } from './evidence.js';
import { takeImageCookies } from './image-cookies.js';
import type { Loaded } from './loaded.js';
import { type Moved, move } from './move.js';
import { goto, traverse } from './navigate.js';
import { Patience } from './patience.js';
import { doStep, LOOK_MS, type Step } from './steps.js';
import { styledSnapshot } from './styles.js';
import type { Tab } from './tab.js';
import type { LoadState } from './types.js';

/** A page that loses its process more often in one call is taken for the cause. */
const RESTARTS = 3;

/** One call's hold on a tab. It waits through navigations, and acts on the evidence for moving up (step 3 of `auto`). */
export class Driver {
  readonly tab: Tab;
  readonly signal: AbortSignal;
  /** What the page is being waited for, in words that follow "waiting for". */
  awaited: string | undefined;
  /** How many entries of their journals the moves of this call have played. */
  replayed = 0;
  readonly #firstDocument: number;
  #restarts = 0;
  #isInStep = false;
  #moved: Moved | undefined;

  constructor(tab: Tab, signal: AbortSignal) {
    this.tab = tab;
    this.signal = signal;
    this.#firstDocument = tab.documents;
  }

  /** The document that the tab has come to rest on, with no navigation or move left to make. */
  async current(): Promise<Loaded> {
    const { tab } = this;
    const { limits } = tab.state.context;
    for (;;) {
      this.signal.throwIfAborted();
      if (tab.documents - this.#firstDocument > limits.redirects + 1) {
        tab.rest();
        tab.breakDown(limitError('redirects', limits, tab.current?.document.url));
      }
      const { phase } = tab;
      const { showing } = phase;
      if (phase.is === 'closed') throw closedError('page');
      if (phase.is === 'failed') {
        tab.rest();
        throw phase.error;
      }
      if (phase.is !== 'resting') await tab.untilNews();
      else if (showing.is === 'nothing')
        throw new LpError('no_page', 'No page is loaded.', { hint: 'Go to a URL first.' });
      else if (showing.is === 'broken') await this.#restart(showing.loaded, showing.error);
      else if (showing.is === 'outgrown') await this.#moveUp(showing.loaded, showing.reason);
      else return showing.loaded;
    }
  }

  /** A page whose process was lost, perhaps for another page's fault, is rebuilt. One that passed a limit is not. */
  async #restart(loaded: Loaded, error: LpError): Promise<void> {
    if (error.code !== 'page_crashed' || !loaded.light || ++this.#restarts > RESTARTS) throw error;
    if ((await this.#move('dom', undefined)).obstacle) throw error;
  }

  async #move(to: 'dom' | 'browser', reason: string | undefined): Promise<Moved> {
    let moved: Moved = {};
    await this.tab.move(async (signal) => {
      moved = await move(this.tab, { to, reason, signal, onProgress: () => this.replayed++, isInStep: this.#isInStep });
    });
    if (!moved.obstacle) this.#moved = moved;
    return moved;
  }

  async #moveUp({ document: { engine }, light }: Loaded, reason: string): Promise<void> {
    if (light?.host.journal.hasSteps === false) this.tab.state.context.movers.moved(light.fetched.source, reason);
    const { obstacle } = await this.#move(engine === 'static' ? 'dom' : 'browser', reason);
    if (obstacle) throw needsEngine(reason, obstacle, engine);
  }

  /** Something is missing. If the page gave a weak signal, that may be why, and it moves up. Says whether it did. */
  async moveIfSuspect(missing: string): Promise<boolean> {
    const loaded = await this.current();
    if (!loaded.suspect || !loaded.light) return false;
    const { state } = this.tab;
    const reason = `${missing} after ${loaded.suspect}`;
    if (state.isPinned) state.mayDiffer(reason);
    else await this.#moveUp(loaded, reason);
    return !state.isPinned;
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

  #isOvertaken(loaded: Loaded): boolean {
    return this.tab.pending !== undefined || !this.tab.isSound(loaded);
  }

  /** Runs `work` on a document. Undefined means that the document was overtaken first, and the caller starts over. */
  async #undisturbed<T>(loaded: Loaded, work: Promise<T>): Promise<{ value: T } | undefined> {
    const { tab } = this;
    const overtaken = (): boolean => this.#isOvertaken(loaded);
    try {
      const result = overtaken() ? undefined : await tab.untilNews(work);
      return overtaken() ? undefined : result;
    } catch (error) {
      // A failed navigation in Chromium commits an error page, so its error must not be taken for a disturbance.
      if (overtaken() && (loaded.light || tab.phase.showing.is === 'broken' || tab.closed)) return undefined;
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
      if (this.tab.phase.showing.is === 'ready') return loaded;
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
      if (loaded.suspect) {
        const snapshot = await this.#undisturbed(loaded, document.snapshot());
        if (!snapshot || (isBlank(snapshot.value.root) && (await this.moveIfSuspect('the page stayed empty'))))
          continue;
      }
      if (loaded.light?.host.journal.hasSteps === false)
        this.tab.state.context.movers.stayed(loaded.light.fetched.source);
      this.tab.settle(loaded);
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
    const { current } = this.tab;
    const running = current?.document.engine === 'dom' && !this.#isOvertaken(current);
    if (!running || !url.includes('#') || withoutFragment(url) !== withoutFragment(current.document.url))
      return goto(this.tab, url);
    await this.perform(current, { type: 'evaluate', expression: `void (location.href = ${JSON.stringify(url)})` });
  }

  /** Goes back or forward within the document if it can, or else to the next document. Says whether it could. */
  async traverse(delta: -1 | 1): Promise<boolean> {
    const loaded = await this.ready();
    const inDocument = (await this.perform(loaded, { type: 'traverse', delta })) === true;
    return inDocument || this.tab.current !== loaded || traverse(this.tab, delta);
  }

  /** The answer to a write is asked for with a GET, since a write happens once. */
  async reload(): Promise<void> {
    const { tab } = this;
    const { document, light } = await this.ready();
    const url = withoutFragment(document.url);
    const isAnswer = light ? isWrite(light.fetched.method) : (document as ChromiumTab).answersWrite;
    if (isAnswer) goto(tab, url);
    else if (light) traverse(tab, 0);
    else await (document as ChromiumTab).reload().finally(() => tab.unsettle());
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
   * `handle` is the step's element. If the page moves as a result, the value is what the step gave on the new engine.
   */
  async perform(loaded: Loaded, step: Step, handle?: number): Promise<unknown> {
    this.signal.throwIfAborted();
    const { tab } = this;
    if (step.type !== 'evaluate') await takeImageCookies(loaded, tab.state);
    const journal = loaded.light?.host.journal;
    const entry = journal?.addStep(step, tab.state.dialogAnswer);
    tab.unsettle();
    loaded.replay?.acted();
    this.#moved = undefined;
    const { documents } = tab;
    let value: unknown;
    try {
      value = await doStep(loaded.document, step, handle);
    } catch (error) {
      if (!loaded.light || !this.#isOvertaken(loaded)) {
        // A script that threw may have done something first, which a replay must do too.
        if (entry && (error as LpError).code === 'evaluate_failed') entry.threw = true;
        else if (entry) journal?.remove(entry);
        throw error;
      }
    }
    this.#isInStep = true;
    try {
      await this.ready();
    } catch (error) {
      if (!tab.closed) throw error;
    } finally {
      this.#isInStep = false;
    }
    const again = documents === tab.documents ? (this.#moved as Moved | undefined)?.lastStep : undefined;
    if (again?.status === 'rejected') throw again.reason;
    return again ? again.value : value;
  }
}
