import type { EngineName } from '@lp/core';
import { type LpError, toLpError, verdictOf } from '@lp/core/base';
import { ENGINES } from '@lp/core/frontend';
import { ScriptError } from '../lp/error.js';
import type { Assertion, RunDetails, RunEndEvent, RunEvent, StepEvent } from './events.js';

export interface RunOptions {
  /** Gets every event, already masked. */
  onEvent?: (event: RunEvent) => void;
  /** Hides secrets in a text. */
  mask?: (text: string) => string;
  signal?: AbortSignal;
}

/** What a step says about itself. Its work may change this, for the event that tells the outcome. */
export type StepInfo = Pick<StepEvent, 'action' | 'remark' | 'line' | 'cached' | 'healed'>;

function maskValue<T>(value: T, mask: (text: string) => string): T {
  if (typeof value === 'string') return mask(value) as T;
  if (typeof value === 'number') return (mask(`${value}`) === `${value}` ? value : mask(`${value}`)) as T;
  if (Array.isArray(value)) return value.map((item) => maskValue(item, mask)) as T;
  if (!value || typeof value !== 'object') return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [mask(key), maskValue(item, mask)])) as T;
}

/** One run of any kind of target: it numbers the steps, gathers the results, and tells both as masked events. */
export class Run {
  readonly signal: AbortSignal;
  /** The stored values so far, not masked. */
  readonly state: Record<string, unknown> = Object.create(null);
  /** Names the engine in use. Set it once there is a page. */
  currentEngine: () => EngineName | undefined = () => undefined;

  readonly #options: RunOptions;
  readonly #startedAt = performance.now();
  readonly #assertions: Assertion[] = [];
  readonly #details: RunDetails = { provider: 'local' };
  #steps = 0;
  #notRun: string[] = [];
  #dearest: EngineName = 'static';
  #ending: RunEndEvent | undefined;

  constructor(options: RunOptions = {}) {
    this.#options = options;
    this.signal = options.signal ?? new AbortController().signal;
  }

  get steps(): number {
    return this.#steps;
  }

  /** Runs `work` as the next step, and passes on its value or its error. */
  async step<T>(info: StepInfo, work: (info: StepInfo) => Promise<T>): Promise<T> {
    this.signal.throwIfAborted();
    const step = ++this.#steps;
    const current = { ...info };
    const tell = (status: StepEvent['status']) => {
      const engine = this.currentEngine() ?? this.#dearest;
      this.sawEngine(engine);
      const { action, remark, ...rest } = current;
      this.#emit({ type: 'step', step, status, action, remark: this.#mask(remark), engine, ...rest });
    };
    tell('running');
    try {
      const value = await work(current);
      tell('passed');
      return value;
    } catch (thrown) {
      const error = this.#causeOf(thrown);
      current.remark = (error instanceof ScriptError ? error.reason : error).message;
      tell('failed');
      throw error;
    }
  }

  /** Merges values into `final_state`. */
  store(values: Record<string, unknown>): void {
    Object.assign(this.state, values);
  }

  /** Stores what a program returned: an object's fields, or any other value as `result`. */
  storeResult(value: unknown): void {
    this.store(typeof value === 'object' && value !== null && !Array.isArray(value) ? { ...value } : { result: value });
  }

  assert(assertion: Assertion): void {
    this.#assertions.push(assertion);
  }

  describe(details: Partial<RunDetails>): void {
    Object.assign(this.#details, details);
  }

  /** Notes the steps that a failure kept from running. */
  skip(steps: string[]): void {
    this.#notRun = steps;
  }

  sawEngine(engine: EngineName): void {
    if (ENGINES.indexOf(engine) > ENGINES.indexOf(this.#dearest)) this.#dearest = engine;
  }

  output(text: string): void {
    this.#emit({ type: 'output', text: this.#mask(text) });
  }

  note(text: string, level: 'info' | 'warn' = 'info'): void {
    this.#emit({ type: 'note', level, text: this.#mask(text) });
  }

  /** The `run_end` that this outcome gives, without ending the run. */
  verdict(outcome: { summary: string } | { error: unknown }): RunEndEvent {
    const error = 'error' in outcome ? this.#causeOf(outcome.error) : undefined;
    const verdict = error ? verdictOf(error.code) : 'passed';
    const passed = this.#assertions.filter((assertion) => assertion.passed).length;
    const masked = <T>(value: T): T => maskValue(value, this.#mask);
    const details = this.#assertions.map(({ step, expected, actual, ...flags }) => ({
      step: masked(step),
      ...flags,
      ...(expected !== undefined && { expected: masked(expected) }),
      ...(actual !== undefined && { actual: masked(actual) }),
    }));
    return {
      type: 'run_end',
      status: verdict === 'interrupted' ? 'error' : verdict,
      summary: masked('summary' in outcome ? outcome.summary : (error?.message ?? '')),
      final_state: masked(this.state),
      duration_ms: Math.round(performance.now() - this.#startedAt),
      steps_executed: this.#steps,
      ...this.#details,
      ...(this.#details.test_url && { test_url: masked(this.#details.test_url) }),
      ...(error && this.#notRun.length > 0 && { steps_not_run: masked(this.#notRun) }),
      engine: this.#dearest,
      ...(details.length > 0 && { assertions: { passed, failed: details.length - passed, details } }),
      ...(error && {
        error: {
          code: error.code,
          message: masked(error.message),
          hint: masked(error.hint),
          url: masked(error.url),
          ...(error instanceof ScriptError && { file: error.file, line: error.line }),
        },
      }),
    };
  }

  /** Emits `run_end`, once. Nothing is emitted after it. */
  end(outcome: { summary: string } | { error: unknown }): RunEndEvent {
    if (this.#ending) return this.#ending;
    const ending = this.verdict(outcome);
    this.#emit(ending);
    this.#ending = ending;
    return ending;
  }

  readonly #mask = (text: string): string => this.#options.mask?.(text) ?? text;

  /** Once the run is aborted, whatever a call throws is an effect of that. */
  #causeOf(thrown: unknown): LpError {
    const error = toLpError(thrown);
    if (!this.signal.aborted) return error;
    const reason = toLpError(this.signal.reason);
    return error instanceof ScriptError && error.code === reason.code ? error : reason;
  }

  #emit(event: RunEvent): void {
    if (!this.#ending) this.#options.onEvent?.(event);
  }
}
