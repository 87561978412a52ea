// Runs each clause in the cheapest way that is right: from the cache, by the grammar, or by a model.
import { LpError, messageOf, toLpError } from '@lp/core/base';
import type { ToolContext } from '@lp/core/tools';
import {
  ACTIONS,
  type Clause,
  describeElement,
  isCheck,
  type Meaning,
  namesStoredBy,
  needsModel,
  Performer,
  type Plan,
  type PlannedClause,
  placed,
  type Run,
  Unresolved,
  wordEvidence,
} from '@lp/pandascript/internal';
import { DEFAULT_MAX_STEPS } from '../agent/flags.js';
import type { Model } from '../agent/model.js';
import { openModelFor } from '../agent/open.js';
import { hasModel } from '../agent/providers.js';
import { usageLine } from '../agent/usage.js';
import type { CachedLine, RunCache } from './cache.js';
import type { RunFlags } from './flags.js';
import type { ModelOutcome, Workbench } from './model-step.js';
import { evidenceClause, replay } from './replay.js';

/** How many clauses on either side of its own a model is shown. */
const CONTEXT_CLAUSES = 8;

const plural = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;
const whereOf = ({ place }: PlannedClause) => (place ? { line: place.line } : {});

export class PlanRun {
  readonly #bench: Omit<Workbench, 'model'>;
  #model: Model | undefined;
  #modelSteps = 0;
  #summary: string | undefined;
  #replayed = false;
  #missed = false;

  constructor(
    private readonly plan: Plan,
    private readonly cache: RunCache,
    private readonly flags: RunFlags,
    session: ToolContext,
    run: Run,
  ) {
    for (const { text } of plan.clauses) session.secrets.nameSitesIn(text);
    this.#bench = { session, run, performer: new Performer(session) };
  }

  async run(): Promise<{ summary: string }> {
    const { run } = this.#bench;
    for (const warning of this.plan.warnings) run.note(warning, 'warn');
    try {
      for (const [index, clause] of this.plan.clauses.entries())
        await this.#runClause(clause, index).catch((error) => {
          throw placed(toLpError(error), clause);
        });
    } finally {
      run.describe({
        cache: this.flags.cache === false || !(this.#missed || this.#replayed) ? 'off' : this.#missed ? 'miss' : 'hit',
      });
      if (this.#model) run.note(usageLine(this.#model.usage));
    }
    const saved = await this.cache
      .save()
      .catch((error) => run.note(`The run was not cached. ${messageOf(error)}`, 'warn'));
    if (saved) run.note(`Cached as ${this.cache.path}`);
    const stored = Object.keys(run.state).map((name) => `'${name}'`);
    const passed = `Passed ${plural(run.steps, 'step')}${stored.length > 0 ? ` and stored ${stored.join(', ')}` : ''}.`;
    return { summary: this.#summary ?? passed };
  }

  async #runClause(clause: PlannedClause, index: number): Promise<void> {
    const { maxSteps } = this.flags;
    if (maxSteps && this.#bench.run.steps >= maxSteps)
      throw new LpError('budget', `The run used up its ${plural(maxSteps, 'step')} before "${clause.text}".`, {
        hint: 'Raise --max-steps, or split the run.',
      });
    this.#summary = undefined;
    const cached = this.cache.linesFor(index);
    if (cached) return this.#replay(clause, index, cached);
    if (clause.verb === 'judge') return this.#judge(clause, index);
    if (needsModel(clause)) return this.#delegate(clause, index);
    try {
      await this.#perform(clause, whereOf(clause), this.plan.clauses[index + 1]);
    } catch (error) {
      if (!(error instanceof Unresolved) || !hasModel(this.flags)) throw error;
      await (isCheck(clause) ? this.#judge(clause, index) : this.#delegate(clause, index));
    }
  }

  async #perform(clause: Meaning & { text: string }, where: { line?: number }, next?: Clause): Promise<void> {
    const { run, performer, session } = this.#bench;
    // Once a model has had its say, the current page may be one that the user never chose.
    const isLed = this.#model !== undefined || this.#replayed;
    // Until the field is found, nobody knows whether the value is a password.
    const remark = clause.verb === 'type' ? `Type into ${describeElement(clause.element)}` : clause.text;
    await run.step({ action: ACTIONS[clause.verb], remark, ...where }, async (info) => {
      if (isLed && (clause.verb === 'type' || clause.verb === 'login'))
        for (const secret of session.secrets.secretsIn(
          session.secrets.toPlaceholders(clause.text, { secretsOnly: true }),
        ))
          session.secrets.admit(secret, (await session.page()).url);
      info.remark = await performer.perform(clause, {
        run,
        signal: run.signal,
        next,
        hasModel: hasModel(this.flags),
      });
    });
    if (!isLed || clause.verb === 'open') session.secrets.nameSite((await session.page()).url);
  }

  async #replay(clause: PlannedClause, index: number, lines: CachedLine[]): Promise<void> {
    this.#replayed = true;
    const { done, healed, drift } = await replay(lines, whereOf(clause), this.#bench);
    if (drift && hasModel(this.flags)) return this.#delegate(clause, index, done);
    if (drift)
      throw new LpError(drift.code, `A cached step of "${clause.text}" failed: ${drift.message}`, {
        hint: 'If the app changed on purpose, run this once with a model key set.',
        url: drift.url,
      });
    if (healed) this.cache.set(index, done);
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
    this.cache.set(index, reason ? undefined : [...steps, ...assertions]);
    if (reason && this.flags.cache !== false)
      this.#bench.run.note(`"${clause.text}" will need the model again: ${reason}.`);
  }

  async #ask(clause: PlannedClause, index: number, done: CachedLine[]): Promise<ModelOutcome> {
    const { run, session } = this.#bench;
    this.#model ??= await openModelFor({ context: session, run }, this.flags, `"${clause.text}"`);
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
    const { maxSteps } = this.flags;
    const { askModel } = await import('./model-step.js');
    const outcome = await askModel(
      {
        prompt: prompt.flat().join('\n\n'),
        isJudgement,
        stores: namesStoredBy(clause).filter((name) => !done.some(({ text }) => text.endsWith(` as '${name}'`))),
        maxSteps: maxSteps ? maxSteps - run.steps : DEFAULT_MAX_STEPS - this.#modelSteps,
      },
      { ...this.#bench, model: this.#model },
    );
    this.#modelSteps += outcome.steps;
    return outcome;
  }
}
