// Whether the words of a sentence are an element's name.
import { foldText } from '@lp/core/readers';
import { squash } from '../text.js';

const wordsOf = (text: string): string[] => foldText(text).match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];

export type NameTest = (name: string) => boolean;

/** The ways in which a name can match `wanted`, the closest first. */
export function nameTests(wanted: string): Record<'exact' | 'same' | 'counted' | 'part', NameTest> {
  const words = wordsOf(wanted);
  // "Login" is "Log in", and "Email" is "E-mail *". A name of symbols alone has only itself, and 1.5 is not 15.
  const keyOf = (text: string) =>
    (/\d/.test(wanted) ? wordsOf(text).join(' ') : wordsOf(text).join('')) || foldText(text);
  const key = keyOf(wanted);
  return {
    exact: (name) => squash(name) === squash(wanted),
    same: (name) => keyOf(name) === key,
    // "Cart (2)" is the cart, but "Delete account" is not "Delete", and "Page 2" is not "Page".
    counted: (name) => keyOf(name.replace(/[([]\d+\+?[)\]]/, '')) === key,
    part: (name) => words.length > 0 && ` ${wordsOf(name).join(' ')} `.includes(` ${words.join(' ')} `),
  };
}
