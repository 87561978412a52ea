/** The fewest insertions, deletions, changes and swaps of neighbours that turn one string into the other. */
export function editDistance(a: string, b: string): number {
  let older: number[] = [];
  let previous = Array.from({ length: b.length + 1 }, (_, index) => index);
  const at = (row: number[], index: number) => row[index] ?? Number.POSITIVE_INFINITY;
  for (let i = 1; i <= a.length; i += 1) {
    const row = [i];
    for (let j = 1; j <= b.length; j += 1) {
      const changed = at(previous, j - 1) + (a[i - 1] === b[j - 1] ? 0 : 1);
      const swapped = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? at(older, j - 2) + 1 : changed;
      row.push(Math.min(at(previous, j) + 1, at(row, j - 1) + 1, changed, swapped));
    }
    [older, previous] = [previous, row];
  }
  return at(previous, b.length);
}

/** One space for each run of white space, no-break spaces included, and none at the ends. */
export const squash = (text: string): string => text.replace(/\s+/g, ' ').trim();

export const clip = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length)}…` : text;

const MOST_COMPARED = 5000;

const pairsIn = (text: string): Set<string> =>
  new Set(
    Array.from(
      text
        .slice(0, 400)
        .toLowerCase()
        .matchAll(/(?=(..))/g),
      ([, pair = '']) => pair,
    ),
  );

/** The one of `texts` that is most like `wanted`, if any has half of its pairs of letters. */
export function nearestText(texts: readonly string[], wanted: string): string | undefined {
  const own = [...pairsIn(wanted)];
  let best: { text?: string; score: number } = { score: 0 };
  for (const text of texts.slice(0, MOST_COMPARED)) {
    const pairs = pairsIn(text);
    const shared = own.filter((pair) => pairs.has(pair)).length;
    // Of two that share as much, the shorter is nearer.
    const score = shared * 2 >= own.length ? shared + shared / (pairs.size + 1) : 0;
    if (score > best.score) best = { text, score };
  }
  return best.text;
}
