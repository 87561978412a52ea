// https://html.spec.whatwg.org/multipage/input.html#value-sanitization-algorithm
import type { PageElement } from './snapshot.js';
import { hasAttribute } from './walk.js';

export const SINGLE_LINE_TYPES = new Set(['text', 'search', 'tel', 'password', 'url', 'email']);
const FLOAT = /^-?(?:\d+|\d*\.\d+)(?:e[+-]?\d+)?$/i;

function rangeValue({ attribs }: PageElement, written: string): string {
  const number = (text: string | undefined, fallback: number) => (text && FLOAT.test(text) ? Number(text) : fallback);
  const min = number(attribs.min, 0);
  const max = Math.max(min, number(attribs.max, 100));
  const value = Math.min(max, Math.max(min, number(written, (min + max) / 2)));
  if (attribs.step?.toLowerCase() === 'any') return String(value);
  const step = number(attribs.step, 1) > 0 ? number(attribs.step, 1) : 1;
  const base = number(attribs.min, number(attribs.value, 0));
  const stepped = base + Math.round((value - base) / step) * step;
  return String(Number((stepped > max ? stepped - step : stepped).toPrecision(15)));
}

const DATE = String.raw`\d{4,}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])`;
const TIME = String.raw`(?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d(?:\.\d{1,3})?)?`;
const VALUE_FORMATS: Record<string, RegExp> = {
  number: FLOAT,
  date: new RegExp(`^${DATE}$`),
  time: new RegExp(`^${TIME}$`),
  'datetime-local': new RegExp(`^${DATE}[T ]${TIME}$`),
  month: /^\d{4,}-(?:0[1-9]|1[0-2])$/,
  week: /^\d{4,}-W(?:0[1-9]|[1-4]\d|5[0-3])$/,
};

function isRealDay(value: string): boolean {
  const [, year, month, day] = /^(\d+)-(\d\d)-(\d\d)/.exec(value) ?? [];
  // The calendar repeats every 400 years, and `Date` reads years below 100 as 19xx.
  return !day || Number(day) <= new Date(Date.UTC(2000 + (Number(year) % 400), Number(month), 0)).getUTCDate();
}

/** A year has 53 weeks if it starts or ends on a Thursday. */
function isRealWeek(value: string): boolean {
  const year = 2000 + (Number.parseInt(value, 10) % 400);
  return (
    !value.endsWith('W53') ||
    [Date.UTC(year, 0, 1), Date.UTC(year, 11, 31)].some((day) => new Date(day).getUTCDay() === 4)
  );
}

/** Reads hexadecimal and `rgb()` colours. Chromium also takes names and other functions, which give black here. */
function colorValue(color: string): string {
  if (/^#[\da-f]{3,4}$/.test(color)) return color.slice(0, 4).replace(/\w/g, '$&$&');
  if (/^#(?:[\da-f]{2}){3,4}$/.test(color)) return color.slice(0, 7);
  const channels = /^rgba?\(\s*(\d+)[\s,]+(\d+)[\s,]+(\d+)[\s,/\d.%]*\)$/.exec(color)?.slice(1) ?? [0, 0, 0];
  return `#${channels.map((channel) => Math.min(Number(channel), 255).toString(16).padStart(2, '0')).join('')}`;
}

/** What the `value` of an input of this type becomes when it is set to this text. */
export function sanitizeAs(type: string, input: PageElement, written: string): string {
  if (SINGLE_LINE_TYPES.has(type)) {
    const line = written.replace(/[\r\n]/g, '');
    if (type === 'email' && hasAttribute(input, 'multiple'))
      return line
        .split(',')
        .map((address) => address.trim())
        .join(',');
    return type === 'url' || type === 'email' ? line.trim() : line;
  }
  if (type === 'range') return rangeValue(input, written);
  if (type === 'color') return colorValue(written.trim().toLowerCase());
  const format = VALUE_FORMATS[type];
  if (!format) return written;
  if (!format.test(written) || !isRealDay(written) || !isRealWeek(written)) return '';
  return type === 'datetime-local' ? written.replace(' ', 'T').replace(/(T\d\d:\d\d):00(?:\.0+)?$/, '$1') : written;
}
