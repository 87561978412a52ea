// The clauses that read: Verify, Wait for, Store and Expect.
import { LpError } from '@lp/core/base';
import { viewOf, waitInView } from '@lp/core/internal';
import { type Snapshot, uniqueSelector } from '@lp/core/readers';
import type { ToolContext } from '@lp/core/tools';
import { shownText } from '../elements/names.js';
import { announce } from '../record/feed.js';
import { markAsChecked, refuseErrorPage } from '../run/evidence.js';
import type { Run } from '../run/run.js';
import { clip } from '../text.js';
import { type ApiResponse, valueAt } from './api.js';
import { type Check, expanded, expectsStatus, type Of, type Source } from './clause.js';
import { type Finder, Unresolved } from './finder.js';
import { attributeOf, between, compare, NO_ELEMENT, type Observation, observe, readSource } from './observe.js';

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
const SHOWN_LENGTH = 300;

const elementOf = (check: Check) =>
  'element' in check
    ? check.element
    : 'source' in check && 'element' in check.source
      ? check.source.element
      : undefined;

export class Checker {
  /** The page as it was before the last action, if that was on an element. */
  before: Snapshot | undefined;

  constructor(
    private readonly context: ToolContext,
    private readonly finder: Finder,
  ) {}

  /** Puts a value in `final_state`, and makes it `{{name}}` for later steps. */
  keep(name: string, value: string, run: Run): string {
    this.context.secrets.set(name, value);
    run.store({ [name]: value });
    return `Stored '${this.#brief(value)}' as '${name}'`;
  }

  async check(clause: Of<'wait' | 'verify'>, { run, signal, hasModel }: CheckOptions): Promise<string> {
    const { verb, check, text } = clause;
    const mayDescribe = hasModel && elementOf(check)?.loose;
    const timeout = verb === 'wait' && !mayDescribe ? WAIT_MS : undefined;
    const observation = await this.#observe(expanded(check, this.context.secrets), verb, { signal, timeout });
    if (!observation.passed && mayDescribe && observation.actual === NO_ELEMENT)
      throw this.#failure(Unresolved, 'not_found', observation);
    if (verb === 'verify') this.#assert(text, observation, run);
    else if (!observation.passed) throw this.#failure(LpError, 'wait_failed', observation);
    const page = await this.context.page();
    if (page.url !== 'about:blank' && expectsStatus(clause, (await page.info({ signal })).status)) markAsChecked(page);
    await this.#record(text);
    return text;
  }

  async store({ source, name, after, before }: Of<'store'>, { run, signal }: CheckOptions): Promise<string> {
    const whole = await this.#read(expanded(source, this.context.secrets), name, signal);
    const [from, to] = [after, before].map((edge) => edge && this.context.secrets.expand(edge));
    const value = whole === undefined || (!from && !to) ? whole : between(whole, from, to);
    if (value !== undefined) return this.keep(name, value, run);
    const problem = whole === undefined ? 'the element has no such attribute' : `the text is '${this.#brief(whole)}'`;
    throw new LpError('not_found', `Cannot store '${name}': ${problem}.`, { hint: 'Check the step against the page.' });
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

  async #observe(check: Check, verb: string, options: { signal: AbortSignal; timeout?: number }): Promise<Observation> {
    if (check.test === 'compare' && check.source.of === 'stored')
      return compare([this.context.secrets.expand(`{{${check.source.name}}}`)], check);
    const page = await this.context.page();
    const until = (passed: boolean, timeout: number | undefined) =>
      waitInView(
        page,
        ({ snapshot }) => {
          const observation = observe(check, snapshot);
          return observation.passed === passed ? observation : undefined;
        },
        { signal: options.signal, timeout },
      );
    const look = async () => observe(check, (await viewOf(page, { signal: options.signal })).snapshot);
    const mustStayAway = verb === 'verify' && check.negated && check.absence !== 'gone';
    const first = mustStayAway && this.#mustNotCome(check) ? undefined : await until(true, options.timeout);
    const observation = first ?? (await look());
    const left = this.context.actedAt + AFTERMATH_MS - Date.now();
    return (mustStayAway && observation.passed && left > 0 && (await until(false, left))) || observation;
  }

  /** An error that the last action brought up does not count as absent because it fades away in time. */
  #mustNotCome(check: Check): boolean {
    if (check.absence === 'never') return true;
    const isMessage = check.test === 'text' ? !PROGRESS_TEXT.test(check.text) : elementOf(check)?.kind === 'alert';
    return isMessage && this.before !== undefined && observe(check, this.before).passed;
  }

  /** A recording gets the sentence itself, as no command checks just what it does. */
  #record(sentence: string): Promise<void> {
    const text = this.context.secrets.toPlaceholders(sentence, { secretsOnly: true });
    return announce(this.context, { tool: 'sentence', args: { text } });
  }

  async #read(source: Source, name: string, signal: AbortSignal): Promise<string | undefined> {
    if (source.of === 'stored') return this.context.secrets.expand(`{{${source.name}}}`);
    await refuseErrorPage(await this.context.page(), { signal });
    if (source.of !== 'element')
      return readSource(source, (await viewOf(await this.context.page(), { signal })).snapshot)[0];
    const { element, view } = await this.finder.find(source.element, 'read', { signal });
    const [selector, attr] = [this.context.secrets.mask(uniqueSelector(element, view.snapshot)), source.attribute];
    await announce(this.context, {
      tool: 'extract',
      args: { schema: { [name]: attr ? { selector, attr } : selector } },
    });
    return attr ? attributeOf(element, attr) : shownText(element);
  }
}
