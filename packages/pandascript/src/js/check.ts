import { LpError, messageOf, type Secrets, toLpError } from '@lp/core/base';
import { ScriptError } from '../lp/error.js';
import type { Entry } from '../lp/parse.js';
import { CURLY_QUOTES, hasCurlyQuotes } from '../lp/quoting.js';
import { hasPlaceholder } from '../run/check.js';
import { compile, lineIn } from './compile.js';

export function errorAt(reason: LpError, source: string, file: string, line: number | undefined): LpError {
  if (!line) return reason;
  const lines = source.trimEnd().split('\n');
  const within = Math.min(line, lines.length);
  return new ScriptError(reason, { file, line: within, text: lines[within - 1]?.trim() ?? '' });
}

function hintFor(text: string): string {
  if (hasCurlyQuotes(text)) return CURLY_QUOTES;
  if (/^\s*(import|export)\b/.test(text))
    return 'A script has no imports or exports. Its globals are Page and console.';
  if (/^\s*[A-Z_]+ /.test(text)) return 'If this is a .lp script, give the file that extension.';
  return 'A script is the body of an async function.';
}

/** The syntax error of a JavaScript script, if it has one. */
export function syntaxErrorOf(source: string, file: string): LpError | undefined {
  try {
    compile(source, file);
    return undefined;
  } catch (error) {
    const line = lineIn((error as Error).stack, file);
    const hint = hintFor(source.split('\n')[(line ?? 0) - 1] ?? '');
    return errorAt(new LpError('bad_script', `SyntaxError: ${messageOf(error)}`, { hint }), source, file, line ?? 1);
  }
}

/** A script's syntax error, or else each `$LP_NAME` in it that is not set. */
export function jsProblemsOf(source: string, file: string, secrets: Secrets): LpError[] {
  const syntaxError = syntaxErrorOf(source, file);
  if (syntaxError) return [syntaxError];
  return source.split('\n').flatMap((text, index) => {
    try {
      if (!/^\s*(?:\/\/|\/?\*)/.test(text)) secrets.expand(text, { keepUnknown: true });
      return [];
    } catch (thrown) {
      return [errorAt(toLpError(thrown), source, file, index + 1)];
    }
  });
}

/** The syntax errors in EVAL steps. A run leaves these to the page, whose JavaScript may be newer than Node's. */
export function evalProblemsOf(entries: readonly Entry[]): ScriptError[] {
  return entries.flatMap((entry) => {
    if (!entry.step?.script || hasPlaceholder(entry.step.script)) return [];
    const { script } = entry.step;
    const error = syntaxErrorOf(`(${script}\n)`, 'EVAL') && syntaxErrorOf(script, 'EVAL');
    if (!(error instanceof ScriptError)) return [];
    const hint = hasCurlyQuotes(script)
      ? CURLY_QUOTES
      : 'EVAL takes a JavaScript expression, or the body of a function.';
    return [new ScriptError(new LpError('bad_script', error.reason.message, { hint }), entry)];
  });
}
