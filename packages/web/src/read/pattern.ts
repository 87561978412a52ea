// The `pattern` attribute. The page wrote it, and it may backtrack for ever.
import type { PageElement } from './snapshot.js';
import { documentOf } from './walk.js';

/** The time that the slow patterns of one document get in all, and what counts as slow. */
const BUDGET_MS = 2000;
const SLOW_MS = 200;

const spentOn = new WeakMap<object, number>();

/** Chromium gives up on a match that takes too long, and fails it. So does this. */
function withinBudget(document: object, test: () => boolean): boolean {
  const vm = globalThis.process?.getBuiltinModule?.('node:vm');
  const spent = spentOn.get(document) ?? 0;
  const startedAt = Date.now();
  try {
    return vm ? vm.runInNewContext('test()', { test }, { timeout: Math.max(BUDGET_MS - spent, SLOW_MS) }) : test();
  } catch (thrown) {
    return (thrown as { code?: string }).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT' && test();
  } finally {
    const took = Date.now() - startedAt;
    if (took > SLOW_MS) spentOn.set(document, spent + took);
  }
}

export function matchesPattern(control: PageElement, pattern: string, values: readonly string[]): boolean {
  let regex: RegExp;
  try {
    regex = new RegExp(`^(?:${new RegExp(pattern, 'v').source})$`, 'v');
  } catch {
    return true;
  }
  const test = () => values.every((value) => regex.test(value));
  // In a page process, the limit on a script's time covers it.
  return control.owner ? test() : withinBudget(documentOf(control), test);
}
