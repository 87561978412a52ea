// The page as a person would describe it: its controls, headings, landmarks and text, without the markup around them.

import { controlOf, editableState } from './controls.js';
import { hiddenControlOf, type Interaction, interactionOf, labelOf } from './interaction.js';
import { isAriaHidden, isNamedByContent, nameWhenShown } from './names.js';
import { hasAriaLabel, roleOf, tabIndexOf } from './roles.js';
import type { AnyNode, PageElement, Text } from './snapshot.js';
import { keepsSpaces, normalizeSpaces, transformText } from './text.js';
import {
  displayOf,
  isBlock,
  isDisplayed,
  isRendered,
  isVisible,
  renderedChildren,
  type TextStyle,
  textStyleAt,
  textStyleIn,
  withinDepth,
} from './visibility.js';
import { documentOf, findDeep, flatParent, hasAttribute, isElement, isRoot, isText, tokensOf } from './walk.js';

export interface OutlineNode {
  /** For a run of text, its first text node. */
  node: PageElement | Text;
  /** Empty for text. */
  role: string;
  name: string;
  interaction: Interaction | undefined;
  children: OutlineNode[];
}

/** Roles that get a line only if they can be acted on or were given a name. */
const UNWRAPPED = new Set(
  tokensOf(`none generic banner navigation main contentinfo complementary region list listitem table rowgroup row cell
  columnheader rowheader gridcell caption paragraph blockquote figure group term definition separator code emphasis strong
  mark time subscript superscript insertion deletion math`),
);

/** Rows and cells could be named by their text too, but read better as text. */
const takesText = (role: string) => isNamedByContent(role) && !UNWRAPPED.has(role);

interface Place {
  style: TextStyle;
  /** Text here is left out, because a name has already said it or the page hides it from assistive tools. */
  muted: boolean;
  ariaHidden: boolean;
  depth: number;
}

/** The children of one outline node. It joins the text of a line, whatever inline elements break it up. */
class Siblings {
  readonly nodes: OutlineNode[] = [];
  private run: OutlineNode | undefined;
  private separator = '';

  addText(node: Text, text: string): void {
    if (!/\S/.test(text)) this.separator ||= ' ';
    else if (this.run) {
      this.run.name += this.separator + text;
      this.separator = '';
    } else {
      this.run = { node, role: '', name: text, interaction: undefined, children: [] };
      this.nodes.push(this.run);
      this.separator = '';
    }
  }

  separate(separator: string): void {
    if (separator.length > this.separator.length) this.separator = separator;
  }

  endRun(): void {
    if (!this.run) return;
    this.run.name = normalizeSpaces(this.run.name).trim();
    // The commas and bars between links say nothing.
    if (/^[,.;:|·•/()[\]–—\s-]*$/.test(this.run.name)) this.nodes.pop();
    this.run = undefined;
  }
}

function isSaidByControl(label: PageElement): boolean {
  const control = controlOf(label);
  return control !== undefined && isVisible(control) && !hasAriaLabel(control);
}

/** A tooltip on a plain wrapper is not worth a line, but one on an empty icon is all that it says. */
function isLabelledWrapper(element: PageElement, role: string): boolean {
  if (element.name === 'fieldset' || hasAriaLabel(element)) return true;
  return Boolean(element.attribs.title) && (role !== 'generic' || element.children.length === 0);
}

function describe(element: PageElement, place: Place): OutlineNode | undefined {
  if (!place.style.visible) return undefined;
  const control = hiddenControlOf(element);
  const role = roleOf(control ?? element);
  const interaction = interactionOf(element, role);
  // Pages hide duplicate links from assistive tools and take them out of the tab order.
  const isReachable = interaction === 'listener' || control || (interaction && tabIndexOf(element) >= 0);
  if (place.ariaHidden && !isReachable) return undefined;
  if (!interaction && !element.frame && (place.muted || (UNWRAPPED.has(role) && !isLabelledWrapper(element, role))))
    return undefined;
  const name = control ? labelOf(element, role, interaction) : nameWhenShown(element, takesText(role));
  return { node: element, role, name, interaction, children: [] };
}

/** Whether the element's own line holds the text inside it, as its name or value. */
function saysItsText(element: PageElement, { role, interaction }: OutlineNode): boolean {
  if (element.name === 'label' && interaction === 'native') return true;
  return editableState(element) === true || (takesText(role) && !hasAriaLabel(element));
}

const isTextOrImage = ({ role, interaction, children }: OutlineNode) =>
  !interaction && children.length === 0 && (role === '' || role === 'image');

/** Drops what the node's own line makes needless, and says whether the line itself is worth keeping. */
function tidy(entry: OutlineNode): boolean {
  const { name, role, interaction } = entry;
  const isIcon = (text: string) => interaction && name && !/[\p{L}\p{N}]/u.test(text);
  entry.children = entry.children.filter(
    (child) => !isTextOrImage(child) || !(name.includes(child.name) || isIcon(child.name)),
  );
  const [only, second] = entry.children;
  if (interaction && !name && only && !second && isTextOrImage(only) && UNWRAPPED.has(role)) {
    entry.name = only.name;
    entry.children = [];
  }
  return Boolean(interaction || name || only || role === 'progressbar' || role === 'meter' || role === 'Iframe');
}

function addNodes(nodes: readonly AnyNode[], siblings: Siblings, outer: Place): void {
  for (const node of withinDepth(nodes, outer.depth)) {
    if (isText(node) && outer.style.visible && !outer.muted)
      siblings.addText(node, transformText(node.data, outer.style.textTransform));
    if (!isElement(node) || !isDisplayed(node) || hasAttribute(node, 'inert')) continue;
    const ariaHidden = outer.ariaHidden || isAriaHidden(node);
    const place = {
      style: textStyleIn(node, outer.style),
      muted: outer.muted || ariaHidden,
      ariaHidden,
      depth: outer.depth + 1,
    };
    const entry = describe(node, place);
    const children = node.name === 'select' ? [] : renderedChildren(node);
    if (entry) {
      const inner = new Siblings();
      addNodes(children, inner, { ...place, muted: !node.frame && (place.muted || saysItsText(node, entry)) });
      inner.endRun();
      entry.children = inner.nodes;
      if (!tidy(entry)) continue;
      siblings.endRun();
      siblings.nodes.push(entry);
      continue;
    }
    const display = displayOf(node);
    const breaksLine = display !== 'table-cell' && display !== 'block math' && (isBlock(display) || node.name === 'br');
    // A listing is one run of text, however its highlighter marks the lines.
    const endsRun = breaksLine && !keepsSpaces(outer.style.whiteSpace);
    if (endsRun) siblings.endRun();
    else if (breaksLine) siblings.separate(' ');
    else if (display === 'table-cell') siblings.separate(' | ');
    if (node.name === 'label' && isSaidByControl(node)) place.muted = true;
    addNodes(children, siblings, place);
    if (endsRun) siblings.endRun();
  }
}

/** The last modal dialog that a document shows. Nothing behind it can be used. */
function modalIn(scope: AnyNode): PageElement | undefined {
  let modal: PageElement | undefined;
  if (isRoot(scope))
    findDeep(scope, (element) => {
      const isModal = element.name === 'dialog' && element.live?.topLayer && hasAttribute(element, 'open');
      if (isModal && documentOf(element) === scope && isRendered(element)) modal = element;
    });
  return modal;
}

/** The outline of a node and what is inside it. Needs a styled snapshot. */
export function outlineOf(scope: AnyNode): OutlineNode[] {
  if (!isRendered(scope)) return [];
  const siblings = new Siblings();
  const shown = modalIn(scope) ?? scope;
  const style = textStyleAt(flatParent(shown) ?? shown);
  addNodes(isElement(shown) || isText(shown) ? [shown] : renderedChildren(shown), siblings, {
    style,
    muted: false,
    ariaHidden: false,
    depth: 0,
  });
  siblings.endRun();
  return siblings.nodes;
}

/** Every node of an outline, in order. */
export function flatten(nodes: OutlineNode[], into: OutlineNode[] = []): OutlineNode[] {
  for (const node of nodes) {
    into.push(node);
    flatten(node.children, into);
  }
  return into;
}
