// Every way for a script to turn markup into nodes, and back.

import { ask } from '../bridge.js';
import { domError, lazy, named } from '../dom/idl.js';
import { Document } from '../dom/nodes/document.js';
import { adjacentPlace, Element } from '../dom/nodes/element.js';
import type { ShadowRoot } from '../dom/nodes/fragment.js';
import type { Node } from '../dom/nodes/node.js';
import { insert, replace, replaceAll } from '../dom/nodes/tree.js';
import { isElement, parentElementOf, tagOf } from '../dom/nodes/walk.js';
import { numberOf } from '../dom/nodes/wrappers.js';
import { CONTENT, DOCUMENT, HOST, NUMBER, OWNER, PARENT, STATE, TYPE } from '../dom/slots.js';
import { extend, lazyGlobals, onClass } from '../globals.js';
import { parseDocument, parseFragment } from './fragments.js';

const xml = lazy(() => require('./xml.js') as typeof import('./xml.js'));

const XML_TYPE = /^(text\/xml|application\/xml|application\/xhtml\+xml|image\/svg\+xml)$/;

export { parseDocument };
export const parseXml = (text: string, contentType: string): Document => xml().parseXml(text, contentType);

const textOf = (markup: unknown): string => (markup === null ? '' : `${markup}`);

/** The element in which markup that goes beside or among the children of `parent` is parsed. */
const contextFor = (parent: Node | null): Element | null =>
  isElement(parent) && tagOf(parent) !== 'html' ? parent : null;

function setContent(target: Element | ShadowRoot, markup: unknown, allowsShadowRoots: boolean): void {
  const context = isElement(target) ? target : target[HOST];
  const fragment = parseFragment(target[OWNER], context, textOf(markup), { allowsShadowRoots });
  replaceAll((isElement(target) && target[CONTENT]) || target, fragment);
}

function parentFor(parent: Node | null): Node {
  if (parent && parent[TYPE] !== DOCUMENT) return parent;
  throw domError('NoModificationAllowedError', 'The element has no parent that can hold markup.');
}

const content: ThisType<Element | ShadowRoot> = {
  get innerHTML(): string {
    return this[OWNER][STATE].isHtml ? ask('innerHtml', this[NUMBER]) : xml().childrenXml(this);
  },
  set innerHTML(markup: unknown) {
    setContent(this, markup, false);
  },
  getHTML(options?: { serializableShadowRoots?: boolean; shadowRoots?: ShadowRoot[] }) {
    return ask(
      'innerHtml',
      this[NUMBER],
      options?.shadowRoots?.map(numberOf).join(),
      !!options?.serializableShadowRoots,
    );
  },
  setHTMLUnsafe(markup: unknown) {
    setContent(this, markup, true);
  },
};

extend(Element.prototype, content);
onClass<typeof ShadowRoot>('ShadowRoot', ({ prototype }) => extend(prototype, content));

extend<Element>(Element.prototype, {
  get outerHTML(): string {
    return this[OWNER][STATE].isHtml ? ask('outerHtml', this[NUMBER]) : xml().toXml(this);
  },
  set outerHTML(markup: unknown) {
    if (!this[PARENT]) return;
    const parent = parentFor(this[PARENT]);
    replace(this, parseFragment(this[OWNER], isElement(parent) ? parent : null, textOf(markup)));
  },
  insertAdjacentHTML(position: string, markup: unknown) {
    const [parent, before] = adjacentPlace(this, position);
    insert(parentFor(parent), parseFragment(this[OWNER], contextFor(parent), `${markup}`), before);
  },
});

Object.assign(Document, { parseHTMLUnsafe: (markup: unknown) => parseDocument(`${markup}`, true) });

onClass<{ prototype: object }>('Range', ({ prototype }) =>
  extend<{ startContainer: Node }>(prototype, {
    createContextualFragment(markup: unknown) {
      const node = this.startContainer;
      const context = contextFor(isElement(node) ? node : parentElementOf(node));
      return parseFragment(node[OWNER], context, `${markup}`, { runsScripts: true });
    },
  }),
);

lazyGlobals({
  DOMParser: () =>
    named(
      'DOMParser',
      class {
        parseFromString(markup: unknown, type: string) {
          if (type === 'text/html') return parseDocument(`${markup}`);
          if (!XML_TYPE.test(type)) throw new TypeError(`The provided value '${type}' is not a valid SupportedType.`);
          return parseXml(`${markup}`, type);
        }
      },
    ),
  XMLSerializer: () =>
    named(
      'XMLSerializer',
      class {
        serializeToString(node: Node) {
          return xml().toXml(node);
        }
      },
    ),
});
