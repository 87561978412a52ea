import type { Page } from '@lp/core';
import { type ErrorCode, LpError, type Secrets } from '@lp/core/base';
import type { Call } from '../lp/calls.js';

const ABOUT_AN_ELEMENT: readonly ErrorCode[] = ['not_found', 'wait_failed', 'assertion_failed'];

/** Adds to a step's error the page that it happened on and, for a selector with no match, the nearest elements. */
export async function explained(
  error: LpError,
  { tool, args }: Call,
  page: Page | undefined,
  secrets: Secrets,
  { isHealing = false } = {},
): Promise<LpError> {
  const { code, message, hint, cause } = error;
  if (!page || page.closed || page.url === 'about:blank' || tool === 'goto' || code === 'aborted') return error;
  const lines = message.includes(page.url) ? [message] : [message, `  page: ${page.url}`];
  let next = hint;
  if (ABOUT_AN_ELEMENT.includes(code) && typeof args.selector === 'string') {
    const { nearestElements } = await import('../heal/nearest.js');
    // The first error matters more than one in explaining it.
    const nearest = await nearestElements(page, tool, args.selector, secrets).catch(() => []);
    lines.push(...nearest.map((line, index) => `  ${index === 0 ? 'nearest:' : '        '} ${line}`));
    if (nearest.length > 0 && code === 'not_found' && !isHealing && !hint.includes('--self-heal'))
      next = 'If the page has changed, fix the selector, or run a .lp script with --self-heal.';
  }
  return secrets.maskError(new LpError(code, lines.join('\n'), { hint: next, url: page.url, cause }));
}
