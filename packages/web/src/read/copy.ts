// Copies a page into another library's tree, with what its fields hold now and without its passwords.
import { inputType, isChecked, optionsOf, shownAttribute, shownValue } from './controls.js';
import type { AnyNode, PageElement, PageRoot } from './snapshot.js';
import { flatChildren, isElement, isHtml, isText } from './walk.js';

/** The events of a streaming parser, by htmlparser2's names. */
export interface TreeBuilder {
  onopentag(name: string, attribs: Record<string, string>, namespace: string): void;
  onclosetag(): void;
  ontext(data: string): void;
  oncomment(data: string): void;
  oncommentend?(): void;
}

function attributesOf(element: PageElement, selected: ReadonlySet<PageElement> | undefined): Record<string, string> {
  const attribs = new Map(Object.keys(element.attribs).map((name) => [name, shownAttribute(element, name) ?? '']));
  const toggle = (name: string, isOn: boolean) =>
    isOn ? attribs.set(name, attribs.get(name) ?? '') : attribs.delete(name);
  const type = inputType(element);
  if (type === 'checkbox' || type === 'radio') toggle('checked', isChecked(element));
  else if (type && element.live?.value !== undefined) attribs.set('value', shownValue(element));
  else if (selected && element.name === 'option') toggle('selected', selected.has(element));
  return Object.fromEntries(attribs);
}

/** A shadow host holds what it shows, and a frame is empty. */
export function copyPage(root: PageRoot, builder: TreeBuilder): void {
  function copy(node: AnyNode, outerSelected?: ReadonlySet<PageElement>): void {
    if (isText(node)) builder.ontext(node.data);
    if (node.type === 'comment') {
      builder.oncomment(node.data);
      builder.oncommentend?.();
    }
    if (!isElement(node)) return;
    const name = isHtml(node) ? node.name : '';
    const selected =
      name === 'select'
        ? new Set(optionsOf(node).flatMap((option) => (option.selected ? option.element : [])))
        : outerSelected;
    builder.onopentag(node.name, attributesOf(node, selected), node.namespace);
    if (name === 'textarea') builder.ontext(shownValue(node));
    else if (!node.frame) for (const child of node.content?.children ?? flatChildren(node)) copy(child, selected);
    builder.onclosetag();
  }
  for (const child of root.children) copy(child);
}
