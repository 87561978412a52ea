import type { Secrets } from '@lp/core/base';
import { printJsCall } from '../js/print.js';
import { stepOf } from '../lp/calls.js';
import { printComment, printStep } from '../lp/print.js';
import type { Recorded } from './feed.js';

export type ScriptFormat = 'lp' | 'js';

export const formatOf = (path: string): ScriptFormat => (/\.m?js$/i.test(path) ? 'js' : 'lp');

export const NEW_PAGE = 'const page = new Page();';

/** A comment with no secret in it. */
export const safeComment = (text: string, secrets: Secrets): Recorded => ({
  comment: secrets.mask(secrets.toPlaceholders(text, { secretsOnly: true })),
});

/** Whether the format can only mention this call in a comment. Every `.lp` step already waits for the page. */
export const isLost = (item: Recorded, format: ScriptFormat): boolean =>
  format === 'lp' && 'tool' in item && item.tool !== 'waitForState' && !stepOf(item);

/** One item as script text, or undefined when the format needs nothing for it. */
export function printItem(item: Recorded, format: ScriptFormat): string | undefined {
  if ('comment' in item) return printComment(item.comment, format === 'js' ? '//' : '#');
  if (format === 'js') return printJsCall(item);
  if (isLost(item, format))
    return printComment(`Not recorded, as .lp cannot say it: ${item.tool} ${JSON.stringify(item.args)}`);
  const step = stepOf(item);
  return step && printStep(step);
}

/** A whole script, with a final newline. */
export function printRecording(items: readonly Recorded[], format: ScriptFormat): string {
  const lines = items.flatMap((item) => printItem(item, format) ?? []);
  return [...(format === 'js' ? [NEW_PAGE] : []), ...lines].map((line) => `${line}\n`).join('');
}

/** A script with more of it after its last line. A JavaScript one declares its page once. */
export function appendedTo(script: string, more: string): string {
  const added =
    /\bpage\s*=\s*new Page\b/.test(script) && more.startsWith(NEW_PAGE) ? more.slice(NEW_PAGE.length + 1) : more;
  return script + (added && /[^\n]$/.test(script) ? '\n' : '') + added;
}
