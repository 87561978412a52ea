// Elements as records, for `interactiveElements`, `findElement` and `nodeDetails`. These need a styled snapshot.

import { withoutBlanks } from './collections.js';
import { inputType } from './controls.js';
import { selectOptionsOf } from './forms.js';
import {
  checkedStateOf,
  displayedValue,
  hiddenControlOf,
  interactionOf,
  isUnavailable,
  labelOf,
  listenersOf,
} from './interaction.js';
import { flatten, type OutlineNode, outlineOf } from './outline.js';
import { canonicalRole, roleOf, tabIndexOf } from './roles.js';
import type { AnyNode, PageElement, View } from './snapshot.js';
import { normalizeSpaces, textOf, titleOf } from './text.js';
import type { InteractiveElement, NodeDetails } from './types.js';
import { uniqueSelector } from './unique-selector.js';
import { hrefOf } from './urls.js';
import { flatParent, isElement, isRoot } from './walk.js';

function toRecord(view: View, { node, role, name, interaction }: OutlineNode): InteractiveElement {
  const element = isElement(node) ? node : (flatParent(node) as PageElement);
  const control = hiddenControlOf(element) ?? element;
  const listeners = listenersOf(element);
  return withoutBlanks({
    backendNodeId: view.idOf(node),
    tagName: element.name,
    role: role === 'generic' || role === 'none' ? null : role || null,
    name: name || labelOf(element, role, interaction) || null,
    type: interaction ?? 'content',
    listeners: listeners.length > 0 ? listeners : undefined,
    disabled: isUnavailable(control) || undefined,
    tabIndex: tabIndexOf(element),
    id: element.attribs.id,
    class: element.attribs.class,
    href: hrefOf(element),
    inputType: inputType(control),
    value: displayedValue(control),
    elementName: control.attribs.name,
    placeholder: control.attribs.placeholder,
  });
}

/** What the tree marks with `[i]`. */
export function interactiveElementsOf(view: View): InteractiveElement[] {
  return flatten(outlineOf(view.snapshot.root))
    .filter(({ interaction }) => interaction)
    .map((node) => toRecord(view, node));
}

/** The controls with this role and this text in their name. If there are none, whatever else in the tree fits. */
export function findElements(view: View, query: { role?: string; name?: string }): InteractiveElement[] {
  const role = query.role && canonicalRole(query.role.trim());
  const simplify = (text: string) => text.replace(/\s+/g, ' ').toLowerCase();
  const wanted = simplify(query.name ?? '').trim();
  const found = flatten(outlineOf(view.snapshot.root)).filter((entry) => {
    if (role && entry.role.toLowerCase() !== role) return false;
    const name =
      entry.name ||
      (entry.interaction && isElement(entry.node) ? labelOf(entry.node, entry.role, entry.interaction) : '');
    return simplify(name).includes(wanted);
  });
  const controls = found.filter(({ interaction }) => interaction);
  return (controls.length > 0 ? controls : found).map((node) => toRecord(view, node));
}

/** For a text node, the selector is that of the element around it. */
export function detailsOf(view: View, node: AnyNode): NodeDetails {
  const backendNodeId = view.idOf(node);
  if (isRoot(node))
    return withoutBlanks({
      backendNodeId,
      tagName: '#document',
      role: 'RootWebArea',
      name: titleOf({ root: node }),
      isInteractive: false,
    });
  if (!isElement(node)) {
    const parent = flatParent(node);
    const selector = parent && uniqueSelector(parent, view.snapshot);
    return withoutBlanks({
      backendNodeId,
      tagName: '#text',
      role: 'StaticText',
      name: normalizeSpaces(textOf(node)),
      isInteractive: false,
      selector,
    });
  }
  const control = hiddenControlOf(node) ?? node;
  const role = roleOf(control);
  const interaction = interactionOf(node, role);
  const checked = checkedStateOf(control, role);
  return withoutBlanks({
    backendNodeId,
    tagName: node.name,
    role,
    name: labelOf(node, role, interaction),
    isInteractive: interaction !== undefined,
    isDisabled: isUnavailable(control) || undefined,
    value: displayedValue(control),
    inputType: inputType(control),
    placeholder: control.attribs.placeholder,
    href: hrefOf(node),
    id: node.attribs.id,
    class: node.attribs.class,
    selector: uniqueSelector(node, view.snapshot),
    checked: checked === undefined ? undefined : checked === true,
    options: selectOptionsOf(node),
  });
}
