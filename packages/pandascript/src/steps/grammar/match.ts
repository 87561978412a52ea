// Matches phrases against patterns. In a pattern:
//   word      is that word, in any case. A letter before `?` may be left out, as in `contains?`
//   (a|b c)   is one of these
//   [a|b c]   is one of these, or nothing
//   {click}   is one of the SYNONYMS of that name
//   <slot>    is any words that the parser of that name understands
import type { Skeleton } from './quotes.js';
import { SYNONYMS } from './words.js';

/** Gives undefined for anything that it would have to guess at. */
export type Parser<T> = (phrase: string, skeleton: Skeleton) => T | undefined;

type Parsers = Record<string, Parser<unknown>>;
type Parts<P extends Parsers> = { [Slot in keyof P]: NonNullable<ReturnType<P[Slot]>> };

export interface Rule<P extends Parsers, T> {
  pattern: string;
  /** A phrase that this rule matches. A refusal offers the nearest one. */
  example?: string;
  /** A slot in square brackets may be missing from `parts`. Undefined means that the rule does not apply after all. */
  means(parts: Parts<P>, whole: { phrase: string; skeleton: Skeleton }): T | undefined;
}

type Node = { word: RegExp } | { slot: string } | { choices: Node[][] };

function compile(pattern: string): Node {
  const spelledOut = pattern.replace(/\{(\w+)\}/g, (_, name: keyof typeof SYNONYMS) => `(${SYNONYMS[name]})`);
  const tokens = spelledOut.match(/[()[\]|]|[^\s()[\]|]+/g) ?? [];
  const readChoices = (): Node[][] => {
    const choices: Node[][] = [[]];
    for (let token = tokens.shift(); token && token !== ')' && token !== ']'; token = tokens.shift()) {
      const sequence = choices.at(-1) as Node[];
      if (token === '|') choices.push([]);
      else if (token === '(') sequence.push({ choices: readChoices() });
      else if (token === '[') sequence.push({ choices: [...readChoices(), []] });
      else if (/^<\w+>$/.test(token)) sequence.push({ slot: token.slice(1, -1) });
      else sequence.push({ word: new RegExp(`^${token.replaceAll("'", "['’]")}$`, 'i') });
    }
    return choices;
  };
  return { choices: readChoices() };
}

/** Tries each way in which `nodes` can cover `words`, with the shortest slots first, until `finish` gives a value. */
function search<T>(
  [node, ...rest]: Node[],
  words: string[],
  parts: Record<string, unknown>,
  tools: { parse(slot: string, phrase: string): unknown; finish(parts: Record<string, unknown>): T | undefined },
): T | undefined {
  if (!node) return words.length === 0 ? tools.finish(parts) : undefined;
  if ('word' in node) return node.word.test(words[0] ?? '') ? search(rest, words.slice(1), parts, tools) : undefined;
  let result: T | undefined;
  if ('choices' in node) {
    for (const choice of node.choices) result ??= search([...choice, ...rest], words, parts, tools);
    return result;
  }
  for (let end = 1; end <= words.length && result === undefined; end++) {
    if (!canFollow(rest, words[end])) continue;
    const value = tools.parse(node.slot, words.slice(0, end).join(' '));
    if (value !== undefined) result = search(rest, words.slice(end), { ...parts, [node.slot]: value }, tools);
  }
  return result;
}

/** Whether `nodes` can start with this word, or with none. It also keeps a rule from handing its whole phrase to itself. */
function canFollow([node, ...rest]: Node[], word: string | undefined): boolean {
  if (!node) return word === undefined;
  if ('choices' in node) return node.choices.some((choice) => canFollow([...choice, ...rest], word));
  return word !== undefined && ('slot' in node || node.word.test(word));
}

export interface Grammar<T> extends Parser<T> {
  examples: string[];
}

/** A parser that gives the meaning of the first rule to cover a whole phrase. */
export function grammar<T>() {
  return <P extends Parsers>(parsers: P, rules: readonly Rule<P, T>[]): Grammar<T> => {
    const compiled: Node[] = [];
    const known = new WeakMap<Skeleton, Map<string, T | undefined>>();

    function parse(phrase: string, skeleton: Skeleton): T | undefined {
      const results = known.get(skeleton) ?? new Map<string, T | undefined>();
      known.set(skeleton, results);
      if (results.has(phrase)) return results.get(phrase);
      let result: T | undefined;
      for (const [index, { pattern, means }] of rules.entries()) {
        compiled[index] ??= compile(pattern);
        result = search(
          [compiled[index]],
          phrase.split(' '),
          {},
          {
            parse: (slot, part) => parsers[slot]?.(part, skeleton),
            finish: (parts) => means(parts as Parts<P>, { phrase, skeleton }),
          },
        );
        if (result !== undefined) break;
      }
      results.set(phrase, result);
      return result;
    }
    return Object.assign(parse, { examples: rules.flatMap(({ example }) => example ?? []) });
  };
}

/** A parser for a table of patterns, each with what it means. */
export const oneOf = <T>(table: readonly (readonly [pattern: string, meaning: T])[]): Parser<T> =>
  grammar<T>()(
    {},
    table.map(([pattern, meaning]) => ({ pattern, means: () => meaning })),
  );
