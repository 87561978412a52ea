// Changing which options of a select are chosen. `selectedOptionsOf` reads the result.
import { isDisabled, isListBox, isMarked, optionElementsOf, selectedOptionsOf, selectOf } from '../read/controls.js';
import type { ChildNode, PageElement } from '../read/snapshot.js';
import { contains, findElement, following, hasAttribute, isElement } from '../read/walk.js';
import { setLive } from '../tree/mutate.js';
import { rareOf } from '../tree/nodes.js';

const isOption = ({ name }: PageElement): boolean => name === 'option';

/** Only the options that need it get a live state, since every snapshot carries that. */
function mark(select: PageElement, chosen: readonly PageElement[]): void {
  const wanted = new Set(chosen);
  const options = optionElementsOf(select);
  // A drop-down is blank when the option that it would fall back on is marked as not chosen.
  const fallback = chosen.length === 0 && !isListBox(select) && options.find((option) => !isDisabled(option));
  for (const option of options) {
    const unchosen = hasAttribute(option, 'selected') || option === fallback ? false : undefined;
    const selected = wanted.has(option) || unchosen;
    if (option.live?.selected !== selected) setLive(option, { selected });
  }
}

/** As a script or the user does. */
export function choose(select: PageElement, chosen: readonly PageElement[]): void {
  for (const option of chosen) rareOf(option).isDirty = true;
  mark(select, chosen);
}

/** HTML's selectedness setting algorithm: a drop-down shows its first option when none is chosen. */
function settle(select: PageElement, chosen: readonly PageElement[]): void {
  const first = chosen.length === 0 && !isListBox(select) && optionElementsOf(select).find((one) => !isDisabled(one));
  mark(select, first ? [first] : chosen);
}

export function setSelected(option: PageElement, selected: boolean): void {
  const select = selectOf(option);
  if (!select || hasAttribute(select, 'multiple')) setLive(option, { selected });
  else if (selected) mark(select, [option]);
  else if (selectedOptionsOf(select).includes(option)) settle(select, []);
}

export function resetSelect(select: PageElement): void {
  for (const option of optionElementsOf(select)) {
    if (option.rare) option.rare.isDirty = false;
    if (option.live?.selected !== undefined) setLive(option, { selected: undefined });
  }
}

const optionsIn = (nodes: readonly ChildNode[]): PageElement[] =>
  nodes.filter(isElement).flatMap((element) => (isOption(element) ? element : optionElementsOf(element)));

function isLast(select: PageElement, option: PageElement): boolean {
  for (let node = following(option, select); node; node = following(node, select))
    if (isElement(node) && isOption(node) && !contains(option, node)) return false;
  return true;
}

/** Call it after nodes came into or left a select. Adding an ordinary option at the end takes no search. */
export function optionsChanged(select: PageElement, added: readonly ChildNode[], removed: readonly ChildNode[]): void {
  if (hasAttribute(select, 'multiple')) return;
  const newcomers = optionsIn(added);
  const marked = newcomers.findLast(isMarked);
  const last = newcomers.at(-1);
  const mayBeBlank = findElement(select, isOption)?.live?.selected === false;
  if (marked) mark(select, [marked]);
  else if (last && !isLast(select, last)) {
    // What showed before stays, though it was chosen only by being first.
    const others = optionElementsOf(select).filter((option) => !newcomers.includes(option));
    const kept = others.findLast(isMarked) ?? (isListBox(select) ? undefined : others.find((one) => !isDisabled(one)));
    settle(select, kept ? [kept] : []);
  } else if (mayBeBlank && (last || optionsIn(removed).length > 0)) settle(select, selectedOptionsOf(select));
}
