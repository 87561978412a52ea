import { unlessAborted } from '@lp/base/abort';
import { type BrowserContext, counter } from '../page/context.js';
import { onlyChromiumReads, refusalReason } from '../page/evidence.js';
import { emptyFields } from '../page/extract.js';
import { receive } from '../page/load.js';
import type { Fetched } from '../page/loaded.js';
import { goto, show } from '../page/navigate.js';
import { Page } from '../page/page.js';
import { loadSheet } from '../page/styles.js';
import type { TabHooks } from '../page/tab.js';
import { templateOf } from '../page/template.js';
import type { Answer } from './answer.js';
import { callUser, chromiumReason, type Job, readInTab } from './job.js';
import type { Lessons } from './lessons.js';
import type { Row } from './types.js';

export interface Fetcher {
  context: BrowserContext;
  /** Absent when nothing is to be learned. */
  lessons: Lessons | undefined;
  open(hooks: Partial<TabHooks>): Page;
}

const DOUBTS_SHOWN = 20;

/** Which parts of an answer are empty. A page that leaves other parts empty than the audited ones may need its scripts. */
const outlineOf = ({ content, data = {} }: Answer): string => `${content?.trim() === ''} ${emptyFields(Object(data))}`;

const comparable = ({ content, data, links, facts }: Answer) => JSON.stringify([content, data, links, facts?.title]);

/** Fetches one URL into its row: on another thread if the page is plain enough, else in a tab of its own. */
export class PageFetch {
  readonly #row: Row;
  readonly #job: Job;
  readonly #signal: AbortSignal;
  readonly #fetcher: Fetcher;
  readonly #page: Page;
  #fetched: Fetched | undefined;
  #skipScripts = false;
  #hasScripts = false;

  constructor(row: Row, job: Job, signal: AbortSignal, fetcher: Fetcher) {
    this.#row = row;
    this.#job = job;
    this.#signal = signal;
    this.#fetcher = fetcher;
    const skipsScripts = (fetched: Fetched): boolean => {
      if (fetched !== this.#fetched) return false;
      this.#hasScripts = true;
      return this.#skipScripts;
    };
    this.#page = fetcher.open({
      nextNodeId: counter(),
      isBrief: !job.beforeRead,
      needsChromium: chromiumReason(job),
      skipsScripts,
    });
    this.#page.on((event) => event.type === 'warning' && row.warnings.push(event.text));
    if (job.intercept) Page.partsOf(this.#page).tab.state.interceptors.push(job.intercept);
  }

  async run(): Promise<void> {
    const row = this.#row;
    const page = this.#page;
    const options = { signal: this.#signal, timeout: 0 };
    const { screenshot, pdf } = this.#job;
    try {
      Object.assign(row, await this.#answer());
      if (screenshot) row.screenshot = await page.screenshot({ ...options, fullPage: screenshot === 'fullPage' });
      if (pdf) row.pdf = await page.pdf(options);
    } finally {
      this.#describe();
      await page.close();
    }
  }

  #describe(): void {
    const row = this.#row;
    const page = this.#page;
    const { current } = Page.partsOf(page).tab;
    const response = current ? { ...current, url: page.url } : this.#fetched?.source;
    row.engine = page.engine;
    row.escalations = [...page.escalations];
    if (!response) return;
    row.url = response.url;
    row.status = response.status;
    if (response.status < 400) return;
    row.warnings.push(`The server answered with HTTP status ${response.status}.`);
    if (response.headers['retry-after']) row.retryAfter = response.headers['retry-after'];
  }

  async #answer(): Promise<Answer> {
    const { context, lessons } = this.#fetcher;
    if (context.mode === 'browser') return this.#readInTab(this.#page);
    const { state } = Page.partsOf(this.#page).tab;
    await context.pull();
    const request = { url: this.#row.url, kind: 'document', signal: this.#signal } as const;
    const response = await state
      .send(request)
      .catch((error) => (onlyChromiumReads(request, error) ? undefined : Promise.reject(error)));
    if (!response) return this.#readInTab(this.#page);
    const fetched = (await receive(state, { request }, response)) as Fetched;
    this.#fetched = fetched;
    const { waitScript, screenshot, pdf, extractWith, beforeRead } = this.#job;
    // A lesson holds for one way of reading, and a function has no name to keep it under.
    const isPlain = waitScript === undefined && !screenshot && !pdf && !extractWith && !beforeRead;
    const canLearn = lessons && fetched.source.status === 200 && isPlain;
    return canLearn ? this.#learn(lessons, fetched) : this.#read(fetched);
  }

  async #read(fetched: Fetched): Promise<Answer> {
    return (await this.#readOnThread(fetched)) ?? this.#readInTab(this.#page, fetched);
  }

  async #readOnThread({ source, method }: Fetched): Promise<Answer | undefined> {
    const { threads, limits, viewport, mode } = this.#fetcher.context;
    const { reading, extractWith, beforeRead, waitSelector, waitScript, screenshot, pdf } = this.#job;
    const plainJob =
      waitSelector === undefined &&
      waitScript === undefined &&
      !screenshot &&
      !pdf &&
      mode !== 'dom' &&
      !extractWith &&
      !beforeRead;
    if (!threads || !plainJob || /<i?frame\s/i.test(source.html) || refusalReason(source, method)) return undefined;
    const { state } = Page.partsOf(this.#page).tab;
    const job = { source, limits, viewport, reading, skipScripts: this.#skipScripts };
    let needsTab = false;
    const onThread = threads.read(job, (url, documentUrl) =>
      loadSheet(url, documentUrl, source, state).catch(() => {
        needsTab = true;
        return undefined;
      }),
    );
    const result = await unlessAborted(onThread, this.#signal);
    if (!result || needsTab) return undefined;
    this.#hasScripts = result.hasScripts;
    state.emit({ type: 'navigation', url: source.url, status: source.status, engine: 'static' });
    for (const warning of result.warnings) state.warn('nothing_matched', warning);
    return result.answer;
  }

  async #readInTab(page: Page, fetched?: Fetched): Promise<Answer> {
    const { tab, calls } = Page.partsOf(page);
    const { beforeRead } = this.#job;
    const options = { signal: this.#signal, timeout: 0 };
    this.#signal.throwIfAborted();
    if (fetched) tab.navigate((signal) => show(tab, fetched, signal, 'replace'));
    else goto(tab, this.#row.url);
    if (beforeRead) {
      await calls.run(options, (driver) => driver.ready());
      await unlessAborted(
        callUser('beforeRead', () => beforeRead(page)),
        this.#signal,
      );
    }
    return calls.run(options, (driver) => readInTab(driver, this.#job));
  }

  /** Step 4 of `auto`. */
  async #learn(lessons: Lessons, fetched: Fetched): Promise<Answer> {
    const { reading, waitSelector } = this.#job;
    const template = templateOf(fetched.source, JSON.stringify([reading, waitSelector]));
    const plan = lessons.plan(template);
    if (plan === 'skip') {
      this.#skipScripts = true;
      const answer = await this.#read(fetched).catch(() => this.#signal.throwIfAborted());
      if (answer && !this.#hasScripts) return answer;
      if (answer && !answer.error && lessons.vouch(template, outlineOf(answer), fetched.source.url)) {
        this.#row.learned = true;
        return answer;
      }
      // It failed or looks odd without its scripts, so it gets to run them.
      this.#skipScripts = false;
      this.#row.warnings.length = 0;
    }
    const answer = await this.#read(fetched);
    if (plan !== 'run' && !answer.error && this.#hasScripts && this.#page.engine !== 'static')
      await this.#audit(lessons, template, fetched, answer);
    return answer;
  }

  /** Reads the same bytes again without scripts, which sends the server no write and no second request for the page. */
  async #audit(lessons: Lessons, template: string, fetched: Fetched, answer: Answer): Promise<void> {
    const plain = this.#fetcher.open({ nextNodeId: counter(), skipsScripts: () => true, quiet: true });
    const without = await this.#readInTab(plain, fetched)
      .catch(() => this.#signal.throwIfAborted())
      .finally(() => plain.close());
    if (without && comparable(without) === comparable(answer)) return lessons.agreed(template, outlineOf(answer));
    const doubts = lessons.refute(template);
    if (!doubts.length) return;
    this.#row.doubts = doubts;
    this.#row.warnings.push(
      `Scripts changed this page, so ${doubts.length} pages like it that were read without theirs may be wrong: ${doubts.slice(0, DOUBTS_SHOWN).join(' ')}`,
    );
  }
}
