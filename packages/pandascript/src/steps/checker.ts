// The clauses that read: Verify, Wait for, Store and Expect.
import type { CallOptions } from '@lp/core';
import { LpError } from '@lp/core/base';
import { viewOf, waitInView } from '@lp/core/internal';
import { type Snapshot, seenText } from '@lp/core/readers';
import type { ToolContext } from '@lp/core/tools';
import { announce } from '../record/feed.js';
import { markAsChecked, refuseErrorPage } from '../run/evidence.js';
import type { Run } from '../run/run.js';
import { clip, squash } from '../text.js';
import { type ApiResponse, valueAt } from './api.js';
import { type Check, elementOf, expanded, expectsStatus, type Meaning, type Of, type Source } from './clause.js';
import { Unresolved } from './finder.js';
import { compare, nearestOnPage, type Observation, observe } from './observe.js';
import { between, describeSource, readSource, type Scene } from './sources.js';

export interface CheckOptions {
  /** Gets stored values and assertions. */
  run: Run;
  signal: AbortSignal;
  /** A model is at hand, so a check of something that may be a description is left to it if it does not hold. */
  hasModel?: boolean;
}

/** "Wait for" is patient. "Verify" waits only as long as an action does for its element. */
const WAIT_MS = 30_000;
/** For this long after an action, what must not appear still might. The watch ends sooner on a page with no work left. */
const AFTERMATH_MS = 5000;
/** What a page says while it works. It is meant to come and go. */
const PROGRESS_TEXT = /ing\b.{0,20}(?:…|\.\.\.)$|^(?:loading|saving|sending|processing|please wait)$/i;
const MESSAGE_KINDS = ['alert', 'error', 'notice'];
const KEPT_PAGES = 5;
const SHOWN_LENGTH = 300;

export class Checker {
  /** The page as it was before each of the latest actions on an element, the latest first. */
  #earlier: Snapshot[] = [];
  #isLatestOnElement = false;

  constructor(private readonly context: ToolContext) {}

  /** An action is about to run. One that is on an element gives the page that it was found in. */
  beforeAction(snapshot?: Snapshot): void {
    this.#isLatestOnElement = snapshot !== undefined;
    if (snapshot) this.#earlier = [snapshot, ...this.#earlier].slice(0, KEPT_PAGES);
  }

  /** Puts a value in `final_state`, and makes it `{{name}}` for later steps. */
  keep(name: string, value: string, run: Run): string {
    this.context.secrets.set(name, value);
    run.store({ [name]: value });
    return `Stored '${this.#brief(value)}' as '${name}'`;
  }

  /** Whether a clause reads a value by a label without quotes that the page does not have, and so may only describe it. */
  async mayDescribe(clause: Meaning, signal: AbortSignal): Promise<boolean> {
    const reader = clause.verb === 'verify' ? clause.check : clause;
    const source = 'source' in reader ? reader.source : undefined;
    if (source?.of !== 'element' || !source.element.loose) return false;
    const { snapshot } = await viewOf(await this.context.page(), { signal });
    return readSource(expanded(source, this.context.secrets), this.#sceneOf(snapshot)).length === 0;
  }

  async check(clause: Of<'wait' | 'verify'>, { run, signal, hasModel }: CheckOptions): Promise<string> {
    const { verb, text } = clause;
    const check = expanded(clause.check, this.context.secrets);
    const isLoose = elementOf(check)?.loose || (check.test === 'compare' && check.source.of === 'page');
    if (isLoose) this.#refuseUnproven(check, hasModel);
    const timeout = verb === 'wait' && !(isLoose && hasModel) ? WAIT_MS : undefined;
    const observation = await this.#observe(check, verb === 'verify', { signal, timeout });
    const isUnknown = observation.isMissing || (check.test === 'compare' && check.source.of === 'page');
    if (!observation.passed && isLoose && hasModel && isUnknown)
      throw this.#failure(Unresolved, 'not_found', observation);
    if (verb === 'verify') this.#assert(text, observation, run);
    else if (!observation.passed) throw this.#failure(LpError, 'wait_failed', observation);
    const page = await this.context.page();
    if (page.url !== 'about:blank' && expectsStatus(clause, (await page.info({ signal })).status)) markAsChecked(page);
    await this.#record(text);
    return text;
  }

  async store({ source, name, after, before, text }: Of<'store'>, { run, signal }: CheckOptions): Promise<string> {
    const whole = await this.#read(expanded(source, this.context.secrets), signal);
    const [from, to] = [after, before].map((edge) => edge && this.context.secrets.expand(edge));
    const value = from || to ? between(whole, from, to) : whole;
    if (value === undefined)
      throw new LpError('not_found', `Cannot store '${name}': the text is '${this.#brief(whole)}'.`, {
        hint: 'Check the step against the page.',
      });
    await this.#record(text);
    return this.keep(name, value, run);
  }

  expect({ status, stores, text }: Of<'expect'>, response: ApiResponse | undefined, run: Run): string {
    if (!response)
      throw new LpError('bad_script', `"${text}" has no request before it.`, {
        hint: 'Put a step such as GET URL above it.',
      });
    const values = stores.map(({ path }) => valueAt(response, path));
    const missing = stores.find((_, index) => values[index] === undefined);
    const observation =
      response.status === status && missing
        ? { passed: false, expected: `a value at ${missing.path}`, actual: response.text || 'an empty body' }
        : { passed: response.status === status, expected: `status ${status}`, actual: `status ${response.status}` };
    this.#assert(text, observation, run);
    return [`Status ${status}`, ...stores.map(({ name }, index) => this.keep(name, values[index] ?? '', run))].join(
      '. ',
    );
  }

  /** Masked first, since half a secret could not be. */
  #brief(text: string): string {
    return clip(this.context.secrets.mask(text), SHOWN_LENGTH);
  }

  #failure(Failure: typeof LpError, code: LpError['code'], { expected, actual }: Observation): LpError {
    return new Failure(code, `Expected ${this.#brief(expected)}, but found ${this.#brief(actual)}.`, {
      hint: 'Check the app, or the step if the app is right.',
    });
  }

  #assert(step: string, observation: Observation, run: Run): void {
    const { passed, expected, actual } = observation;
    run.assert(
      passed ? { step, passed } : { step, passed, expected: this.#brief(expected), actual: this.#brief(actual) },
    );
    if (!passed) throw this.#failure(LpError, 'assertion_failed', observation);
  }

  #sceneOf(snapshot: Snapshot): Scene {
    const { browser, dialogs } = this.context;
    return { snapshot, dialogs: dialogs.latest.map(({ message }) => message), tabs: browser.pages().length };
  }

  #heldBefore(check: Check, snapshot: Snapshot): boolean {
    return observe(check, { snapshot, dialogs: [], tabs: 1 }).passed;
  }

  /** That nothing bears a name which had no quotes shows little, unless something did before, or it is plainly a name. */
  #refuseUnproven(check: Check, hasModel = false): void {
    if (check.test !== 'visible' || !check.negated || check.element.kind === 'spinner') return;
    if (this.#earlier.some((snapshot) => !this.#heldBefore(check, snapshot))) return;
    const { name = '', kind } = check.element.or ?? check.element;
    if (!hasModel && /^[\p{Lu}\d]/u.test(name) && (kind || name.includes(' '))) return;
    throw new Unresolved(
      'no_model',
      `lp cannot tell whether "${name}" is a name, or describes something that is there.`,
      {
        hint: `If it is a name, put it in quotes: '${name}'.`,
      },
    );
  }

  async #observe(check: Check, isVerdict: boolean, { signal, timeout }: CallOptions): Promise<Observation> {
    const { context } = this;
    if (check.test === 'compare' && check.source.of === 'stored')
      return compare([context.secrets.expand(`{{${check.source.name}}}`)], check);
    const page = await context.page();
    const until = (passed: boolean, timeout: number | undefined) =>
      waitInView(
        page,
        ({ snapshot }) => {
          const observation = observe(check, this.#sceneOf(snapshot));
          return observation.passed === passed ? observation : undefined;
        },
        { signal, timeout },
      );
    const isAbsence =
      check.negated ||
      (check.test === 'compare' && /^(?:number|count)$/.test(check.source.of) && check.expected === '0');
    const mustStayAway = isVerdict && isAbsence && check.absence !== 'gone';
    const first = mustStayAway && this.#mustNotCome(check) ? undefined : await until(true, timeout);
    const observation = first ?? (await this.#explained(check, signal));
    const left = context.actedAt + AFTERMATH_MS - Date.now();
    return (mustStayAway && observation.passed && left > 0 && (await until(false, left))) || observation;
  }

  async #explained(check: Check, signal: AbortSignal | undefined): Promise<Observation> {
    const { snapshot } = await viewOf(await this.context.page(), { signal });
    const observation = observe(check, this.#sceneOf(snapshot));
    if (observation.passed || !(observation.isMissing || (check.test === 'text' && !check.negated))) return observation;
    const nearest = nearestOnPage(check, this.context.secrets.mask(seenText(snapshot.root)));
    return nearest
      ? { ...observation, actual: `${observation.actual} (the nearest text is '${nearest}')` }
      : observation;
  }

  /** An error that the last action brought up does not count as absent because it fades away in time. */
  #mustNotCome(check: Check): boolean {
    if (check.absence === 'never') return true;
    const isMessage =
      check.test === 'text' ? !PROGRESS_TEXT.test(check.text) : MESSAGE_KINDS.includes(elementOf(check)?.kind ?? '');
    const [before] = this.#isLatestOnElement ? this.#earlier : [];
    return isMessage && before !== undefined && this.#heldBefore(check, before);
  }

  /** A recording gets the sentence itself, as no command does just the same. In capitals, its first word would be a command. */
  #record(sentence: string): Promise<void> {
    const plain = squash(sentence).replace(/^[A-Z]+\b/, (word) => word.charAt(0) + word.slice(1).toLowerCase());
    const text = this.context.secrets.toPlaceholders(plain, { secretsOnly: true });
    return announce(this.context, { tool: 'sentence', args: { text } });
  }

  async #read(source: Source, signal: AbortSignal): Promise<string> {
    if (source.of === 'stored') return this.context.secrets.expand(`{{${source.name}}}`);
    const page = await this.context.page();
    await refuseErrorPage(page, { signal });
    const read = ({ snapshot }: { snapshot: Snapshot }) => {
      const texts = [...new Set(readSource(source, this.#sceneOf(snapshot)))];
      return texts.length > 0 ? texts : undefined;
    };
    const [text, ...others] = (await waitInView(page, read, { signal })) ?? [];
    if (text !== undefined && others.length === 0) return text;
    const what = describeSource(source);
    const Failure = 'element' in source && source.element.css ? LpError : Unresolved;
    throw new Failure(
      'not_found',
      `${text === undefined ? `Cannot find ${what}` : `${others.length + 1} texts fit ${what}`} on ${page.url}.`,
      {
        hint: 'Name it by its label, by its row as in "the price of \'Blue Mug\'", or by a `selector` in backticks.',
        url: page.url,
      },
    );
  }
}
