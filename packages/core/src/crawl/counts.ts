import type { Step } from './types.js';

/** Counts by name: `rows`, `failed`, `warned`, `same`, `learned`, `doubted`, `unread`, `engine:NAME` and `skipped:REASON`. */
export type Counts = Record<string, number>;

export function countsOf({ row, skipped = [] }: Step): Counts {
  const skips: Counts = {};
  for (const { reason } of skipped) addCounts(skips, { [`skipped:${reason}`]: 1 });
  if (!row) return skips;
  const counts = {
    ...skips,
    rows: 1,
    same: Number(row.sameAs !== undefined),
    [row.status === null ? 'unread' : `engine:${row.engine}`]: 1,
    failed: Number(row.error !== undefined),
    warned: Number(row.warnings.length > 0 && !row.error),
    learned: Number(row.learned === true),
    doubted: row.doubts?.length ?? 0,
  };
  return Object.fromEntries(Object.entries(counts).filter(([, count]) => count > 0));
}

export function addCounts(total: Counts, more: Counts): void {
  for (const [name, count] of Object.entries(more)) total[name] = (total[name] ?? 0) + count;
}
