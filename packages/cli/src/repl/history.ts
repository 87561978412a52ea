import { appendFile } from 'node:fs/promises';
import { readTextFile, writeAtomic } from '@lp/core/base';
import type { Secrets } from '@lp/core/tools';

export const HISTORY_FILE = '.lp-history';
export const HISTORY_SIZE = 1000;

/** The latest lines, newest first. A history that cannot be read or written is no reason to stop the REPL. */
export async function loadHistory(path: string): Promise<string[]> {
  const { text } = await readTextFile(path, { what: 'history' }).catch(() => ({ text: '' }));
  const lines = text.split('\n').filter(Boolean);
  const kept = lines.slice(-HISTORY_SIZE);
  if (lines.length > 2 * HISTORY_SIZE) await writeAtomic(path, `${kept.join('\n')}\n`).catch(() => {});
  return kept.reverse();
}

/** A block as one line that does the same. */
function oneLine(text: string): string {
  const [, body] = /^EVAL ('''|""")\n([\s\S]*)\n\s*\1$/.exec(text)?.slice(1) ?? [];
  return body === undefined ? text.replace(/\s*\n\s*/g, ' ') : `EVAL json${JSON.stringify(body)}`;
}

/** A command that failed never showed whether its value was for a password field, so only a placeholder is kept. */
function withoutValue(text: string): string {
  const [, start, value = ''] = /^(TYPE\s+(?:'[^']*'|"[^"]*"|\S+)\s+|\/fill\s+)([\s\S]*)$/i.exec(text) ?? [];
  return start === undefined || /^['"]?(?:\$LP_\w+|\{\{[\w.-]+\}\})['"]?$/.test(value) ? text : start.trimEnd();
}

export async function appendHistory(path: string, text: string, passed: boolean, secrets: Secrets): Promise<void> {
  const safe = secrets.mask(secrets.toPlaceholders(passed ? text : withoutValue(text), { secretsOnly: true }));
  await appendFile(path, `${oneLine(safe)}\n`, { mode: 0o600 }).catch(() => {});
}
