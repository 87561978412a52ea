// Replays the steps that a model once took.

import { LpError, toLpError, verdictOf } from '@lp/core/base';
import { viewOf } from '@lp/core/internal';
import {
  ACTIONS,
  actionOf,
  callOf,
  locate,
  needsModel,
  parseObjective,
  performStep,
  type Step,
  type StepInfo,
  selectorOf,
} from '@lp/pandascript/internal';
import { type CachedLine, lineOf } from './cache.js';
import type { Workbench } from './model-step.js';

type Bench = Omit<Workbench, 'model'>;

export interface Replay {
  /** The lines that ran, as they should be kept. */
  done: CachedLine[];
  healed: boolean;
  /** Why the next line could not run. The page is as the lines before it left it. */
  drift?: LpError;
}

/** What a model's tools can record. A cached run has no more rights than the model had. */
const REPLAYABLE = /^(?:GOTO|BACK|CLICK|HOVER|TYPE|SELECT|CHECK|PRESS|SCROLL|WAIT)$/;

/** A selector that ends in an id, a name, a test id or an address still means its element after a change of wording. */
const IDENTIFYING = /(?:#[\w-]+|\[(?:name|value|href|data-[\w-]+)="[^"]*"\])$/;

/**
 * The step's selector for the page as it is now. The comment names the element, if its name was its own when it was
 * recorded. That name outranks the selector, whose place in a list another element may have taken.
 */
async function currentSelector(selector: string, comment: string | undefined, { session }: Bench): Promise<string> {
  const [clause] = comment ? parseObjective(`Click ${comment}`) : [];
  if (clause?.verb !== 'click') return selector;
  const page = await session.page();
  const view = await viewOf(page);
  const named = locate(view.snapshot.root, clause.element, 'click');
  const [selected] = locate(view.snapshot.root, { css: selector }, 'click');
  if (selected && named.includes(selected)) return selector;
  if (named[0] && named.length === 1) return (await page.nodeDetails(view.idOf(named[0]))).selector ?? selector;
  // A step waits for an element that is not there yet.
  if (!selected || (IDENTIFYING.test(selector) && !selector.includes(':nth-'))) return selector;
  const wordsOf = (name = '') => name.replace(/\d+/g, '');
  const { name } = await page.nodeDetails(view.idOf(selected));
  if (!selector.includes(':nth-') && wordsOf(name) === wordsOf(clause.element.name)) return selector;
  throw new LpError('not_found', `'${selector}' is no longer ${comment}.`, {
    hint: 'The page has changed.',
    url: page.url,
  });
}

async function replayCommand(line: CachedLine, given: Step, info: StepInfo, bench: Bench): Promise<CachedLine> {
  const { session, run } = bench;
  const recorded = selectorOf(given);
  const selector =
    recorded && given.command !== 'WAIT' ? await currentSelector(recorded, line.comment, bench) : recorded;
  const step = selector === recorded ? given : ({ ...given, selector } as Step);
  await performStep(step, session, { signal: run.signal, caller: 'model' });
  if (step === given) return line;
  Object.assign(info, { healed: true, remark: lineOf(step).text });
  return lineOf(step, line.comment);
}

async function replayLine(line: CachedLine, where: Pick<StepInfo, 'line'>, bench: Bench): Promise<CachedLine> {
  const { step, text } = line;
  const { run, performer } = bench;
  if (step && REPLAYABLE.test(step.command))
    return run.step({ action: actionOf(callOf(step).tool), remark: text, cached: true, ...where }, (info) =>
      replayCommand(line, step, info, bench),
    );
  const [clause] =
    step?.command === 'ASSERT' && step.text ? [evidenceClause(step.text, true)] : step ? [] : parseObjective(text);
  if (!clause || needsModel(clause) || !/^(?:store|verify)$/.test(clause.verb))
    throw new LpError('bad_file', `A cached run cannot hold the line: ${text}`, {
      hint: 'Run with --refresh-cache to replace it.',
    });
  await run.step({ action: ACTIONS[clause.verb], remark: clause.text, cached: true, ...where }, async (info) => {
    info.remark = await performer.perform(clause, { run, signal: run.signal });
  });
  return line;
}

export const evidenceClause = (text: string, isPart = false) =>
  ({
    verb: 'verify',
    check: { test: 'text', text, isPart, negated: false },
    text: `Verify '${text}' is visible`,
  }) as const;

/** Stops at the first line whose element is gone. A failed assertion is never drift: it fails the run. */
export async function replay(
  lines: readonly CachedLine[],
  where: Pick<StepInfo, 'line'>,
  bench: Bench,
): Promise<Replay> {
  const result: Replay = { done: [], healed: false };
  for (const line of lines) {
    try {
      const kept = await replayLine(line, where, bench);
      result.healed ||= kept !== line;
      result.done.push(kept);
    } catch (thrown) {
      const error = toLpError(thrown);
      if (error.code === 'assertion_failed')
        throw new LpError(error.code, error.message, {
          hint: 'The page showed this when the run was cached. If the app is right, run with --refresh-cache.',
        });
      if (verdictOf(error.code) !== 'failed') throw error;
      return { ...result, drift: error };
    }
  }
  return result;
}
