import type { Lexer } from 'css-tree';

/** Its main entry would also build a parser, a generator and a walker. */
function loadLexer(): Lexer {
  const { Lexer } = require('css-tree/lexer');
  const { types, properties } = require('css-tree/definition-syntax-data');
  return new Lexer({ generic: true, types, properties }, undefined, {});
}

let lexer: Lexer | undefined;

/** Whether a value fits its property's grammar. css-tree is loaded for the first value that needs it. */
export function fitsGrammar(property: string, value: string): boolean {
  lexer ??= loadLexer();
  const { error } = lexer.matchProperty(property, value);
  // Chromium has properties that are newer than css-tree.
  return !error || error.name === 'SyntaxReferenceError';
}
