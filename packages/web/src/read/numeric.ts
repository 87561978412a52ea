// The range and step of number, date and time inputs.
import { inputType } from './controls.js';
import { sanitizeAs } from './sanitize.js';
import type { PageElement } from './snapshot.js';

const DAY_MS = 86_400_000;

function day(text: string): number {
  const [year = 0, month = 1, date = 1] = text.split('-').map(Number);
  return new Date(0).setUTCFullYear(year, month - 1, date);
}

function month(text: string): number {
  const [year = 0, number = 1] = text.split('-').map(Number);
  return (year - 1970) * 12 + number - 1;
}

function week(text: string): number {
  const [year, number] = text.split('-W');
  const inFirstWeek = day(`${year}-01-04`);
  return inFirstWeek + ((Number(number) - 1) * 7 - ((new Date(inFirstWeek).getUTCDay() + 6) % 7)) * DAY_MS;
}

const time = (text: string) => Date.parse(`1970-01-01T${text}Z`);

const dateTime = (text: string) => day(text.split('T')[0] as string) + time(text.split('T')[1] as string);

/** For each type: how a valid value is read, one unit of `step` in those terms, the default step, and its zero. */
const TYPES: Record<string, [parse: (text: string) => number, unit: number, step: number, zero: number] | undefined> = {
  number: [Number, 1, 1, 0],
  range: [Number, 1, 1, 0],
  date: [day, DAY_MS, 1, 0],
  month: [month, 1, 1, 0],
  week: [week, 7 * DAY_MS, 1, -3 * DAY_MS],
  time: [time, 1000, 60, 0],
  'datetime-local': [dateTime, 1000, 60, 0],
};

export interface NumericRules {
  parse(text: string | undefined): number | undefined;
  min: number | undefined;
  max: number | undefined;
  /** Undefined for `step="any"`. */
  step: number | undefined;
  /** Where the steps count from. */
  base: number;
}

/** Undefined for other types. */
export function numericRules(input: PageElement): NumericRules | undefined {
  const name = inputType(input) ?? '';
  const type = TYPES[name];
  if (!type) return undefined;
  const [read, unit, defaultStep, zero] = type;
  const parse = (text = '') => {
    const valid = sanitizeAs(name === 'range' ? 'number' : name, input, text);
    return valid === '' ? undefined : read(valid);
  };
  const { attribs } = input;
  const min = parse(attribs.min);
  const steps = Number(attribs.step) > 0 ? Number(attribs.step) : defaultStep;
  const step = attribs.step?.toLowerCase() === 'any' ? undefined : steps * unit;
  return { parse, min, max: parse(attribs.max), step, base: min ?? parse(attribs.value) ?? zero };
}
