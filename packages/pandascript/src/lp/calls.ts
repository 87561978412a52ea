// Steps as tool calls, and back.
import { CALLS, COMMANDS, type Command, commandFor, type Step } from './step.js';

/** The name of a tool, or of a call that only scripts have, and its arguments as typed. */
export interface Call {
  tool: string;
  args: Record<string, unknown>;
}

/** A step's fields have the names of its tool's arguments. */
export function callOf({ command, ...args }: Step): Call {
  const { call, fixed } = commandFor({ command });
  return { tool: call.name, args: { ...args, ...fixed } };
}

/** The `action` of a call's step events. */
export const actionOf = (tool: string): string => CALLS.get(tool)?.step.event ?? tool;

/** A value as a line can hold it: a list of one is that one, and a schema is JSON. */
function scalarOf(value: unknown, isBlock: boolean | undefined): Step[string] {
  const only = Array.isArray(value) && value.length === 1 ? value[0] : value;
  if (typeof only === 'number') return Math.round(only);
  if (typeof only === 'string' || typeof only === 'boolean') return only;
  return isBlock ? JSON.stringify(only) : undefined;
}

function stepBy(
  { name, call, parameters, fixed = {}, defaults = {}, isBlock }: Command,
  args: Call['args'],
): Step | undefined {
  const step: Step = { command: name };
  for (const parameter of parameters) {
    const value = scalarOf(args[parameter.name] ?? defaults[parameter.name], isBlock);
    if (value !== undefined) step[parameter.name] = value;
    else if (!parameter.isOptional) return undefined;
  }
  const isSaid = ([key, value]: [string, unknown]) =>
    key in fixed ||
    key in step ||
    key === 'timeout' ||
    call.step.details?.includes(key) ||
    value === call.input?.shape[key]?.safeParse(undefined).data;
  const hasFixed = Object.entries(fixed).every(([key, value]) => args[key] === value);
  return hasFixed && Object.entries(args).every(isSaid) ? step : undefined;
}

/** The step that does what a call did, or undefined where `.lp` has no way to say it. Timeouts are left out. */
export function stepOf({ tool, args }: Call): Step | undefined {
  return [...COMMANDS.values()].flatMap((command) => (command.call.name === tool && stepBy(command, args)) || [])[0];
}
