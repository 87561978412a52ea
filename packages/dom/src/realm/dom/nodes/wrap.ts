// Picks the class of a node's wrapper.
import { ask, parseJson } from '../../bridge.js';
import { wrapElement } from '../elements/create.js';
import { lazy } from '../idl.js';
import { CDATA, COMMENT, DOCTYPE, DOCUMENT, FRAGMENT, HTML, INSTRUCTION, TEXT } from '../slots.js';
import { CDATASection, Comment, DocumentType, ProcessingInstruction, Text } from './character-data.js';
import { wrapDocument } from './document.js';
import { DocumentFragment, ShadowRoot } from './fragment.js';
import type { Node } from './node.js';
import { bind, wrapping } from './wrappers.js';

const slotChanges = lazy(() => require('./slot-changes.js') as typeof import('./slot-changes.js'));

const CLASSES: Record<number, { prototype: Node }> = {
  [TEXT]: Text,
  [CDATA]: CDATASection,
  [INSTRUCTION]: ProcessingInstruction,
  [COMMENT]: Comment,
  [DOCTYPE]: DocumentType,
  [FRAGMENT]: DocumentFragment,
};

wrapping.wrap = (number) => {
  const kind = ask('kindOf', number);
  if (typeof kind === 'string') {
    const [name, namespace, prefix] = kind[0] === '[' ? parseJson(kind) : [kind, HTML];
    return wrapElement(number, namespace, name, prefix);
  }
  if (kind === DOCUMENT) return wrapDocument(number);
  const node = bind(Object.create((CLASSES[kind] ?? ShadowRoot).prototype), number);
  if (node instanceof ShadowRoot) slotChanges().watchSlots(node);
  return node;
};
