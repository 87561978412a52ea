// The ways in which a caller names an element.
import { LpError } from '@lp/base/errors';
import { checkSelector, findByQuery, queryAll } from '@lp/web/read/index';
import type { PageElement, PageRoot } from '@lp/web/read/snapshot';
import type { Target } from './types.js';

/** The keys that a query may have, by the one that it must have. */
const QUERY_KEYS = { role: ['role', 'name', 'exact'], text: ['text', 'exact'], label: ['label', 'exact'] };

const isWords = (value: unknown) => value instanceof RegExp || (typeof value === 'string' && value.trim() !== '');

function isQuery(target: Record<string, unknown>): boolean {
  const kind = (['role', 'text', 'label'] as const).find((key) => key in target);
  if (!kind || !Object.keys(target).every((key) => QUERY_KEYS[kind].includes(key))) return false;
  return kind === 'role'
    ? typeof target.role === 'string' && (target.name === undefined || isWords(target.name))
    : isWords(target[kind]);
}

export function checkTarget(target: Target): void {
  if (typeof target === 'string') checkSelector(target);
  else if (!Number.isInteger(target) && !isQuery(Object(target)))
    throw new LpError('usage', `${describeTarget(target)} is not a target.`, {
      hint: "Give a CSS selector, a node id, { role: 'button', name: 'Save' }, { text: 'Save' } or { label: 'Email' }.",
    });
}

export function describeTarget(target: Target): string {
  if (typeof target !== 'object') return typeof target === 'number' ? `node ${target}` : String(target);
  return JSON.stringify(target, (_, value) => (value instanceof RegExp ? String(value) : value));
}

export const matchesOf = (root: PageRoot, target: Exclude<Target, number>): PageElement[] =>
  typeof target === 'string' ? queryAll(root, target) : findByQuery(root, target);
