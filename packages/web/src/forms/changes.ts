// What HTML has form controls do when a script or the parser changes the markup around them.
import { inputType, mirrorsValue, sanitizeValue, selectOf } from '../read/controls.js';
import type { PageElement } from '../read/snapshot.js';
import { findElement, isConnected, isElement } from '../read/walk.js';
import { type Mutation, setAttribute, setLive } from '../tree/mutate.js';
import { optionsChanged, setSelected } from './options.js';
import { uncheckOthers } from './values.js';

function typeChanged(input: PageElement): void {
  const value = input.live?.value;
  if (value === undefined) return;
  const isKept = !mirrorsValue(input) && inputType(input) !== 'file';
  setLive(input, { value: isKept ? sanitizeValue(input, value) : undefined });
  if (mirrorsValue(input) && value) setAttribute(input, 'value', value);
}

function attributeChanged(element: PageElement, name: string): void {
  const isSet = name in element.attribs;
  if (element.name === 'option' && name === 'selected' && !element.rare?.isDirty) setSelected(element, isSet);
  else if (element.name === 'input' && name === 'checked' && isSet) uncheckOthers(element);
  else if (element.name === 'input' && name === 'type') typeChanged(element);
}

export function controlChanged(mutation: Mutation): void {
  if (mutation.type === 'attributes') attributeChanged(mutation.target, mutation.name);
  if (mutation.type !== 'childList' || !isElement(mutation.target)) return;
  const { target, added, removed } = mutation;
  const holdsOptions = target.name === 'select' || target.name === 'optgroup';
  const select = holdsOptions && selectOf(target);
  if (select) optionsChanged(select, added, removed);
  for (const node of added) {
    if (!isElement(node) || (!node.firstChild && node.name !== 'input') || !isConnected(node)) continue;
    uncheckOthers(node);
    findElement(node, uncheckOthers);
  }
}
