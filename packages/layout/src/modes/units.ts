// Lengths and sums.
import { type Length, type Offset, resolveLength } from '@lp/web/css/style';

/** Chromium keeps lengths in sixty-fourths of a pixel. */
export const UNIT = 1 / 64;
const LARGEST = 2 ** 25;
const ROUNDING_SLACK = 1e-4;

export const clamp = (value: number, min: number, max: number): number => Math.max(min, Math.min(value, max));
export const snap = (value: number): number =>
  clamp(Math.trunc(value * 64 + (value < 0 ? -ROUNDING_SLACK : ROUNDING_SLACK)) / 64, -LARGEST, LARGEST) + 0;
export const snapUp = (value: number): number => Math.ceil(value * 64 - ROUNDING_SLACK) / 64 + 0;
export const pixels = (length: Length, base: number): number => snap(resolveLength(length, base));
export const pixelsOr0 = (length: Offset | 'normal', base: number): number =>
  typeof length === 'string' ? 0 : pixels(length, base);
export const isPercentage = (value: unknown): boolean => typeof value === 'object';

export const isContentSize = (size: unknown): boolean =>
  size === 'min-content' || size === 'max-content' || size === 'fit-content';

export function sum<Item>(items: readonly Item[], amountOf: (item: Item) => number): number {
  let total = 0;
  for (const item of items) total += amountOf(item);
  return total;
}

export function largest<Item>(items: readonly Item[], amountOf: (item: Item) => number): number {
  let most = 0;
  for (const item of items) most = Math.max(most, amountOf(item));
  return most;
}
