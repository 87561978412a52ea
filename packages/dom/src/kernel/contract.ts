// What the kernel and a document's bindings agree on. A node crosses as its number in the caller's world, where 0 is
// none, and a list of nodes as JSON.
import type { KERNEL } from './index.js';
import type { World } from './world.js';

type Bound<Service> = Service extends (world: World, ...rest: infer Rest) => infer Result
  ? (...rest: Rest) => Result
  : never;

export type KernelServices = { [Name in keyof typeof KERNEL]: Bound<(typeof KERNEL)[Name]> };

/** What a change to the tree comes to. Any other value is the index of one of `REFUSALS`. */
export const DONE = -1;
export const DONE_WITH_REACTIONS = -2;

/** What a query gives for a selector that Chromium would refuse. */
export const BAD_SELECTOR = -1;

export const REFUSALS = [
  ['HierarchyRequestError', 'This node type does not support this method'],
  ['HierarchyRequestError', 'The new child element contains the parent'],
  ['NotFoundError', 'The reference node is not a child of this node'],
  ['HierarchyRequestError', 'Nodes of this type may not be inserted here'],
  ['HierarchyRequestError', 'Only one element on document allowed'],
  ['NotFoundError', 'The node to be removed is not a child of this node'],
  ['NotSupportedError', 'This element cannot host a new shadow tree'],
  ['InvalidStateError', 'The element does not support this operation'],
  ['IndexSizeError', "The offset is greater than the node's length"],
  ['InvalidNodeTypeError', 'A range cannot lie in this node'],
] as const;

export const REFUSED = {
  noChildren: 0,
  cycle: 1,
  noSuchReference: 2,
  wrongType: 3,
  secondRoot: 4,
  noSuchChild: 5,
  noShadow: 6,
  invalidState: 7,
  noSuchOffset: 8,
  noBoundary: 9,
} as const;

/** What the kernel leaves for the bindings to do, since it never calls a page's code. */
export type Reaction =
  | [type: 'childList', target: number, added: number[], removed: number[], previous: number, next: number]
  | [type: 'attributes', target: number, name: string, namespace: string | null, oldValue: string | null]
  | [type: 'characterData', target: number, oldValue: string]
  | [type: 'state', target: number]
  /** `document` is the one that it came into or left. */
  | [type: 'connected' | 'disconnected', element: number, document: number]
  | [type: 'children', element: number]
  | [
      type: 'attribute',
      element: number,
      name: string,
      value: string | null,
      old: string | null,
      namespace: string | null,
    ]
  | [type: 'cloned', copy: number, original: number]
  /** The parser made this script, and has yet to insert it. */
  | [type: 'parsed', script: number, parser: number]
  | [type: 'steps', element: number, steps: number]
  /** A tree that was set aside is in use again. */
  | [type: 'wake', node: number];

export interface ParserOptions {
  /** The element that a fragment is parsed in. 0 stands for a body. Absent when a whole document is parsed. */
  context?: number;
  /** Decides how `noscript` is read. */
  scripting: boolean;
  /** It then stops after each script, and at each custom element that is defined. */
  stopsAtScripts?: boolean;
  allowsShadowRoots?: boolean;
}
