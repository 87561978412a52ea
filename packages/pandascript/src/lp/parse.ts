import { LpError } from '@lp/core/base';
import { type Place, ScriptError } from './error.js';
import { ArgumentFault, readArgument, readLastArgument, TRIPLE_QUOTES } from './quoting.js';
import { type Command, isCommand, type Step, usageOf } from './step.js';

/** A command of a script, or a line in plain language. */
export interface Entry extends Place {
  /** The line that closes its block, or else `line`. */
  endLine: number;
  /** Absent for a line in plain language. */
  step?: Step;
  /** The last comment between the entry before and this one. */
  comment?: string;
}

export const HEALED_HEADER = '# [Auto-healed] Original: ';

const INT32 = 2 ** 31;

function filled(text: string, what: string): string {
  if (!text) throw new ArgumentFault(`The ${what} is empty.`);
  return text;
}

function readScroll(source: string): Step {
  const words = source ? source.split(/\s+/) : [];
  const numbers = words.map((word) => (/^[+-]?\d+$/.test(word) ? Number(word) : Number.NaN));
  if (numbers.length > 2 || !numbers.every((number) => number >= -INT32 && number < INT32))
    throw new ArgumentFault('SCROLL takes at most two whole numbers.');
  return { command: 'SCROLL', x: numbers.at(-2) ?? 0, y: numbers.at(-1) ?? 0 };
}

function readPress(source: string): Step {
  const [first, rest] = /^\w+(\+\w+)*$/.test(source) ? [source, ''] : readArgument(source);
  if (!rest) return { command: 'PRESS', key: filled(first, 'key') };
  return { command: 'PRESS', selector: filled(first, 'selector'), key: filled(readLastArgument(rest), 'key') };
}

function readTargeted(command: 'TYPE' | 'SELECT' | 'CHECK' | 'UPLOAD' | 'ASSERT', source: string): Step {
  const [first, rest] = readArgument(source);
  const selector = filled(first, 'selector');
  switch (command) {
    case 'CHECK':
      if (!/^(true|false)?$/i.test(rest)) throw new ArgumentFault('Only true or false may follow the selector.');
      return { command, selector, checked: rest.toLowerCase() !== 'false' };
    case 'UPLOAD':
      return { command, selector, path: filled(readLastArgument(rest), 'path') };
    case 'ASSERT':
      return rest ? { command, selector, text: readLastArgument(rest) } : { command, selector };
    default:
      return { command, selector, value: readLastArgument(rest) };
  }
}

function readStep(command: Command, source: string, block?: string): Step {
  const only = (what: string) => filled(block ?? readLastArgument(source), what);
  switch (command) {
    case 'GOTO':
      return { command, url: only('URL') };
    case 'CLICK':
    case 'HOVER':
    case 'WAIT':
      return { command, selector: only('selector') };
    case 'EXTRACT':
      return { command, schema: only('schema') };
    case 'EVAL':
      return { command, script: only('script') };
    case 'SCREENSHOT':
      return { command, path: only('path') };
    case 'SCROLL':
      return readScroll(source);
    case 'PRESS':
      return readPress(source);
    case 'TYPE':
    case 'SELECT':
    case 'CHECK':
    case 'UPLOAD':
    case 'ASSERT':
      return readTargeted(command, source);
    default:
      if (source) throw new ArgumentFault(`${command} takes no arguments.`);
      return { command };
  }
}

/** A block's lines lose the indentation of its opening line, so that an indented script runs like a flat one. */
function blockText(lines: string[], opening: string): string {
  const indent = opening.slice(0, opening.length - opening.trimStart().length);
  const first = lines.findIndex((line) => line.trim());
  return (first < 0 ? [] : lines.slice(first))
    .map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line))
    .join('\n');
}

export interface Scan {
  entries: Entry[];
  problems: ScriptError[];
  /** Whether the text ends inside a block. */
  open: boolean;
}

/** Reads a whole script, going on past each line that is wrong. */
export function scanScript(source: string, file?: string): Scan {
  const lines = source.split(/\r\n|[\r\n]/);
  const scan: Scan = { entries: [], problems: [], open: false };
  let comment: string | undefined;

  for (let index = 0; index < lines.length; index += 1) {
    const raw = lines[index] ?? '';
    const text = raw.trim();
    if (!text || text.startsWith(HEALED_HEADER)) continue;
    if (text.startsWith('#')) {
      comment = text.slice(1).trim() || comment;
      continue;
    }
    const entry: Entry = { file, line: index + 1, endLine: index + 1, text, comment };
    comment = undefined;
    const [word = ''] = text.split(/\s/, 1);
    if (!isCommand(word)) {
      scan.entries.push(entry);
      continue;
    }
    const rest = text.slice(word.length).trimStart();
    try {
      let block: string | undefined;
      if ((word === 'EXTRACT' || word === 'EVAL') && TRIPLE_QUOTES.includes(rest)) {
        do index += 1;
        while (index < lines.length && lines[index]?.trim() !== rest);
        scan.open = index === lines.length;
        if (scan.open) throw new ArgumentFault(`This block is never closed: no later line holds ${rest} alone.`);
        block = blockText(lines.slice(entry.line, index), raw);
      }
      scan.entries.push({ ...entry, endLine: index + 1, step: readStep(word, rest, block) });
    } catch (fault) {
      if (!(fault instanceof ArgumentFault)) throw fault;
      const reason = new LpError('bad_script', fault.message, { hint: `Usage: ${usageOf(word)}` });
      scan.problems.push(new ScriptError(reason, entry));
    }
  }
  return scan;
}

/** Parses `.lp` text. Throws a `ScriptError` for the first line that is wrong. */
export function parseScript(source: string, file?: string): Entry[] {
  const { entries, problems } = scanScript(source, file);
  if (problems[0]) throw problems[0];
  return entries;
}
