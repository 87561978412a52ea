import type { LpError } from '@lp/core/base';
import type { ToolContext } from '@lp/core/tools';
import type { Run } from '@lp/pandascript/internal';
import type { ModelFlags } from './flags.js';
import type { Model } from './model.js';
import { chooseModel, type ModelChoice, noModel } from './providers.js';

const SHORTEST_KEY = 16;

const whyNone = (flags: ModelFlags): string => (flags.llm === false ? '--no-llm forbids one' : 'no key is set');

/** The error for a clause that only a model could carry out, when there is none. */
export const outsideGrammar = (clause: string, flags: ModelFlags, wordings: string[]): LpError =>
  noModel(
    [`"${clause}" needs a model, and ${whyNone(flags)}.`, ...wordings].join('\n'),
    'Reword it, or give lp a model. ',
  );

/** The chosen model, or `no_model`, which says that `what` needs one. */
export function requireModel(flags: ModelFlags, what: string): ModelChoice {
  const choice = chooseModel(flags);
  if (choice) return choice;
  throw noModel(`${what} needs a model, and ${whyNone(flags)}.`);
}

/** Loads the AI SDK and opens the model for a run, which says which it is and masks its key. */
export async function openModelFor(
  { context, run }: { context: ToolContext; run: Run },
  flags: ModelFlags,
  what: string,
): Promise<Model> {
  const choice = requireModel(flags, what);
  const { apiKey, notice } = choice;
  // Local servers take any key, and masking a word such as "none" would spoil the results.
  if (apiKey && apiKey.length >= SHORTEST_KEY) context.secrets.hide(apiKey);
  run.note(notice);
  return (await import('./model.js')).Model.open(choice, flags);
}
