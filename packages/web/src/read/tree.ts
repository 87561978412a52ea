import { inputType, optionsOf } from './controls.js';
import { checkedStateOf, displayedValue, hiddenControlOf, isUnavailable } from './interaction.js';
import { type OutlineNode, outlineOf } from './outline.js';
import type { AnyNode, PageElement, View } from './snapshot.js';
import { titleOf } from './text.js';
import type { TreeOptions } from './types.js';
import { isElement, isRoot } from './walk.js';

const FLAGS = [
  ['aria-expanded', 'true', 'expanded'],
  ['aria-expanded', 'false', 'collapsed'],
  ['aria-selected', 'true', 'selected'],
  ['aria-pressed', 'true', 'pressed'],
] as const;

/** Inputs whose role does not tell what they take. */
const SPECIAL_INPUTS = /^(?:file|date|time|datetime-local|month|week|color)$/;

/** A page's text must not be able to start a line of its own. */
const quote = (text: string) => `'${text.replace(/\r\n|[\n\r\v\f\u0085\u2028\u2029]/g, '\\n')}'`;

function optionsText(select: PageElement): string {
  const options = optionsOf(select);
  const values = ` options=[${options.map(({ value, selected }) => quote(value) + (selected ? '*' : ''))}]`;
  const saysMore = options.some(({ value, text }) => value.toLowerCase() !== text.toLowerCase());
  return saysMore ? `${values} labels=[${options.map(({ text }) => quote(text))}]` : values;
}

function stateText(element: PageElement, role: string): string {
  const checked = checkedStateOf(element, role);
  const value = checked === undefined ? displayedValue(element) : element.attribs.value;
  let text = value && (checked === undefined || value !== 'on') ? ` value=${quote(value)}` : '';
  if (checked !== undefined) text += checked === 'mixed' ? ' [mixed]' : checked ? ' [checked]' : ' [unchecked]';
  if (element.name === 'select') text += optionsText(element);
  if (SPECIAL_INPUTS.test(inputType(element) ?? '')) text += ` [${inputType(element)}]`;
  if (element.name === 'summary' && element.parent && isElement(element.parent))
    return `${text} [${element.parent.attribs.open === undefined ? 'collapsed' : 'expanded'}]`;
  for (const [attribute, when, flag] of FLAGS) if (element.attribs[attribute] === when) text += ` [${flag}]`;
  return text;
}

/** A node's line, after its id. */
function describe({ node, role, name, interaction }: OutlineNode): string {
  const label = name ? ` ${quote(name)}` : '';
  if (!isElement(node)) return label;
  const control = hiddenControlOf(node) ?? node;
  const mark = !interaction ? '' : isUnavailable(control) ? ' [i:disabled]' : ' [i]';
  return mark + (role === 'generic' || role === 'none' ? '' : ` ${role}`) + label + stateText(control, role);
}

function keepControls(nodes: OutlineNode[], into: OutlineNode[] = []): OutlineNode[] {
  for (const node of nodes) {
    if (!node.interaction) keepControls(node.children, into);
    // An unnamed control is known only by what is inside it.
    else into.push(node.name ? { ...node, children: keepControls(node.children) } : node);
  }
  return into;
}

function keepMatches(nodes: OutlineNode[], text: string): OutlineNode[] {
  const kept: OutlineNode[] = [];
  for (const node of nodes) {
    const children = keepMatches(node.children, text);
    if (node.name.toLowerCase().includes(text)) kept.push(node);
    else if (children.length > 0) kept.push({ ...node, children });
  }
  return kept;
}

/** One line for each control, heading, landmark and run of text, with its node id. Needs a styled snapshot. */
export function toTree(view: View, options: TreeOptions & { scope?: AnyNode } = {}): string {
  const { scope = view.snapshot.root, maxDepth = Number.POSITIVE_INFINITY, controls, match } = options;
  let nodes = outlineOf(scope);
  if (controls) nodes = keepControls(nodes);
  if (match) nodes = keepMatches(nodes, match.toLowerCase());

  const lines: string[] = [];
  function print(siblings: OutlineNode[], depth: number): void {
    if (depth > maxDepth) return;
    for (const node of siblings) {
      lines.push(`${' '.repeat(depth)}${view.idOf(node.node)}${describe(node)}`);
      print(node.children, depth + 1);
    }
  }
  if (isRoot(scope)) {
    const title = titleOf({ root: scope });
    lines.push(`${view.idOf(scope)} RootWebArea${title ? ` ${quote(title)}` : ''}`);
  }
  print(nodes, lines.length);
  return lines.map((line) => `${line}\n`).join('');
}
