// Which form and which labels a control belongs to.
import { ask } from '../../bridge.js';
import { memo } from '../idl.js';
import { kernelList, NodeList } from '../nodes/collections.js';
import type { Element } from '../nodes/element.js';
import { nodeAt } from '../nodes/wrappers.js';
import { NUMBER } from '../slots.js';

/** The type of an input or button, and the tag of anything else. */
export const typeOf = (element: Element): string => ask('controlType', element[NUMBER]);

export const isSubmitter = (element: Element): boolean => /^(submit|image)$/.test(typeOf(element));
export const formOf = (control: Element): Element | null => nodeAt(ask('formOwner', control[NUMBER]));
export const controlOf = (label: Element): Element | null => nodeAt(ask('labeledControl', label[NUMBER]));
export const labelsOf = (control: Element) => memo(control, 'labels', () => kernelList(NodeList, control, 'labels'));
