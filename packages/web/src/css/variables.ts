import { findOutside } from './scan.js';

const LONGEST_VALUE = 20_000;
const DEEPEST_FALLBACK = 32;
const REFERENCE = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|(?<![\w-])(var|env)\(/gi;

const environment = (name: string) => (/^safe-area-(?:max-)?inset-/.test(name) ? '0px' : undefined);

/** Replaces each `var()` and `env()`. Undefined if one has no value. */
export function substitute(
  value: string,
  variable: (name: string) => string | undefined,
  depth = 0,
): string | undefined {
  let [done, from] = ['', 0];
  for (const { 0: opening, 1: kind, index } of value.matchAll(REFERENCE)) {
    if (!kind || index < from) continue;
    const end = findOutside(value, ')', index + opening.length);
    const inside = value.slice(index + opening.length, end);
    const comma = findOutside(inside, ',');
    const hasFallback = comma < inside.length && depth < DEEPEST_FALLBACK;
    const replacement =
      (kind.toLowerCase() === 'var' ? variable : environment)(inside.slice(0, comma).trim()) ??
      (hasFallback ? substitute(inside.slice(comma + 1), variable, depth + 1) : undefined);
    if (replacement === undefined || done.length + replacement.length > LONGEST_VALUE) return undefined;
    // A reference is a token of its own, so it must not run into its neighbours.
    const before = done + value.slice(from, index);
    from = end + 1;
    const runsOn = (left: string, right: string) => (/[\w%]/.test(left.slice(-1)) && /[\w%.-]/.test(right) ? ' ' : '');
    done = before + runsOn(before, replacement.charAt(0)) + replacement + runsOn(replacement, value.charAt(from));
  }
  return (done + value.slice(from)).trim();
}
