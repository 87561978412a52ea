import { LpError } from '@lp/base/errors';
import type * as z from 'zod';
import type { Tool } from './tool.js';

export interface JsonSchema {
  type: 'object';
  properties: Record<string, { type?: string | string[]; description?: string; enum?: string[]; default?: unknown }>;
  required?: string[];
  [keyword: string]: unknown;
}

const schemas = new WeakMap<Tool, JsonSchema>();

/** A tool's arguments as JSON Schema, without the keywords that cost a model tokens and tell it nothing. */
export function inputSchemaOf(tool: Tool): JsonSchema {
  let schema = schemas.get(tool);
  if (!schema) {
    const { $schema: _, ...rest } = tool.input.toJSONSchema({
      io: 'input',
      override: ({ jsonSchema }) => {
        for (const keyword of ['minimum', 'maximum', 'exclusiveMinimum', 'minLength', 'propertyNames'] as const)
          delete jsonSchema[keyword];
        if (JSON.stringify(jsonSchema.additionalProperties) === '{}') delete jsonSchema.additionalProperties;
      },
    });
    schema = rest as JsonSchema;
    schemas.set(tool, schema);
  }
  return schema;
}

/** `name(a, b?)`, for hints and help. */
export function signatureOf(tool: Tool): string {
  const { properties, required = [] } = inputSchemaOf(tool);
  return `${tool.name}(${Object.keys(properties)
    .map((name) => (required.includes(name) ? name : `${name}?`))
    .join(', ')})`;
}

/** Models and `key=value` lines often give a number as text, or the reverse. */
function coerce(value: unknown, field: z.ZodType): unknown {
  if (field.safeParse(value).success) return value;
  const candidates: unknown[] = [];
  if (typeof value === 'number' || typeof value === 'boolean') candidates.push(String(value));
  if (typeof value === 'string') {
    if (/^-?\d+(\.\d+)?$/.test(value)) candidates.push(Number(value));
    if (/^(true|false)$/i.test(value)) candidates.push(value.toLowerCase() === 'true');
    candidates.push([value]);
  }
  return candidates.find((candidate) => field.safeParse(candidate).success) ?? value;
}

const plain = (message: string): string => message.replace(/^Invalid \w+: /, '');

/** Some models fill in every optional argument, and mean nothing by these values. */
const BLANKS: Record<string, unknown> = {
  backendNodeId: 0,
  toNodeId: 0,
  timeout: 0,
  maxBytes: 0,
  id: 0,
  selector: '',
  url: '',
  path: '',
  save: '',
};

/** Checks arguments. Names match in any case; null and the blanks count as absent; unknown names are dropped. */
export function parseArguments(tool: Tool, given: unknown, warn: (text: string) => void): Record<string, unknown> {
  const refuse = (why: string) => new LpError('usage', `${tool.name}: ${why}`, { hint: `Call ${signatureOf(tool)}.` });
  if (typeof given !== 'object' || Array.isArray(given)) throw refuse('the arguments must be an object.');
  const fields = Object.entries<z.ZodType>(tool.input.shape);
  const args: Record<string, unknown> = {};
  for (const [key, value] of Object.entries(given ?? {})) {
    const [name, field] = fields.find(([known]) => known.toLowerCase() === key.toLowerCase()) ?? [];
    if (
      value === null ||
      value === undefined ||
      (name && BLANKS[name] === value && field?.safeParse(undefined).success)
    )
      continue;
    if (name && field) args[name] = coerce(value, field);
    else warn(`${signatureOf(tool)} has no argument "${key}", so it was ignored.`);
  }
  const { error } = tool.input.safeParse(args);
  if (!error) return args;
  const problems = error.issues.map((issue) => {
    const [name] = issue.path;
    const message =
      issue.code === 'invalid_union'
        ? issue.errors.map(([first]) => plain(first?.message ?? '')).join(', or ')
        : plain(issue.message);
    if (name === undefined) return message;
    return name in args ? `${issue.path.join('.')}: ${message}` : `${String(name)} is missing`;
  });
  throw refuse(`${problems.join('; ')}.`);
}
