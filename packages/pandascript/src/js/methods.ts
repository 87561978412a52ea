import { CALLS, COMMANDS } from '../lp/step.js';

/** Commands that a JavaScript script has no need of, or does in another way. */
const WITHOUT_METHOD = new Set(['tree', 'markdown', 'login', 'acceptCookies']);

function positionalOf(tool: string): readonly string[] {
  const first = [...COMMANDS.values()].find(({ call }) => call.name === tool);
  return CALLS.get(tool)?.step.positional ?? first?.parameters.map(({ name }) => name) ?? [];
}

/** The methods of a script's `Page`, each with the arguments that it takes by position. Each makes the call of its name. */
export const METHODS: Record<string, readonly string[]> = Object.fromEntries(
  [...CALLS.keys(), 'close'].filter((tool) => !WITHOUT_METHOD.has(tool)).map((tool) => [tool, positionalOf(tool)]),
);
