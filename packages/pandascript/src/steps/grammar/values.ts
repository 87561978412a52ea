// The smallest phrases: texts, names, numbers, keys and addresses.
import { oneOf, type Parser } from './match.js';
import { hasQuotation } from './quotes.js';
import { KEYS, NUMBERS, ORDINALS } from './words.js';

export const quoted: Parser<string> = (phrase, skeleton) => skeleton.quoted(phrase);

/** One word, or a quotation. */
export const word: Parser<string> = (phrase, skeleton) =>
  skeleton.quoted(phrase.replace(/,$/, '')) ?? (phrase.includes(' ') ? undefined : phrase);

export const isVariable = (phrase: string): boolean => /^(?:\{\{[\w.-]+\}\}|\$LP_\w+)$/.test(phrase);

/** Words that all have capitals or are numbers, as the name of a person or a product has. */
export const isProperName = (phrase: string): boolean =>
  !hasQuotation(phrase) && phrase.split(' ').every((each) => /^[\p{Lu}\p{N}{#]/u.test(each));

/** Words that stand for a value, where a quotation would be one. */
const STANDS_FOR =
  /^(?:it|them|that|this|(?:some|any|no|every)thing|text|value|data|details|credentials|user(?:name)?|password|e-?mail|name|address|date|today|tomorrow|yesterday|gibberish|all|any|one|none|a|an|the)$/;

/** A quotation, one word, or a proper name. "a random name" is none of these. */
export const value: Parser<string> = (phrase, skeleton) => {
  const text = skeleton.quoted(phrase.replace(/^the (?:text|value|word) /i, ''));
  if (text !== undefined || hasQuotation(phrase)) return text;
  if (!phrase.includes(' ')) return STANDS_FOR.test(phrase) ? undefined : phrase;
  return isProperName(phrase) ? phrase : undefined;
};

/** What a row or a card is about: a quotation, a proper name, or an id with or without its noun, as in "order #1042". */
export const subject: Parser<string> = (phrase, skeleton) => {
  const [, id = phrase] = /^(?:the )?\p{Ll}+ (\S+)$/u.exec(phrase) ?? [];
  const text = skeleton.quoted(id);
  if (text !== undefined || hasQuotation(phrase)) return text?.trim() || undefined;
  if (/^\S*[\d@.{]\S*$/.test(id)) return id;
  const name = phrase.replace(/^(?:the |(?:the )?(?:user|product|item|customer) )/, '');
  return isProperName(name) ? name : undefined;
};

/** The same before "'s". */
export const owner: Parser<string> = (phrase, skeleton) =>
  /['’]s$/.test(phrase) ? subject(phrase.slice(0, -2), skeleton) : undefined;

/** A whole number, in digits or in words. */
export const count: Parser<string> = (phrase) => {
  const spelled = NUMBERS.indexOf(phrase.toLowerCase());
  if (spelled >= 0) return String(spelled);
  return /^\d+$/.test(phrase) || isVariable(phrase) ? phrase : undefined;
};

/** From 0, or -1 for the last. With a capital, as in "Last updated", the word is part of a name. */
export const ordinal: Parser<number> = (phrase) => {
  if (phrase === 'last') return -1;
  const index = /^[1-9]\d*(?:st|nd|rd|th)$/.test(phrase) ? Number.parseInt(phrase, 10) - 1 : ORDINALS.indexOf(phrase);
  return index < 0 ? undefined : index;
};

const keyNamed = oneOf(KEYS);

export const key: Parser<string> = (phrase, skeleton) => {
  const name = skeleton.quoted(phrase) ?? phrase;
  return /^(?:(?:ctrl|control|shift|alt|meta|cmd)\+)+\w+$/i.test(name) ? name.toLowerCase() : keyNamed(name, skeleton);
};

const ADDRESS =
  /^(?:(?:https?|file):\/\/|\/|\{\{[\w.-]+\}\}|\$LP_\w|(?:localhost|(?:[\w-]+\.)+(?:[a-z]{2,}|\d+))(?::\d+)?(?:[/?#]|$))/i;

export const url: Parser<string> = (phrase, skeleton) => {
  const address = skeleton.quoted(phrase) ?? phrase.replace(/^<(.+)>$|^\[[^\]]*\]\((.+)\)$/, '$1$2');
  const isOneWord = address !== phrase || !address.includes(' ');
  return ADDRESS.test(address) && !hasQuotation(address) && isOneWord ? address : undefined;
};
