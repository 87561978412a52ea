import { LpError, type Secrets } from '@lp/core/base';
import { printJsCall } from '../js/print.js';
import { type Call, stepOf } from '../lp/calls.js';
import { ScriptError } from '../lp/error.js';
import { printComment, printStep } from '../lp/print.js';
import { squash } from '../text.js';
import type { Recorded } from './feed.js';

export type ScriptFormat = 'lp' | 'js';

export const formatOf = (path: string): ScriptFormat => (/\.m?js$/i.test(path) ? 'js' : 'lp');

/** Whether a script has a line that is neither blank nor a comment. */
export const hasSteps = (source: string, path: string): boolean =>
  (formatOf(path) === 'js' ? /^\s*(?!\/\/)\S/m : /^\s*[^#\s]/m).test(source);

export const NEW_PAGE = 'const page = new Page();';

/** A comment with no secret in it. */
export const safeComment = (text: string, secrets: Secrets): Recorded => ({
  comment: secrets.mask(secrets.toPlaceholders(text, { secretsOnly: true })),
});

/** Whether the format can only mention this call in a comment. Every `.lp` step already waits for the page. */
export const isLost = (item: Recorded, format: ScriptFormat): boolean =>
  format === 'lp' && 'tool' in item && !['waitForState', 'sentence'].includes(item.tool) && !stepOf(item);

const GAP = 'Not recorded';

/** The comment that stands where a recording lacks a step. */
export const gapFor = ({ tool, args }: Call, why: string): Recorded => ({
  comment: `${GAP}, as ${why}: ${tool} ${JSON.stringify(args)}`,
});

/** A problem for each such comment in a script. */
export const gapsIn = (source: string, file: string): ScriptError[] =>
  source.split(/\r\n|[\r\n]/).flatMap((text, index) => {
    if (!new RegExp(`^\\s*(?:#|//) ${GAP}[,:]`).test(text)) return [];
    const reason = new LpError('bad_script', 'The recording lacks a step here.', {
      hint: 'Write that step in place of this comment, or delete the comment if the script does not need it.',
    });
    return new ScriptError(reason, { file, line: index + 1, text: text.trim() });
  });

/** One item as script text, or undefined when the format needs nothing for it. */
export function printItem(item: Recorded, format: ScriptFormat): string | undefined {
  if ('comment' in item) return printComment(item.comment, format === 'js' ? '//' : '#');
  if (format === 'js') return printJsCall(item);
  if (item.tool === 'sentence') return squash(String(item.args.text));
  if (isLost(item, format)) return printItem(gapFor(item, '.lp cannot say it'), format);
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
