// `cloneNode`.
import { hasChildren, isElement } from '@lp/web/read/walk';
import { attachShadow } from '@lp/web/tree/mutate';
import { DOCUMENT } from '@lp/web/tree/node-types';
import {
  type AnyNode,
  type ChildNode,
  createElement,
  createFragment,
  link,
  PageData,
  type PageElement,
  type PageRoot,
  type ParentNode,
} from '@lp/web/tree/nodes';
import type { World } from './world.js';

/** Gives a template its content. */
export function addContent(world: World, template: PageElement, owner: PageRoot, content = createFragment()): void {
  content.owner = world.templateOwnerFor(owner);
  content.host = template;
  template.content = content;
}

function copyElement(world: World, element: PageElement, owner: PageRoot): PageElement {
  const { rare, live, shadow } = element;
  const copy = createElement(element.name, element.namespace);
  copy.owner = owner;
  for (const name in element.attribs) copy.attribs[name] = element.attribs[name] as string;
  if (rare) copy.rare = { prefix: rare.prefix, is: rare.is, namespaces: rare.namespaces && { ...rare.namespaces } };
  if (live?.value !== undefined || live?.checked !== undefined)
    copy.live = { value: live.value, checked: live.checked };
  if (element.content) addContent(world, copy, owner);
  if (shadow?.shadowInit?.clonable) {
    const root = createFragment();
    attachShadow(copy, root, { ...shadow.shadowInit });
    copyChildren(world, shadow, root);
  }
  if (element.name === 'script') world.reactions.push(['cloned', world.numberOf(copy), world.numberOf(element)]);
  return copy;
}

export function copyOf(world: World, node: AnyNode, owner: PageRoot, isDeep: boolean): AnyNode {
  if (!hasChildren(node)) return Object.assign(new PageData(node.nodeType, node.data, node.names), { owner });
  let copy: ParentNode;
  if (isElement(node)) copy = copyElement(world, node, owner);
  else if (node.nodeType === DOCUMENT)
    copy = Object.assign(world.createDocument(node.contentType), { mode: node.mode });
  else copy = Object.assign(createFragment(), { owner });
  if (!isDeep) return copy;
  if (isElement(node) && node.content) copyChildren(world, node.content, (copy as PageElement).content as PageRoot);
  copyChildren(world, node, copy);
  return copy;
}

function copyChildren(world: World, from: ParentNode, to: ParentNode): void {
  for (let child = from.firstChild; child; child = child.next)
    link(to, copyOf(world, child, to.owner as PageRoot, true) as ChildNode);
}
