import { LpError } from '@lp/base/errors';
import { type Limits, limitError } from '@lp/base/limits';
import { SaxesParser } from 'saxes';
import { textOf } from '../read/text.js';
import { findElement } from '../read/walk.js';
import { createElement, createText, link, type PageElement, type PageRoot } from '../tree/nodes.js';

/** Fills the page that shows an XML document with that document's elements. Like Chromium, it stops at a mistake. */
export function addXmlElements(root: PageRoot, limits: Limits): void {
  const holder = findElement(root, ({ name }) => name === 'div') as PageElement;
  const open = [holder];
  const parser = new SaxesParser({ xmlns: true });
  let nodes = 0;
  const addText = (text: string) => open.length > 1 && link(open.at(-1) as PageElement, createText(text));
  parser.on('opentag', ({ local, uri, attributes }) => {
    if (++nodes > limits.domNodes) throw limitError('domNodes', limits, root.url);
    if (open.length > limits.domDepth) throw limitError('domDepth', limits, root.url);
    const element = createElement(local, uri);
    for (const { name, value } of Object.values(attributes)) element.attribs[name] = value;
    link(open.at(-1) as PageElement, element);
    open.push(element);
  });
  parser.on('closetag', () => open.pop());
  parser.on('text', addText);
  parser.on('cdata', addText);
  try {
    parser.write(textOf(holder.next as PageElement)).close();
  } catch (error) {
    if (error instanceof LpError) throw error;
  }
}
