// Runs each clause in the cheapest way that is right: from the cache, by the grammar, or by a model.
import { LpError, messageOf, toLpError } from '@lp/core/base';
import type { ToolContext } from '@lp/core/tools';
import type { Run, StepInfo } from '../run/run.js';
import { type Clause, isCheck, type Meaning, needsModel } from '../steps/clause.js';
import { Unresolved } from '../steps/finder.js';
import { describeElement } from '../steps/locate.js';
import { actionOfClause, Performer } from '../steps/performer.js';
import { namesStoredBy, type Plan, type PlannedClause, placed } from '../steps/plan.js';
import { wordEvidence } from '../steps/wording.js';
import type { CachedLine, RunCache } from './cache.js';
import { evidenceClause, replayCached } from './cached-steps.js';
import type { AskModel, ModelOutcome } from './model.js';

export interface RunnerOptions {
  session: ToolContext;
  run: Run;
  cache: RunCache;
  /** Absent when there is no model. */
  askModel?: AskModel;
  maxSteps?: number;
}

/** How many clauses on either side of its own a model is shown. */
const CONTEXT_CLAUSES = 8;

const plural = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;
const whereOf = ({ place }: PlannedClause) => (place ? { line: place.line } : {});

/** Until the field is found, nobody knows whether the value is a password. */
const remarkOf = (clause: Clause): string =>
  clause.verb === 'type' || clause.verb === 'set' ? `Type into ${describeElement(clause.element)}` : clause.text;

export class PlanRun {
  readonly #bench: RunnerOptions & { performer: Performer };
  #summary: string | undefined;
  #asked = false;
  #replayed = false;
  #missed = false;

  constructor(
    private readonly plan: Plan,
    options: RunnerOptions,
  ) {
    for (const { text } of plan.clauses) options.session.secrets.nameSitesIn(text);
    this.#bench = { ...options, performer: new Performer(options.session) };
  }

  async run(): Promise<{ summary: string }> {
    const { run } = this.#bench;
    for (const warning of this.plan.warnings) run.note(warning, 'warn');
    try {
      for (const [index, clause] of this.plan.clauses.entries())
        await this.#runClause(clause, index).catch((error) => {
          run.skip(this.plan.clauses.slice(index + 1).map(remarkOf));
          throw placed(toLpError(error), clause);
        });
    } finally {
      run.describe({
        cache: this.#bench.cache.isOff || !(this.#missed || this.#replayed) ? 'off' : this.#missed ? 'miss' : 'hit',
      });
    }
    const saved = await this.#bench.cache
      .save()
      .catch((error) => run.note(`The run was not cached. ${messageOf(error)}`, 'warn'));
    if (saved) run.note(`Cached as ${this.#bench.cache.path}`);
    const stored = Object.keys(run.state).map((name) => `'${name}'`);
    const passed = `Passed ${plural(run.steps, 'step')}${stored.length > 0 ? ` and stored ${stored.join(', ')}` : ''}.`;
    return { summary: this.#summary ?? passed };
  }

  async #runClause(clause: PlannedClause, index: number): Promise<void> {
    const { maxSteps } = this.#bench;
    if (maxSteps && this.#bench.run.steps >= maxSteps)
      throw new LpError('budget', `The run used up its ${plural(maxSteps, 'step')} before "${clause.text}".`, {
        hint: 'Raise --max-steps, or split the run.',
      });
    this.#summary = undefined;
    const cached = this.#bench.cache.linesFor(clause);
    if (cached) return this.#replay(clause, index, cached);
    const { askModel, performer, run } = this.#bench;
    const byModel = () => (isCheck(clause) ? this.#judge(clause, index) : this.#delegate(clause, index));
    if (needsModel(clause) || (askModel && (await performer.checker.mayDescribe(clause, run.signal)))) return byModel();
    try {
      await this.#perform(clause, whereOf(clause), this.plan.clauses.slice(index + 1));
    } catch (error) {
      if (!(error instanceof Unresolved) || !askModel) throw error;
      await byModel();
    }
  }

  async #perform(
    clause: Meaning & { text: string },
    where: Pick<StepInfo, 'line' | 'cached'>,
    later?: Clause[],
  ): Promise<void> {
    const { run, performer, session } = this.#bench;
    // Once a model has had its say, the current page may be one that the user never chose.
    const isLed = this.#asked || this.#replayed;
    await run.step({ action: actionOfClause(clause), remark: remarkOf(clause), ...where }, async (info) => {
      if (isLed && ('value' in clause || clause.verb === 'login' || clause.verb === 'dialog'))
        for (const secret of session.secrets.secretsIn(
          session.secrets.toPlaceholders(clause.text, { secretsOnly: true }),
        ))
          session.secrets.admit(secret, (await session.page()).url);
      info.remark = await performer.perform(clause, {
        run,
        signal: run.signal,
        later,
        hasModel: this.#bench.askModel !== undefined,
      });
    });
    if (!isLed || clause.verb === 'open') session.secrets.nameSite((await session.page()).url);
  }

  async #replay(clause: PlannedClause, index: number, lines: CachedLine[]): Promise<void> {
    this.#replayed = true;
    const { session: context, run } = this.#bench;
    const where = whereOf(clause);
    const { done, healed, drift } = await replayCached(lines, { context, run, ...where }, (reading) =>
      this.#perform(reading, { ...where, cached: true }),
    );
    if (drift && this.#bench.askModel) return this.#delegate(clause, index, done);
    if (drift)
      throw new LpError(drift.code, `A cached step of "${clause.text}" failed: ${drift.message}`, {
        hint: 'If the app changed on purpose, run this once with a model key set.',
        url: drift.url,
      });
    if (healed) this.#bench.cache.set(clause, done);
  }

  async #judge(clause: PlannedClause, index: number): Promise<void> {
    const { run } = this.#bench;
    const { passed, summary } = await this.#ask(clause, index, []);
    await run.step({ action: 'verify', remark: clause.text, ...whereOf(clause) }, async (info) => {
      run.assert({ step: clause.text, passed, judged: true, ...(!passed && { actual: summary }) });
      info.remark = summary;
      if (!passed)
        throw new LpError('assertion_failed', `${clause.text}: ${summary}`, {
          hint: 'A model judged this from the page.',
        });
    });
  }

  async #delegate(clause: PlannedClause, index: number, done: CachedLine[] = []): Promise<void> {
    this.#missed = true;
    const outcome = await this.#ask(clause, index, done);
    if (!outcome.passed)
      throw new LpError('assertion_failed', outcome.summary, {
        hint: `The model could not complete "${clause.text}".`,
      });
    for (const text of outcome.evidence) await this.#perform(evidenceClause(text), whereOf(clause));
    if (index === this.plan.clauses.length - 1) this.#summary = outcome.summary;

    const steps = [...done, ...outcome.lines];
    const isChecked = outcome.isProved || this.plan.clauses.slice(index + 1).some(isCheck) || !needsModel(clause);
    const reason =
      outcome.unrepeatable ??
      (steps.length === 0
        ? 'the model only looked'
        : isChecked
          ? undefined
          : 'nothing on the page proves that it worked; add a Verify step');
    const assertions = outcome.evidence.flatMap((shown) => wordEvidence(shown) ?? []).map((text) => ({ text }));
    this.#bench.cache.set(clause, reason ? undefined : [...steps, ...assertions]);
    if (reason && !this.#bench.cache.isOff)
      this.#bench.run.note(`"${clause.text}" will need the model again: ${reason}.`);
  }

  async #ask(clause: PlannedClause, index: number, done: CachedLine[]): Promise<ModelOutcome> {
    const { askModel, performer } = this.#bench;
    if (!askModel)
      throw new LpError('no_model', `"${clause.text}" needs a model, as its cached steps were for other values.`, {
        hint: 'Run it once with a model key set.',
      });
    this.#asked = true;
    const list = (heading: string, items: readonly { text: string }[]) =>
      items.length > 0 ? [heading, ...items.map(({ text }) => `- ${text}`)].join('\n') : [];
    const { clauses } = this.plan;
    const isJudgement = isCheck(clause);
    const prompt = [
      list('Already done:', clauses.slice(Math.max(index - CONTEXT_CLAUSES, 0), index)),
      isJudgement
        ? `Your part is to judge this, changing nothing to make it true:\n${clause.text}`
        : `Your part:\n${clause.text}`,
      list('These steps of your part have just run. Go on from there, and do not repeat them:', done),
      list('Later parts, which are not yours:', clauses.slice(index + 1, index + 1 + CONTEXT_CLAUSES)),
    ];
    const stores = namesStoredBy(clause).filter((name) => !done.some(({ text }) => text.endsWith(` as '${name}'`)));
    return askModel(clause.text, { prompt: prompt.flat().join('\n\n'), isJudgement, stores }, performer);
  }
}
