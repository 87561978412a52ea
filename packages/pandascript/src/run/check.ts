import { DEFAULT_LIMITS, LpError, type Secrets, toLpError } from '@lp/core/base';
import { checkSelector, parseSchema } from '@lp/core/readers';
import { ScriptError } from '../lp/error.js';
import type { Entry } from '../lp/parse.js';
import { CURLY_QUOTES, hasCurlyQuotes } from '../lp/quoting.js';
import type { Step } from '../lp/step.js';
import type { PlainLines } from '../steps/lines.js';

export const hasPlaceholder = (text: string): boolean => /\$\{?LP_|\{\{/.test(text);

function checkTarget({ command }: Step, selector: string): void {
  // CSS takes curly quotes as letters, so such a selector is valid and never matches.
  if (/=\s*[‘’“”„]/.test(selector.replace(/"[^"]*"|'[^']*'/g, '')))
    throw new LpError('bad_script', CURLY_QUOTES, { hint: 'Put straight quotes in the selector.' });
  if (command === 'WAIT' && /^[\d.]+\s*(m?s|seconds?)?$/.test(selector))
    throw new LpError('bad_script', 'WAIT takes a selector, not a time.', {
      hint: 'Every step already waits until the page is ready. Name an element that shows when the work is done.',
    });
  checkSelector(selector);
}

function checkSchema(schema: string): void {
  try {
    parseSchema(schema, { ...DEFAULT_LIMITS, schemaBytes: Number.POSITIVE_INFINITY });
  } catch (thrown) {
    const { code, message } = toLpError(thrown);
    if (!hasCurlyQuotes(schema) || /curly/i.test(message)) throw thrown;
    throw new LpError(code, `${message} ${CURLY_QUOTES}`, { hint: 'Put straight double quotes in the schema.' });
  }
}

/** Throws for what is sure to stop a step. `storing` says that an earlier line may yet give a `{{name}}` its value. */
function checkStep(step: Step, secrets: Secrets, storing: boolean): void {
  for (const value of Object.values(step))
    if (typeof value === 'string') secrets.expand(value, { keepUnknown: storing || step.command === 'EVAL' });
  for (const selector of [step.selector, step.to])
    if (typeof selector === 'string' && !hasPlaceholder(selector)) checkTarget(step, selector);
  if (step.schema && !hasPlaceholder(step.schema)) checkSchema(step.schema);
}

/** What can be found wrong without a page: unset variables, bad selectors and schemas, and lines that need a model. */
export function problemsOf(entries: readonly Entry[], secrets: Secrets, lines?: PlainLines): ScriptError[] {
  let storing = false;
  return entries.flatMap((entry) => {
    try {
      if (entry.step) checkStep(entry.step, secrets, storing);
      else lines?.read(entry.text);
      storing ||= !entry.step;
      return [];
    } catch (thrown) {
      return [new ScriptError(toLpError(thrown), entry)];
    }
  });
}

export const emptyScriptError = (path: string): LpError =>
  new LpError('bad_script', `${path} has no steps.`, { hint: 'Write some, or record them with lp agent -i.' });
