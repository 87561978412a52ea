// `querySelector` and its kind.
import { BAD_SELECTOR } from '../../../kernel/contract.js';
import { ask } from '../../bridge.js';
import { domError } from '../idl.js';
import type { Element } from '../nodes/element.js';
import type { Node } from '../nodes/node.js';
import { nodeAt, nodesAt } from '../nodes/wrappers.js';
import { NUMBER } from '../slots.js';

function checked<Result>(result: Result | typeof BAD_SELECTOR, selector: string): Result {
  if (result === BAD_SELECTOR) throw domError('SyntaxError', `'${selector}' is not a valid selector.`);
  return result;
}

export const matches = (element: Element, selector: string): boolean =>
  checked(ask('match', element[NUMBER], `${selector}`, false), selector) !== 0;

export const closestMatch = (element: Element, selector: string): Element | null =>
  nodeAt(checked(ask('match', element[NUMBER], `${selector}`, true), selector));

export const queryFirst = (scope: Node, selector: string): Element | null =>
  nodeAt(checked(ask('query', scope[NUMBER], `${selector}`), selector));

export const queryAll = (scope: Node, selector: string): Element[] =>
  nodesAt(checked(ask('queryAll', scope[NUMBER], `${selector}`), selector));
