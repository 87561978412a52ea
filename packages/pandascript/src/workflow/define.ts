import { LpError } from '@lp/core/base';
import type { Page } from 'playwright-core';
import type { z } from 'zod';

const BRAND = Symbol.for('lp.workflow');

export interface WorkflowContext {
  /** The name of the session that it runs in. */
  session: string;
  page: Page;
}

export type WorkflowHandler<Input, Output> = (context: WorkflowContext, input: Input) => Output | Promise<Output>;

export interface WorkflowDefinition<Input = z.ZodType, Output = z.ZodType, Credential extends string = string> {
  input?: Input;
  output?: Output;
  /** `lp run` opens it before the handler starts. */
  startUrl?: string;
  viewport?: { width: number; height: number };
  /** A profile kept with `lp save`. With `refresh`, a run that passes saves it again. */
  authProfile?: string | { name: string; refresh?: boolean };
  /** Each name arrives as `input.credentials.name`, from the variable `LP_NAME` or `LIBRETTO_CLOUD_NAME`. */
  credentials?: readonly Credential[];
  /** Accepted for Libretto's sake, like `recoveryAction`, and not used. */
  gpu?: boolean;
  recoveryAction?: unknown;
}

export interface Workflow<Input = unknown, Output = unknown> {
  readonly name: string;
  readonly definition: WorkflowDefinition;
  /** Throws what `run` would for this input, without a browser. */
  check(input: Input): Promise<void>;
  /** Checks the input, calls the handler, and checks its output. */
  run(context: WorkflowContext, input: Input): Promise<Output>;
}

type HandlerOf<I extends z.ZodType, O extends z.ZodType, C extends string> = WorkflowHandler<
  [C] extends [never] ? z.output<I> : z.output<I> & { credentials: Record<C, string> },
  z.input<O>
>;

export const isWorkflowObject = (value: unknown): value is Workflow => BRAND in Object(value);

export const credentialVariable = (name: string): string => `LP_${name.toUpperCase()}`;

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const problemsOf = ({ issues }: z.ZodError): string =>
  issues.map(({ path, message }) => `\n  ${path.map(String).join('.') || '(root)'}: ${message}`).join('');

function readCredentials(names: readonly string[], given: unknown): Record<string, unknown> {
  const credentials = isRecord(given) ? { ...given } : {};
  for (const name of names) {
    const variable = credentialVariable(name);
    credentials[name] ??= process.env[variable] ?? process.env[`LIBRETTO_CLOUD_${name.toUpperCase()}`];
    if (credentials[name] === undefined)
      throw new LpError('unset_variable', `The workflow needs the credential "${name}", and ${variable} is not set.`, {
        hint: `Set ${variable} in the environment.`,
      });
  }
  return credentials;
}

async function parseInput(name: string, { input: schema, credentials: names }: WorkflowDefinition, input: unknown) {
  const { credentials: given, ...rest } = isRecord(input) ? input : {};
  const credentials = names?.length ? readCredentials(names, given) : undefined;
  const whole = credentials ? { ...rest, credentials } : input;
  if (!schema) return whole;
  let result = await schema.safeParseAsync(whole);
  // A schema may describe the credentials, or be strict and leave them out.
  if (!result.success && credentials) result = await schema.safeParseAsync(rest);
  if (result.success) return credentials ? { ...Object(result.data), credentials } : result.data;
  throw new LpError('usage', `The input of the workflow "${name}" is not valid:${problemsOf(result.error)}`, {
    hint: `Give it as JSON, with --params '{…}' or --params-file.`,
  });
}

async function parseOutput(name: string, { output: schema }: WorkflowDefinition, output: unknown) {
  const result = await schema?.safeParseAsync(output);
  if (!result || result.success) return result ? result.data : output;
  const message = `The output of the workflow "${name}" does not fit its schema:${problemsOf(result.error)}`;
  throw new LpError('verification_failed', message, {
    hint: 'The page may have changed. Check what the handler reads.',
  });
}

/** Defines a workflow. Make it the default export of a file, and `lp run` runs it. */
export function workflow<
  I extends z.ZodType = z.ZodType,
  O extends z.ZodType = z.ZodType,
  const C extends string = never,
>(
  name: string,
  definition: WorkflowDefinition<I, O, C>,
  handler: HandlerOf<I, O, C>,
): Workflow<z.input<I>, z.output<O>>;
export function workflow<
  I extends z.ZodType = z.ZodType,
  O extends z.ZodType = z.ZodType,
  const C extends string = never,
>(
  name: string,
  definition: WorkflowDefinition<I, O, C> & { handler: HandlerOf<I, O, C> },
): Workflow<z.input<I>, z.output<O>>;
export function workflow<Input = unknown, Output = unknown>(
  name: string,
  handler: WorkflowHandler<Input, Output>,
): Workflow<Input, Output>;
export function workflow(name: string, second: unknown, third?: unknown): Workflow {
  const definition: WorkflowDefinition & { handler?: unknown } = isRecord(second) ? second : {};
  const handler = third ?? definition.handler ?? second;
  if (typeof name !== 'string' || typeof handler !== 'function')
    throw new LpError('bad_script', 'workflow() needs a name and a handler.', {
      hint: "Write workflow('name', { input, output }, async ({ page }, input) => { … }).",
    });
  const made: Workflow = {
    name,
    definition,
    check: async (input) => void (await parseInput(name, definition, input)),
    run: async (context, input) =>
      parseOutput(name, definition, await handler(context, await parseInput(name, definition, input))),
  };
  return Object.defineProperty(made, BRAND, { value: true });
}
