// Arguments that several tools share. Most have no description: a model pays for it once for each tool.

import { LpError } from '@lp/base/errors';
import * as z from 'zod';
import type { Target } from '../page/types.js';

/** A timer cannot count past this. */
const LONGEST_MS = 2 ** 31 - 1;

export const timeout = z.int().min(0).max(LONGEST_MS).optional();
export const maxBytes = z.int().min(0).optional();
export const loadState = z.enum(['domcontentloaded', 'load', 'networkalmostidle', 'networkidle', 'done']);

export const inlineUrl = { url: z.string().optional(), timeout };
export const target = { selector: z.string().optional(), backendNodeId: z.int().positive().optional() };

interface TargetArgs {
  selector?: unknown;
  backendNodeId?: unknown;
}

export function targetOf({ selector, backendNodeId }: TargetArgs): Target | undefined {
  if (typeof selector === 'string' && selector) return selector;
  return typeof backendNodeId === 'number' ? backendNodeId : undefined;
}

export function requireTarget(args: TargetArgs): Target {
  const found = targetOf(args);
  if (found !== undefined) return found;
  throw new LpError('usage', 'No element was named.', { hint: 'Give a CSS selector, or a backendNodeId from tree.' });
}
