import { LpError, messageOf } from '@lp/base/errors';
import { type Limits, limitError } from '@lp/base/limits';
import { checkSelector } from './query.js';
import type { ExtractSchema } from './types.js';

const DEEPEST_FIELDS = 32;
const EXAMPLE = '{"title": "h1", "links": [{"selector": "a", "attr": "href"}]}';
const OPTION_TYPES = new Map([
  ['selector', 'string'],
  ['attr', 'string'],
  ['raw', 'boolean'],
  ['visible', 'boolean'],
  ['html', 'boolean'],
  ['number', 'boolean'],
  ['required', 'boolean'],
]);

const CLASHES = [
  ['html', 'attr'],
  ['html', 'number'],
  ['html', 'fields'],
  ['number', 'fields'],
];

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const kindOf = (value: unknown) =>
  value === null || value === undefined
    ? String(value)
    : Array.isArray(value)
      ? 'a list'
      : typeof value === 'object'
        ? 'an object'
        : `a ${typeof value}`;

const refuse = (message: string, hint = `A schema looks like ${EXAMPLE}.`) =>
  new LpError('bad_schema', message, { hint });

function checkSelectorAt(selector: string, path: string): void {
  try {
    if (selector !== '') checkSelector(selector);
  } catch (error) {
    if (!(error instanceof LpError)) throw error;
    throw new LpError(error.code, `In the schema's "${path}": ${error.message}`, { hint: error.hint });
  }
}

function checkItem(item: unknown, path: string, depth: number): void {
  const field = typeof item === 'string' ? { selector: item } : item;
  if (!isRecord(field))
    throw refuse(`The schema's "${path}" is ${kindOf(item)}, not a selector, an object or a list of one.`);
  for (const [option, value] of Object.entries(field)) {
    if (value === undefined) continue;
    const type = OPTION_TYPES.get(option);
    if (option === 'fields') checkFields(value, path, depth + 1);
    else if (option === 'limit') {
      if (!Number.isInteger(value) || (value as number) < 0)
        throw refuse(`The "limit" of "${path}" must be a whole number, 0 or more.`);
    } else if (!type)
      throw refuse(
        `The schema's "${path}" has an unknown option "${option}".`,
        `The options are selector, attr, fields, limit, raw, visible, html, number and required. Nested names go in "fields", as in {"selector": ".item", "fields": {"${option}": "h2"}}.`,
      );
    else if (typeof value !== type)
      throw refuse(`The "${option}" of "${path}" must be a ${type}, not ${kindOf(value)}.`);
    else if (option === 'attr' && value === '') throw refuse(`The "attr" of "${path}" is empty.`);
  }
  const [one, other] = CLASHES.find((pair) => pair.every((option) => field[option])) ?? [];
  if (one)
    throw refuse(`The schema's "${path}" has both "${one}" and "${other}".`, 'Leave one out, or make two fields.');
  if (typeof field.selector === 'string') checkSelectorAt(field.selector, path);
}

function checkFields(fields: unknown, path: string, depth: number): asserts fields is ExtractSchema {
  const what = path ? `The "fields" of "${path}"` : 'The schema';
  if (!isRecord(fields)) throw refuse(`${what} must be an object of names and selectors, not ${kindOf(fields)}.`);
  if (depth > DEEPEST_FIELDS)
    throw refuse(`The schema nests "fields" more than ${DEEPEST_FIELDS} deep.`, 'Flatten it.');
  if (Object.keys(fields).length === 0) throw refuse(`${what} names nothing to extract.`);
  for (const [name, spec] of Object.entries(fields)) {
    const inner = path ? `${path}.${name}` : name;
    if (Array.isArray(spec) && spec.length !== 1)
      throw refuse(
        `The list at "${inner}" has ${spec.length} items, and must have one.`,
        'Write ["li"] for every match, or ["h1, h2"] for those of several selectors.',
      );
    checkItem(Array.isArray(spec) ? spec[0] : spec, inner, depth);
  }
}

function checkSize(json: string, limits: Limits): void {
  if (json.length > limits.schemaBytes || new TextEncoder().encode(json).length > limits.schemaBytes)
    throw limitError('schemaBytes', limits);
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text.trim());
  } catch (error) {
    throw refuse(`The schema is not valid JSON: ${messageOf(error).replace(/\s+/g, ' ')}.`);
  }
}

/** Checks an extract schema, given as an object or as JSON text. Throws `bad_schema` or `bad_selector`. */
export function parseSchema(input: unknown, limits: Limits): ExtractSchema {
  if (typeof input === 'string') checkSize(input, limits);
  const schema = typeof input === 'string' ? parseJson(input) : input;
  checkFields(schema, '', 0);
  if (typeof input !== 'string') checkSize(JSON.stringify(schema), limits);
  return schema;
}
