import type { Lexer } from 'css-tree';

let lexer: Lexer | undefined;

/**
 * Whether a value fits its property's grammar. css-tree takes 30 ms to load, so it is loaded for the first value that
 * needs it, and no value that decides what text is shown does.
 */
export function fitsGrammar(property: string, value: string): boolean {
  lexer ??= (require('css-tree') as typeof import('css-tree')).lexer;
  const { error } = lexer.matchProperty(property, value);
  // Chromium has properties that are newer than css-tree.
  return !error || error.name === 'SyntaxReferenceError';
}
