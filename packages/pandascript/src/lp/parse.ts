import { LpError } from '@lp/core/base';
import { type Place, ScriptError } from './error.js';
import { ArgumentFault, readArgument, readLastArgument, TRIPLE_QUOTES } from './quoting.js';
import { COMMANDS, type Command, type Parameter, type Step } from './step.js';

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

/** The arguments that may be empty: an empty value clears a field. */
const MAY_BE_EMPTY = new Set(['value', 'text']);

/** Splits what follows a command into one text for each argument that is given. */
function readTexts({ name, parameters }: Command, source: string): string[] {
  const texts: string[] = [];
  let rest = source;
  for (const [index, { type, isOptional }] of parameters.entries()) {
    if (!rest) break;
    const isLast = index === parameters.length - 1 || (isOptional && /^\w+(?:\+\w+)*$/.test(rest));
    let text: string;
    if (type !== 'text') [, text = '', rest = ''] = /^(\S+)\s*(.*)$/s.exec(rest) ?? [];
    else [text, rest] = isLast ? [readLastArgument(rest), ''] : readArgument(rest);
    texts.push(text);
  }
  if (rest)
    throw new ArgumentFault(
      parameters.length === 0 ? `${name} takes no arguments.` : 'There is text after the last argument.',
    );
  return texts;
}

function readValue(text: string, { name, type }: Parameter, command: Command): Step[string] {
  if (type === 'boolean') {
    if (!/^(?:true|false)$/i.test(text)) throw new ArgumentFault('Only true or false may follow the selector.');
    return text.toLowerCase() === 'true';
  }
  if (type === 'number') {
    const isWhole = /^[+-]?\d+$/.test(text) && Number(text) >= -INT32 && Number(text) < INT32;
    if (!isWhole) throw new ArgumentFault(`${command.name} takes whole numbers.`);
    return Number(text);
  }
  if (!text && !MAY_BE_EMPTY.has(name)) throw new ArgumentFault(`The ${name} is empty.`);
  return text;
}

function readStep(command: Command, texts: string[]): Step {
  // Where arguments are left out, they are the first of those that may be.
  const leftOut = command.parameters
    .filter(({ isOptional }) => isOptional)
    .slice(0, command.parameters.length - texts.length);
  const given = command.parameters.filter((parameter) => !leftOut.includes(parameter));
  if (given.length > texts.length) throw new ArgumentFault('An argument is missing.');
  const values = given.map((parameter, index) => [parameter.name, readValue(texts[index] ?? '', parameter, command)]);
  return { command: command.name, ...command.defaults, ...Object.fromEntries(values) };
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
    const command = COMMANDS.get(word);
    if (!command) {
      scan.entries.push(entry);
      continue;
    }
    const rest = text.slice(word.length).trimStart();
    try {
      let block: string | undefined;
      if (command.isBlock && TRIPLE_QUOTES.includes(rest)) {
        do index += 1;
        while (index < lines.length && lines[index]?.trim() !== rest);
        scan.open = index === lines.length;
        if (scan.open) throw new ArgumentFault(`This block is never closed: no later line holds ${rest} alone.`);
        block = blockText(lines.slice(entry.line, index), raw);
      }
      scan.entries.push({
        ...entry,
        endLine: index + 1,
        step: readStep(command, block === undefined ? readTexts(command, rest) : [block]),
      });
    } catch (fault) {
      if (!(fault instanceof ArgumentFault)) throw fault;
      const reason = new LpError('bad_script', fault.message, { hint: `Usage: ${command.usage}` });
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
