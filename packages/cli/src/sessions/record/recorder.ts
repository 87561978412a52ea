// Puts the actions of tools, of Playwright code and of the user into one log, in order and without secrets.
import type { Page } from '@lp/core';
import { messageOf, Secrets } from '@lp/core/base';
import type { ToolContext } from '@lp/core/tools';
import type { Page as PlaywrightPage } from 'playwright-core';
import { watchCode } from './code-actions.js';
import { fieldsWithData } from './data.js';
import type { ActionEntry } from './entries.js';
import type { Logs } from './logs.js';
import { onToolStep } from './tool-steps.js';
import { type Seen, watchUser } from './user-actions.js';

/** Typing counts as one `fill` until the field has been quiet for this long. A password waits for the next action. */
const TYPING_QUIET_MS = 500;

type Head = Pick<ActionEntry, 'ts' | 'pageId' | 'source'>;

export class Recorder {
  /** Variables that were made up for passwords, with their values. They never leave memory but to run a replay. */
  readonly invented: Record<string, string> = {};
  /** Who is driving the browser. A `tool` reports its own steps. */
  driver: 'user' | 'code' | 'tool' = 'user';
  /** When the user last did something. */
  activeAt = 0;

  readonly #logs: Logs;
  readonly #secrets: Secrets;
  readonly #pageIds = new WeakMap<PlaywrightPage, string>();
  #queue: Promise<unknown> = Promise.resolve();
  #typing: { head: Head; seen: Seen; draft?: Secrets; timer?: NodeJS.Timeout } | undefined;
  #codeActions = 0;
  #watchesCode = false;
  #toolStartedAt = new Date();

  constructor(logs: Logs, secrets: Secrets) {
    this.#logs = logs;
    this.#secrets = secrets;
  }

  /** Also hides a password that is still being typed, which a page may send as it grows. */
  readonly mask = (text: string): string => this.#secrets.mask(this.#typing?.draft?.mask(text) ?? text);

  maskValue<T>(value: T, options?: { keys: boolean }): T {
    return this.#secrets.maskValue(this.#typing?.draft?.maskValue(value, options) ?? value, options);
  }

  async as<T>(driver: Recorder['driver'], work: () => Promise<T>): Promise<T> {
    const before = this.driver;
    this.driver = driver;
    this.#toolStartedAt = new Date();
    try {
      return await work();
    } finally {
      if (this.driver === driver) this.driver = before;
    }
  }

  log(head: Head, fields: Partial<ActionEntry> | Promise<Partial<ActionEntry> | undefined>): void {
    this.#queue = this.#queue.then(async () => {
      const known = await fields;
      if (known) this.#logs.action(this.#secrets.maskValue({ ...head, action: '', success: true, ...known }));
    });
  }

  /** Resolves when all that has happened is in the log. With `typing`, so is a field that may be half typed. */
  async flush({ typing = false } = {}): Promise<void> {
    if (typing) this.#endTyping();
    await this.#queue;
  }

  #password(value: string): string {
    // Text that looks like a placeholder is still what the user typed.
    if (/\$\{?LP_/.test(value)) this.#secrets.hide(value);
    const { placeholder, invented } = this.#secrets.addPassword(value.replace(/\$(?=\{?LP_)/g, ''));
    if (invented) this.invented[placeholder.slice(1)] = value;
    return placeholder;
  }

  #safeArgs({ args, isPassword }: Pick<Seen, 'args' | 'isPassword'>): Record<string, unknown> {
    const { value, url } = args;
    // A page can put `$LP_NAME` into a field, and a replay must not fill that in.
    if (!isPassword && /\$\{?LP_|\{\{/.test(JSON.stringify(args))) return { ...args, literal: true };
    if (typeof url === 'string') return { url: this.#secrets.toPlaceholders(url) };
    if (typeof value !== 'string') return args;
    return { ...args, value: isPassword ? this.#password(value) : this.#secrets.toPlaceholders(value) };
  }

  watchTools(context: ToolContext, idOf: (page: Page) => string): void {
    onToolStep(context, ({ tool, args, page, element }, { target, data }) => {
      this.#endTyping();
      const found = data === undefined ? undefined : fieldsWithData(data);
      const [, made] = /^\$(LP_PASSWORD(?:_\d+)?)$/.exec(String(args.value)) ?? [];
      if (made && process.env[made] === undefined) this.invented[made] ??= this.#secrets.expand(`$${made}`);
      const chooser =
        (tool === 'upload' && element && !['input', 'label'].includes(element.tagName ?? '')) || undefined;
      const head = { ts: this.#toolStartedAt.toISOString(), pageId: idOf(page), source: 'agent' } as const;
      this.log(head, {
        action: tool,
        duration: Date.now() - this.#toolStartedAt.getTime(),
        ...args,
        ...target,
        found,
        chooser,
      });
    });
  }

  /** Starts to hear the user, and Playwright code, in this tab. */
  async watchPage(page: PlaywrightPage, pageId: string): Promise<void> {
    if (this.#pageIds.has(page)) return;
    this.#pageIds.set(page, pageId);
    if (!this.#watchesCode) this.#watchCode(page);
    await watchUser(page, () => {
      const isEcho = this.driver === 'tool' || this.#codeActions > 0;
      const head: Head = { ts: new Date().toISOString(), pageId, source: this.driver === 'user' ? 'user' : 'agent' };
      return (seen) => isEcho || (seen instanceof Promise ? this.#sawNavigation(head, seen) : this.#saw(head, seen));
    });
  }

  #watchCode(sample: PlaywrightPage): void {
    this.#watchesCode = true;
    watchCode(sample, {
      password: (value) => void this.#password(value),
      begin: () => {
        if (this.driver !== 'code') return undefined;
        const startedAt = new Date();
        this.#endTyping();
        this.#codeActions++;
        return ({ page, action, asked, target, ...rest }, error) => {
          this.#codeActions--;
          const head = {
            ts: startedAt.toISOString(),
            pageId: this.#pageIds.get(page) ?? 'other',
            source: 'agent',
          } as const;
          const problem = error ? messageOf(error).split('\n', 1)[0] : undefined;
          const fields = { action, success: !error, duration: Date.now() - startedAt.getTime(), error: problem };
          this.log(head, { ...fields, ...(target ?? { playwrightSelector: asked }), ...this.#safeArgs(rest) });
        };
      },
    });
  }

  /** A navigation takes a moment to be told from the page's own, which must not interrupt typing. */
  #sawNavigation(head: Head, pending: Promise<Seen | undefined>): void {
    if (this.#typing) void pending.then((seen) => seen && this.#saw(head, seen));
    else
      this.log(
        head,
        pending.then((seen) => seen && this.#fieldsOf(seen)),
      );
  }

  #saw(head: Head, seen: Seen): void {
    if (head.source === 'user') this.activeAt = Date.now();
    if (seen.action !== 'fill') {
      this.#endTyping();
      this.log(head, this.#fieldsOf(seen));
      return;
    }
    if (this.#typing?.seen.target !== seen.target) this.#endTyping();
    clearTimeout(this.#typing?.timer);
    const draft = new Secrets({ env: {} });
    draft.hide(String(seen.args.value));
    const rest = seen.isPassword ? { draft } : { timer: setTimeout(() => this.#endTyping(), TYPING_QUIET_MS) };
    this.#typing = { head: this.#typing?.head ?? head, seen, ...rest };
  }

  #endTyping(): void {
    const typing = this.#typing;
    this.#typing = undefined;
    clearTimeout(typing?.timer);
    if (typing) this.log(typing.head, this.#fieldsOf(typing.seen));
  }

  async #fieldsOf(seen: Seen): Promise<Partial<ActionEntry>> {
    // A password becomes a secret before anything is awaited, and so before the request that carries it is logged.
    const args = this.#safeArgs(seen);
    return { action: seen.action, ...(await seen.target), ...args };
  }
}
