import { quote, quoteBlock, quoteIfNeeded } from './quoting.js';
import { commandFor, type Step } from './step.js';

/** Writes a step as `.lp` text, with no final newline. Parsing that text gives the same step. */
export function printStep(step: Step): string {
  const { parameters, defaults = {}, isBlock } = commandFor(step);
  const words = parameters.flatMap(({ name, isQuoted }) => {
    const value = step[name];
    if (value === undefined || (typeof value === 'boolean' && value === defaults[name])) return [];
    if (typeof value !== 'string') return String(value);
    if (isBlock) return quoteBlock(value);
    return isQuoted ? quote(value) : quoteIfNeeded(value);
  });
  return [step.command, ...words].join(' ');
}

/** Writes any text as comment lines, so that no part of it can become a command. */
export const printComment = (text: string, marker = '#'): string =>
  text
    .split(/\r\n|[\n\r\u2028\u2029]/)
    .map((line) => `${marker} ${line.replace(/\p{Cc}/gu, ' ')}`.trimEnd())
    .join('\n');
