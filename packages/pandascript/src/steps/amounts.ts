// Numbers as pages and people write them.

const NUMBER = /\d{1,3}(?:[ \u00a0\u202f']\d{3})+(?:[.,]\d+)?|\d+(?:[.,]\d+)*/g;
/** A number with nothing but a sign and a currency or a percent sign around it. */
const PLAIN_AMOUNT = /^[-−+]?\s?(?:\p{Sc}|[A-Z]{3})?\s?[-−]?\d[\d.,'\s]*(?:\p{Sc}|[A-Z]{3}|%)?$/u;

/** The one number in a text, such as 1234.5 in "Total: $1,234.50" or "1.234,50 €". Undefined for none or several. */
export function amountIn(text: string): number | undefined {
  const [match, another] = text.matchAll(NUMBER);
  if (!match || another) return undefined;
  const written = match[0].replace(/[^\d.,]/g, '');
  const marks: string[] = written.match(/[.,]/g) ?? [];
  const last = marks.at(-1);
  // A mark groups thousands where it is repeated, and so does a lone comma before three digits.
  const isGrouping = marks.indexOf(last ?? '') < marks.length - 1 || /^[1-9]\d{0,2},\d{3}$/.test(written);
  const point = last && !isGrouping ? written.lastIndexOf(last) : written.length;
  const size = Number(`${written.slice(0, point).replace(/\D/g, '')}.${written.slice(point + 1) || 0}`);
  return /(?<![\p{L}\d])[-−]\p{Sc}?$/u.test(text.slice(0, match.index)) ? -size : size;
}

/** Whether both are the same amount, as "$12" and "$12.00" are. A unit that `expected` has must be there. */
export function isSameAmount(actual: string, expected: string): boolean {
  if (!PLAIN_AMOUNT.test(actual) || !PLAIN_AMOUNT.test(expected)) return false;
  const [unit = ''] = /\p{Sc}|[A-Z]{3}|%/u.exec(expected) ?? [];
  const amount = amountIn(actual);
  return actual.includes(unit) && amount !== undefined && amount === amountIn(expected);
}
