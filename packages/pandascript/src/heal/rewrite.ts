import { lstat, readFile, stat } from 'node:fs/promises';
import { encodeText, LpError, writeAtomic } from '@lp/core/base';
import { ScriptError } from '../lp/error.js';
import { readScript, refuseIfReadOnly } from '../lp/file.js';
import { HEALED_HEADER, parseScript, scanScript } from '../lp/parse.js';
import { plainLineError } from '../lp/plain.js';

export interface Replacement {
  /** The entry as the script has it: its line, or for a block its first line or all of them. */
  original: string;
  /** Its line number. Without one, `original` must occur once. */
  line?: number;
  /** The `.lp` text that takes its place. */
  lines: readonly string[];
}

interface Span {
  line: number;
  endLine: number;
}

const refuse = (message: string, hint: string) => new LpError('bad_script', message, { hint });

const flat = (lines: readonly string[]): string => lines.map((line) => line.trim()).join('\n');

function spanOf({ original, line }: Replacement, spans: Span[], lines: string[], path: string): Span {
  const wanted = flat(original.trim().split(/\r\n|[\r\n]/));
  const [span, ...others] = spans.filter(
    (each) =>
      (line === undefined || each.line === line) &&
      [each.line, each.endLine].some((end) => flat(lines.slice(each.line - 1, end)) === wanted),
  );
  if (!span && line)
    throw refuse(`${path} changed at line ${line} while it ran, so it was not healed.`, 'Run it again.');
  if (!span) throw refuse(`${path} has no step that reads: ${original}`, 'Give the line exactly as the file has it.');
  if (others.length === 0) return span;
  const numbers = [span, ...others].map((each) => each.line).join(', ');
  throw refuse(`${path} has this step more than once, at lines ${numbers}: ${original}`, 'Edit the file itself.');
}

function checkedLines({ original, lines }: Replacement): string[] {
  const text = lines.join('\n');
  const entries = parseScript(text, 'replacement');
  const plain = entries.find((entry) => !entry.step);
  if (plain) throw new ScriptError(plainLineError(plain.text), plain);
  if (entries.length === 0) throw refuse(`There is no step to put in place of: ${original}`, 'Give at least one.');
  return text.replace(/[\r\n]+$/, '').split(/\r\n|[\r\n]/);
}

/**
 * Replaces steps of a script, each under a header that quotes the original. All are replaced or none is.
 * The old bytes go to `PATH.bak` first, and the script keeps its encoding and line ends.
 */
export async function healScript(path: string, replacements: readonly Replacement[]): Promise<{ backup: string }> {
  const { text, format } = await readScript(path);
  const lines = text.split('\n');
  const { entries, problems } = scanScript(text);
  const spans = [...entries, ...problems.map(({ line }) => ({ line, endLine: line }))];
  const edits = replacements.map((each) => ({ ...spanOf(each, spans, lines, path), lines: checkedLines(each) }));
  if (new Set(edits.map(({ line }) => line)).size < edits.length)
    throw refuse('Two replacements name the same step.', 'Give each step once, with all of its new lines.');

  for (const edit of edits.sort((a, b) => b.line - a.line)) {
    const first = lines[edit.line - 1] ?? '';
    const indent = first.slice(0, first.length - first.trimStart().length);
    const added = [HEALED_HEADER + first.trim(), ...edit.lines].map((line) => indent + line);
    lines.splice(edit.line - 1, edit.endLine - edit.line + 1, ...added);
  }
  await refuseIfReadOnly(path);
  // An earlier backup may be the user's own, or the only copy of the script as they wrote it.
  let backup = `${path}.bak`;
  for (let count = 2; await lstat(backup).catch(() => undefined); count++) backup = `${path}.${count}.bak`;
  await writeAtomic(backup, await readFile(path), { mode: (await stat(path)).mode });
  await writeAtomic(path, encodeText(lines.join('\n'), format));
  return { backup };
}
