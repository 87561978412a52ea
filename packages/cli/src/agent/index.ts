// What commands use. Importing this loads no model code. `Conversation` does, so it is imported from its own file.
import type { ModelFlags } from './flags.js';
import { requireModel } from './open.js';

export type { ModelFlags } from './flags.js';
export { modelHooks, modelState } from './hooks.js';
export { GROUND_RULES } from './prompts.js';
export { runTask } from './task.js';
export { usageLine } from './usage.js';

export async function listModels(flags: ModelFlags): Promise<string[]> {
  const { fetchModelIds } = await import('./list-models.js');
  return fetchModelIds(requireModel(flags, '--list-models'));
}
