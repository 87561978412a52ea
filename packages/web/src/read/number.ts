// Numbers as pages write them for people.

/** A minus sign, perhaps before a currency. Then digits in groups, and a k or M. */
const WRITTEN_NUMBER =
  /(?:(?<![\p{L}\d])([-−])\p{Sc}?)?(\d+(?:[ \u00a0\u202f'’]\d{3}(?!\d)|[.,]\d+)*|(?<![\p{L}.])\.\d+)([kKM](?!\p{L}))?/u;
/** 1,299 and 1.299 are each one number in English and another in German. */
const AMBIGUOUS = /^[1-9]\d{0,2}[.,]\d{3}$/;
const EXPONENTS: Record<string, number> = { k: 3, K: 3, M: 6 };

function decimalMarkOf(language: string): string {
  try {
    return new Intl.NumberFormat([language, 'en'], { numberingSystem: 'latn' }).format(1.5).charAt(1);
  } catch {
    // The page's lang attribute is no language tag.
    return '.';
  }
}

/** The first number in a text. Null when there is none, or when its digits are a date or a version. */
export function numberIn(text: string, language: string): number | null {
  const [, minus, written, suffix = ''] = WRITTEN_NUMBER.exec(text) ?? [];
  if (written === undefined) return null;
  const marks: string[] = written.match(/[.,]/g) ?? [];
  const last = marks.at(-1) ?? '';
  const isRepeated = marks.indexOf(last) < marks.length - 1;
  const hasFraction = AMBIGUOUS.test(written) ? last === decimalMarkOf(language) : last !== '' && !isRepeated;
  const at = hasFraction ? written.lastIndexOf(last) : written.length;
  const groups = written.slice(0, at).split(/\D/);
  // India groups by twos before the last three digits.
  if (
    groups.length > 1 &&
    (groups.at(-1)?.length !== 3 || groups.slice(1).some(({ length }) => length < 2 || length > 3))
  )
    return null;
  return Number(`${minus ? '-' : ''}${groups.join('')}.${written.slice(at + 1)}0e${EXPONENTS[suffix] ?? 0}`);
}
