// Changing the state of inputs and textareas. Reading it is in read/controls.ts.
import { controlValue, inputType, isChecked, radioGroupOf, sanitizeValue } from '../read/controls.js';
import { numericRules } from '../read/numeric.js';
import type { PageElement } from '../read/snapshot.js';
import { holdsText, STEP_TOLERANCE } from '../read/validity.js';
import { setLive } from '../tree/mutate.js';
import { rareOf } from '../tree/nodes.js';
import type { RareData } from '../tree/state.js';

export type TextSelection = NonNullable<RareData['selection']>;

/** A field that takes its text key by key, unlike a date picker or a slider. */
export const hasCaret = (field: PageElement): boolean => holdsText(field) || inputType(field) === 'number';

/** The text that the user sees in a field. */
export const shownText = (field: PageElement): string => field.rare?.typed ?? controlValue(field);

/** As a script sets `value`. */
export function setValue(field: PageElement, text: string): void {
  const before = controlValue(field);
  const value = sanitizeValue(field, text);
  const rare = rareOf(field);
  rare.typed = undefined;
  if (value !== before) rare.selection = [value.length, value.length, 'forward'];
  if (value !== field.live?.value) setLive(field, { value }, value !== before);
}

export function uncheckOthers(radio: PageElement): void {
  const wouldBeChecked = ({ live, attribs }: PageElement) => live?.checked ?? attribs.checked !== undefined;
  if (inputType(radio) !== 'radio' || !wouldBeChecked(radio)) return;
  for (const other of radioGroupOf(radio))
    if (other !== radio && wouldBeChecked(other)) setLive(other, { checked: false });
}

export function setChecked(input: PageElement, checked: boolean): void {
  if (checked === input.live?.checked) return;
  setLive(input, { checked }, checked !== isChecked(input));
  uncheckOthers(input);
}

export function selectionOf(field: PageElement): TextSelection {
  const [start, end, direction] = field.rare?.selection ?? [0, 0, 'forward'];
  const { length } = shownText(field);
  return [Math.min(start, length), Math.min(end, length), direction];
}

export function setSelection(field: PageElement, start: number, end: number, direction = 'forward'): void {
  rareOf(field).selection = [Math.min(start, end), end, direction === 'backward' ? direction : 'forward'];
}

export const selectAll = (field: PageElement): void => setSelection(field, 0, shownText(field).length);

/** `valueAsNumber`. A month counts from January 1970. */
export const numberOf = (input: PageElement): number => numericRules(input)?.parse(controlValue(input)) ?? Number.NaN;

const WEEK_MS = 7 * 86_400_000;

/** By ISO 8601, a week starts on Monday, and belongs to the year that its Thursday is in. */
function weekOf(date: Date): string {
  const thursday = new Date(date);
  thursday.setUTCDate(date.getUTCDate() + 4 - (date.getUTCDay() || 7));
  const year = thursday.getUTCFullYear();
  const week = Math.floor((thursday.getTime() - new Date(0).setUTCFullYear(year)) / WEEK_MS) + 1;
  return `${`${year}`.padStart(4, '0')}-W${`${week}`.padStart(2, '0')}`;
}

function formatNumber(type: string | undefined, number: number): string {
  if (type === 'number' || type === 'range') return `${number}`;
  const date = new Date(type === 'month' ? Date.UTC(1970, number) : number);
  if (Number.isNaN(date.getTime())) return '';
  if (type === 'week') return weekOf(date);
  const iso = date.toISOString();
  if (type === 'date') return iso.slice(0, 10);
  if (type === 'month') return iso.slice(0, 7);
  const time = iso.slice(11, 23).replace(/(:00)?\.000$/, '');
  return type === 'time' ? time : `${iso.slice(0, 11)}${time}`;
}

/** False for a type that has no numbers. */
export function setNumber(input: PageElement, number: number): boolean {
  if (!numericRules(input)) return false;
  setValue(input, formatNumber(inputType(input), number));
  return true;
}

/** `stepUp`. False for an input that has no step. */
export function stepBy(input: PageElement, count: number): boolean {
  const rules = numericRules(input);
  if (!rules?.step) return false;
  const { step, base, min = Number.NEGATIVE_INFINITY, max = Number.POSITIVE_INFINITY } = rules;
  const steps = ((rules.parse(controlValue(input)) ?? 0) - base) / step;
  const wanted = (count > 0 ? Math.floor(steps + STEP_TOLERANCE) : Math.ceil(steps - STEP_TOLERANCE)) + count;
  const fewest = Math.ceil((min - base) / step);
  const most = Math.floor((max - base) / step + STEP_TOLERANCE);
  return setNumber(input, Number((base + Math.min(Math.max(wanted, fewest), most) * step).toPrecision(15)));
}

/** Makes a field follow its markup again. */
export function resetField(field: PageElement): void {
  Object.assign(rareOf(field), { typed: undefined, committed: undefined });
  setLive(field, { value: undefined, checked: undefined, files: undefined });
}
