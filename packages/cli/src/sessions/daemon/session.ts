// The browser of a named session, with its tabs, logs and state file.
import type { Browser, Page, PageEvent } from '@lp/core';
import { LpError } from '@lp/core/base';
import { playwrightOf } from '@lp/core/internal';
import { Secrets, ToolContext } from '@lp/core/tools';
import { lendPages, refuseNodeWrites, surrounded } from '@lp/pandascript/internal';
import { type RunBrowser, startRunBrowser } from '../../grids/index.js';
import { firstTab, librettoVariables } from '../execute.js';
import type { BrowserFlags, Reply, SessionConfig } from '../protocol.js';
import { Logs } from '../record/logs.js';
import { Recorder } from '../record/recorder.js';
import { type SessionState, writeState } from '../store.js';

/** The most messages that wait for the next command. */
const HELD_MESSAGES = 50;

export type Say = (type: Exclude<Reply['type'], 'result' | 'error'>, text: string) => void;

export class Session {
  readonly secrets = new Secrets({ env: { ...librettoVariables(), ...process.env } });
  readonly config: SessionConfig;
  readonly state: SessionState;
  readonly logs: Logs;
  readonly recorder: Recorder;
  /** Ends the daemon, for a reason that completes "The session has ended: …". */
  readonly end: (reason: string) => void;

  readonly #ids = new Map<Page, string>();
  readonly #watched = new WeakMap<Page, Promise<void>>();
  #tabs = 0;
  #started: (RunBrowser & { tools: ToolContext }) | undefined;
  #listener: Say | undefined;
  #held: Parameters<Say>[] = [];

  constructor(config: SessionConfig, state: SessionState, end: Session['end']) {
    this.secrets.useAll();
    this.config = config;
    this.state = state;
    this.end = end;
    this.logs = new Logs(config.folder, (text) => this.say('warning', text));
    this.recorder = new Recorder(this.logs, this.secrets);
  }

  get isStarted(): boolean {
    return this.#started !== undefined;
  }

  get tools(): ToolContext {
    if (this.#started) return this.#started.tools;
    throw new LpError('session', `The session "${this.config.name}" is still starting.`, {
      hint: 'Try again in a moment.',
    });
  }

  get browser(): Browser {
    return this.tools.browser;
  }

  async start(flags: BrowserFlags): Promise<void> {
    const { secrets, config } = this;
    this.config.flags = flags;
    this.update({ auth: flags.auth, viewport: flags.viewport });
    const started = await startRunBrowser(flags, {
      name: config.name,
      mask: secrets.mask,
      hide: (secret) => secrets.hide(secret),
      overrides: { onEvent: (event, page) => this.#onEvent(event, page) },
    });
    const tools = new ToolContext({
      browser: started.browser,
      caller: 'person',
      masksLogins: true,
      tellsEffects: true,
      secrets,
    });
    this.#started = { ...started, tools };
    lendPages(started.browser);
    this.recorder.watchTools(tools, (page) => this.idOf(page));
    tools.switchTo(await firstTab(started.browser, flags));
    for (const page of started.browser.pages()) this.idOf(page);
  }

  update(change: Partial<SessionState>): void {
    writeState(this.config.folder, Object.assign(this.state, change));
  }

  /** Tells the running command, or else the next one. */
  readonly say: Say = (type, text) => {
    if (this.#listener) this.#listener(type, text);
    else this.#held = [...this.#held, [type, text] as Parameters<Say>].slice(-HELD_MESSAGES);
  };

  /** Runs code of the user's, whose logging goes to the running command. */
  surround<T>(work: () => Promise<T>): Promise<T> {
    return surrounded({ print: (text) => this.say('output', text), readOnly: this.config.flags.readOnly }, work);
  }

  listen(listener: Say | undefined): void {
    this.#listener = listener;
    if (listener) for (const message of this.#held.splice(0)) listener(...message);
  }

  idOf(page: Page): string {
    if (!this.#ids.has(page)) this.#ids.set(page, `p${++this.#tabs}`);
    return this.#ids.get(page) as string;
  }

  /** The tab with this id, which becomes the current one, or else the current one. */
  async page(id?: string): Promise<Page> {
    if (id === undefined) return this.tools.page();
    const page = this.browser.pages().find((tab) => [id, `p${id}`].includes(this.idOf(tab)));
    if (page) return this.tools.switchTo(page);
    throw new LpError('usage', `There is no tab "${id}".`, { hint: 'List the tabs with lp pages.' });
  }

  /** Moves the tab to Chromium, where what happens in it is recorded. */
  async playwright(page: Page, signal?: AbortSignal): ReturnType<typeof playwrightOf> {
    const handles = await this.recorder.as('tool', () => playwrightOf(page, { signal }));
    await this.#watch(page);
    return handles;
  }

  /** Resolves once every tab on Chromium is being watched. */
  async watched(): Promise<void> {
    const onChromium = this.browser.pages().filter(({ engine }) => engine === 'browser');
    await Promise.allSettled(onChromium.map((page) => this.#watch(page)));
  }

  #watch(page: Page): Promise<void> {
    const watching = this.#watched.get(page) ?? this.#startWatching(page);
    this.#watched.set(page, watching);
    watching.catch(() => this.#watched.delete(page));
    return watching;
  }

  async #startWatching(page: Page): Promise<void> {
    const { page: tab, context, browser } = await playwrightOf(page);
    const { cdpEndpoint, readOnly } = this.config.flags;
    const reason = cdpEndpoint ? 'the browser that it was attached to went away' : 'its Chromium was killed or crashed';
    this.#onBrowserLost ??= () => this.end(reason);
    browser.off('disconnected', this.#onBrowserLost).on('disconnected', this.#onBrowserLost);
    if (readOnly) refuseNodeWrites(context);
    await this.recorder.watchPage(tab, this.idOf(page));
  }

  #onBrowserLost: (() => void) | undefined;

  #onEvent(event: PageEvent, page: Page): void {
    const { recorder } = this;
    if (event.type === 'request') {
      const cookies = () =>
        page.getCookies({ url: event.request.url }).then(
          (all) => all.map(({ value }) => value),
          () => [],
        );
      this.logs.request(event.request, this.idOf(page), cookies, recorder.mask);
    } else if (event.type === 'popup') {
      const head = { ts: new Date().toISOString(), pageId: this.idOf(page) };
      recorder.log(
        { ...head, source: recorder.driver === 'user' ? 'user' : 'agent' },
        { action: 'popup', opened: this.idOf(event.page) },
      );
      if (recorder.driver === 'user') this.tools.switchTo(event.page);
      if (page.engine === 'browser') void this.#watch(event.page).catch(() => {});
    } else if (event.type === 'warning') this.say('warning', event.text);
    else if (event.type === 'close') setImmediate(() => this.#ids.delete(page));
  }

  async close(): Promise<void> {
    await this.recorder.flush({ typing: true });
    await this.logs.flushed(1000);
    await this.#started?.finish(
      this.state.status === 'failed' ? 'failed' : 'passed',
      `The session ${this.config.name} ended.`,
    );
  }
}
