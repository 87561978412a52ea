// Which options of a select are chosen.
import { integerAttribute } from '../elements/reflect.js';
import { isDisabled } from '../elements/states.js';
import { memo, tokensOf } from '../idl.js';
import { cachedQuery } from '../nodes/collections.js';
import type { Element } from '../nodes/element.js';
import { recordState } from '../nodes/mutations.js';
import { attr, closestTag, findAll, hasAttr, tagOf, textOf } from '../nodes/walk.js';

/** `isDirty`: a script or the user chose, so the `selected` attribute no longer counts. */
export const choiceOf = (option: Element) =>
  memo(option, 'choice', () => ({ isSelected: hasAttr(option, 'selected'), isDirty: false }));

export const optionText = (option: Element): string => tokensOf(textOf(option)).join(' ');
export const optionValue = (option: Element): string => attr(option, 'value') ?? optionText(option);
export const isDropDown = (select: Element): boolean =>
  !hasAttr(select, 'multiple') && integerAttribute(select, 'size', 1) <= 1;

/** Leaves one option chosen in a select that takes one. A chosen one among those just `added` wins. */
function settle(select: Element, options: Element[], added: Element[] = []): void {
  if (hasAttr(select, 'multiple')) return;
  const chosen =
    [...options, ...added].findLast((option) => choiceOf(option).isSelected) ??
    (isDropDown(select) ? options.find((option) => !isDisabled(option)) : undefined);
  for (const option of options) choiceOf(option).isSelected = option === chosen;
}

/** The choice is settled here, when the options are next needed, so that adding many takes no longer than reading them. */
export function optionsOf(select: Element): Element[] {
  return memo(select, 'optionList', () => {
    let known: Element[] = [];
    return cachedQuery(select, () => {
      const options = findAll(select, (element) => tagOf(element) === 'option');
      if (options.length !== known.length || options.some((option, index) => option !== known[index])) {
        const old = new Set(known);
        settle(
          select,
          options,
          options.filter((option) => !old.has(option)),
        );
      }
      known = options;
      return options;
    }, []);
  })();
}

export const selectedOf = (select: Element): Element[] =>
  optionsOf(select).filter((option) => choiceOf(option).isSelected);

export function isSelected(option: Element): boolean {
  const select = closestTag(option, 'select');
  if (select) optionsOf(select);
  return choiceOf(option).isSelected;
}

export function choose(select: Element, chosen: readonly (Element | undefined)[]): void {
  let hasChanged = false;
  for (const option of optionsOf(select)) {
    const [choice, isChosen] = [choiceOf(option), chosen.includes(option)];
    hasChanged ||= choice.isSelected !== isChosen;
    choice.isSelected = isChosen;
    choice.isDirty ||= isChosen;
  }
  if (hasChanged) recordState(select);
}

export function setSelected(option: Element, selected: boolean): void {
  if (isSelected(option) === selected) return;
  const select = closestTag(option, 'select');
  if (select && selected && !hasAttr(select, 'multiple'))
    for (const other of optionsOf(select)) choiceOf(other).isSelected = false;
  choiceOf(option).isSelected = selected;
  if (select && !selected) settle(select, optionsOf(select));
  recordState(select ?? option);
}

export function resetSelect(select: Element): void {
  const options = optionsOf(select);
  for (const option of options)
    Object.assign(choiceOf(option), { isSelected: hasAttr(option, 'selected'), isDirty: false });
  settle(select, options);
}
