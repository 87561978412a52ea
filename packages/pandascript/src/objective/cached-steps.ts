// Replays the steps that a model once took, as any script's steps are run and healed.
import { LpError, toLpError, verdictOf } from '@lp/core/base';
import type { Kind } from '../elements/names.js';
import { Healer } from '../heal/healer.js';
import type { Print } from '../heal/store.js';
import { callOf } from '../lp/calls.js';
import type { Entry } from '../lp/parse.js';
import { playEntry, type ReplayOptions } from '../run/replay.js';
import type { ElementKind, Of } from '../steps/clause.js';
import { parseObjective } from '../steps/objective.js';
import { type CachedLine, lineOf } from './cache.js';

export interface Replay {
  /** The lines that ran, as they should be kept. */
  done: CachedLine[];
  healed: boolean;
  /** Why the next line could not run. The page is as the lines before it left it. */
  drift?: LpError;
}

/** The tools that a model has for an objective. Its cached steps may call no others. */
export const MODEL_ACTIONS = {
  browsing: ['waitForSelector', 'waitForText', 'goto', 'back', 'forward', 'reload', 'click', 'hover', 'scroll', 'tabs'],
  acting: ['dblclick', 'drag', 'fill', 'type', 'press', 'selectOption', 'setChecked', 'dialog'],
};

const KINDS: Partial<Record<ElementKind, Kind>> = {
  field: 'text',
  select: 'select',
  checkbox: 'checkbox',
  radio: 'radio',
};

/** A step's comment names its element, where that name was the element's alone. That is all the fingerprint it has. */
function printOf({ comment }: Entry): Print | undefined {
  const [clause] = comment ? parseObjective(`Click ${comment}`) : [];
  const { name, kind } = clause?.verb === 'click' ? clause.element : {};
  if (!name || !kind) return undefined;
  const unknown = { tag: '', attributes: {}, twins: 0, beside: [], reach: 0, telling: [], others: [] };
  return { element: { ...unknown, kind: KINDS[kind] ?? 'press', role: kind, name } };
}

export const evidenceClause = (text: string, isPart = false): Of<'wait' | 'verify'> => ({
  verb: 'verify',
  check: { test: 'text', text, isPart, negated: false },
  text: `Verify '${text}' is visible`,
});

type Reading = Of<'wait' | 'verify'> | Of<'store'>;

function readingOf({ step, text }: CachedLine): Reading {
  // Version 1 kept its evidence as ASSERT lines.
  if (step?.command === 'ASSERT' && step.text) return evidenceClause(step.text, true);
  const [clause] = step ? [] : parseObjective(text);
  if (clause?.verb === 'store' || clause?.verb === 'verify') return clause;
  throw new LpError('bad_file', `A cached run cannot hold the line: ${text}`, {
    hint: 'Run with --refresh-cache to replace it.',
  });
}

/** Stops at the first line whose element is gone. A failed assertion is never drift: it fails the run. */
export async function replayCached(
  lines: readonly CachedLine[],
  { line = 0, ...given }: Pick<ReplayOptions, 'context' | 'run'> & { line?: number },
  read: (clause: Reading) => Promise<void>,
): Promise<Replay> {
  // The evidence that follows shows whether an error page or a refused form was meant.
  const options = { ...given, cached: true, selfHeal: true, isWatched: true };
  const entries = lines.map((each): Entry => ({ ...each, line, endLine: line }));
  const healer = new Healer(entries, (_, entry) => printOf(entry), options);
  const allowed = Object.values(MODEL_ACTIONS).flat();
  const result: Replay = { done: [], healed: false };
  for (const entry of entries) {
    try {
      if (entry.step && allowed.includes(callOf(entry.step).tool)) await playEntry(entry, options, { healer });
      else await read(readingOf(entry));
    } catch (thrown) {
      const error = toLpError(thrown);
      if (error.code === 'assertion_failed')
        throw new LpError(error.code, error.message, {
          hint: 'The page showed this when the run was cached. If the app is right, run with --refresh-cache.',
        });
      if (verdictOf(error.code) !== 'failed') throw error;
      return { ...result, drift: error };
    }
    const step = healer.slots.get(entry)?.step;
    result.healed ||= step !== entry.step;
    result.done.push(step ? lineOf(step, entry.comment) : entry);
  }
  return result;
}
