import { setTimeout as pause } from 'node:timers/promises';
import type { ActionResult } from '@lp/core';
import { LpError } from '@lp/core/base';
import { networkOf } from '@lp/core/internal';
import { isWrite, type RequestRecord } from '@lp/core/net';
import { foldText, optionsOf } from '@lp/core/readers';
import type { ToolContext } from '@lp/core/tools';
import { logIn } from '../macros/index.js';
import { httpError, refuseUnsentForm } from '../run/evidence.js';
import { performCall } from '../run/perform.js';
import { type ApiResponse, expandBody, sendRequest } from './api.js';
import { Checker, type CheckOptions } from './checker.js';
import { type Clause, type ElementRef, expanded, expectsStatus, isCheck, type Meaning, type Of } from './clause.js';
import { Finder, Unresolved } from './finder.js';
import { describeElement, type Purpose } from './locate.js';

export interface PerformOptions extends CheckOptions {
  /** If this clause is a check, an error page or a refused form is not yet a failure. */
  next?: Clause;
}

/** A timer cannot count past this, and no page is this tall. */
const FARTHEST = 2 ** 31 - 1;

/** The `action` of a clause's step events. */
export const ACTIONS: Record<Meaning['verb'], string> = {
  open: 'navigate',
  back: 'back',
  reload: 'navigate',
  acceptCookies: 'accept_cookies',
  settle: 'wait_for',
  scroll: 'scroll',
  click: 'click',
  hover: 'hover',
  type: 'type_text',
  select: 'select',
  check: 'check',
  press: 'press',
  login: 'login',
  pause: 'wait_for',
  wait: 'wait_for',
  verify: 'verify',
  store: 'extract',
  request: 'api',
  expect: 'api',
};

/** A write to the page's own server that broke it. Beacons and other sites' requests are not the app's work. */
const isBrokenWrite = ({ method, kind, status = 0, url }: RequestRecord, pageUrl: string): boolean =>
  isWrite(method) && kind !== 'beacon' && status >= 500 && new URL(url).origin === new URL(pageUrl).origin;

/** Carries out the clauses of the grammar, one after another, on the current tab. */
export class Performer {
  readonly checker: Checker;
  readonly #finder: Finder;
  #response: ApiResponse | undefined;

  constructor(private readonly context: ToolContext) {
    this.#finder = new Finder(context);
    this.checker = new Checker(context, this.#finder);
  }

  /** Returns a line on what it did. Rejects with `Unresolved` where a model might still manage. */
  async perform(clause: Meaning & { text: string }, options: PerformOptions): Promise<string> {
    const { signal } = options;
    switch (clause.verb) {
      case 'open':
        return this.#open(await this.#absolute(clause.url), options);
      case 'reload':
        return this.#open((await this.context.page()).url, options);
      case 'back':
      case 'acceptCookies':
        return (await performCall({ tool: clause.verb, args: {} }, this.context, { signal })).text;
      case 'settle':
        await this.#call('waitForState', { state: 'done' }, options);
        return 'The page is ready';
      case 'scroll':
        await this.#call('scroll', { x: 0, y: clause.to === 'top' ? 0 : FARTHEST }, options);
        return `Scrolled to the ${clause.to}`;
      case 'pause':
        await pause(Math.min(clause.ms, FARTHEST), undefined, { signal });
        return `Waited ${clause.ms} ms`;
      case 'click':
        return `Clicked ${await this.#act('click', clause.element, 'click', {}, options)}`;
      case 'hover':
        return `Hovered over ${await this.#act('hover', clause.element, 'click', {}, options)}`;
      case 'type':
        return `Typed '${clause.value}' into ${await this.#act('fill', clause.element, 'type', { value: clause.value }, options)}`;
      case 'check': {
        const what = await this.#act('setChecked', clause.element, 'check', { checked: clause.checked }, options);
        return `${clause.checked ? 'Checked' : 'Unchecked'} ${what}`;
      }
      case 'press':
        if (clause.element) await this.#act('press', clause.element, 'type', { key: clause.key }, options);
        else await this.#call('press', { key: clause.key }, options);
        return `Pressed ${clause.key}`;
      case 'select':
        return this.#select(clause, options);
      case 'login':
        return this.#logIn(clause, options);
      case 'request':
        return this.#request(clause, options);
      case 'expect':
        return this.checker.expect(clause, this.#response, options.run);
      case 'store':
        return this.checker.store(clause, options);
      default:
        return this.checker.check(clause, options);
    }
  }

  /** An action fails when the browser refused its form or the server broke on it, since nothing else would tell. */
  async #call(tool: string, args: object, { signal, run, next }: PerformOptions): Promise<ActionResult> {
    const page = await this.context.page();
    const from = page.url;
    const writes: RequestRecord[] = [];
    const stop = page.on((event) => {
      if (event.type === 'request' && tool !== 'goto' && isBrokenWrite(event.request, from)) writes.push(event.request);
    });
    const output = await this.context.call(tool, args, { signal, caller: 'script' }).finally(stop);
    for (const warning of output.warnings) run.note(warning, 'warn');
    if (!isCheck(next)) refuseUnsentForm(output);
    const result = (output.data ?? {}) as ActionResult;
    const answers = result.navigated || tool === 'goto' ? [result, ...writes] : writes;
    for (const { url, status = 0 } of answers) if (!expectsStatus(next, status)) throw httpError({ url, status });
    return result;
  }

  /** A path is on the site of the current page. */
  async #absolute(url: string): Promise<string> {
    if (!this.context.secrets.expand(url).startsWith('/')) return url;
    const { origin } = new URL((await this.context.page()).url);
    if (origin !== 'null') return origin + url;
    throw new LpError('bad_url', `${url} is only a path, and no site is open.`, {
      hint: 'Give a whole URL, or start with --url.',
    });
  }

  async #open(url: string, options: PerformOptions): Promise<string> {
    this.checker.before = undefined;
    const page = await this.#call('goto', { url }, options);
    return `Opened ${page.url}${page.status < 400 ? '' : `, which answered ${page.status}`}`;
  }

  async #act(tool: string, ref: ElementRef, purpose: Purpose, args: object, options: PerformOptions): Promise<string> {
    const element = expanded(ref, this.context.secrets);
    const { backendNodeId, view } = await this.#finder.find(element, purpose, { signal: options.signal });
    this.checker.before = view.snapshot;
    // A recording keeps a selector that the user wrote.
    const target = ref.css && ref.nth === undefined && !ref.within ? { selector: ref.css } : { backendNodeId };
    await this.#call(tool, { ...target, ...args }, options);
    if (purpose !== 'click') this.#finder.lastField = backendNodeId;
    return describeElement(element);
  }

  async #select({ element: ref, value }: Of<'type' | 'select'>, options: PerformOptions): Promise<string> {
    const { secrets } = this.context;
    const { element, backendNodeId } = await this.#finder.find(expanded(ref, secrets), 'select', {
      signal: options.signal,
    });
    if (element.name === 'select') {
      const wanted = secrets.expand(value);
      const all = optionsOf(element);
      // A person means the label, where one option's label is another's value.
      const option =
        all.find(({ text }) => text === wanted) ?? all.find(({ text }) => foldText(text) === foldText(wanted));
      // A page's own text must not be taken for a variable.
      const isUsable =
        option && !/\{\{|\$\{?LP_/.test(option.value) && all.filter((each) => each.value === option.value).length === 1;
      await this.#call('selectOption', { backendNodeId, value: isUsable ? option.value : value }, options);
      this.#finder.lastField = backendNodeId;
    } else {
      if (element.attribs.role !== 'listbox') await this.#call('click', { backendNodeId }, options);
      await this.#act('click', { name: value, kind: 'option' }, 'click', {}, options);
    }
    return `Selected '${value}' in ${describeElement(ref)}`;
  }

  async #logIn({ username, password }: Of<'login'>, { signal, next }: PerformOptions): Promise<string> {
    try {
      await logIn(this.context, { signal, caller: 'script', username, password });
    } catch (error) {
      if (!(error instanceof LpError)) throw error;
      if (error.code === 'not_found') throw new Unresolved(error.code, error.message, error);
      const isRefusal = error.code === 'verification_failed' || error.code === 'http_status';
      const { status } = await (await this.context.page()).info({ signal });
      if (isRefusal && isCheck(next) && expectsStatus(next, status)) return error.message;
      throw error;
    }
    return `Logged in as ${this.context.secrets.expand(username)}`;
  }

  async #request(clause: Of<'request'>, { signal }: PerformOptions): Promise<string> {
    const { secrets } = this.context;
    const url = secrets.expand(await this.#absolute(clause.url));
    const body = clause.body && expandBody(clause.body, secrets);
    this.#response = await sendRequest(networkOf(this.context.browser), { ...clause, url, body }, signal);
    return `${clause.method} ${url} answered ${this.#response.status}`;
  }
}
