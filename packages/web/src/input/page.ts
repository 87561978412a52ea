// What input needs to know of the page around an element.
import type { AnyNode, PageElement } from '../read/snapshot.js';
import { documentOf, flatParent, hasAttribute, isConnected, tokensOf } from '../read/walk.js';
import { stateOf } from '../tree/nodes.js';
import type { DocumentState } from '../tree/state.js';

export const stateAround = (node: AnyNode): DocumentState => stateOf(documentOf(node));

/** The element and its ancestors as they are rendered, within its document. */
export function flatAncestry(element: PageElement | undefined): PageElement[] {
  const chain: PageElement[] = [];
  const frame = element && documentOf(element).host;
  for (let at = element; at && at !== frame; at = flatParent(at)) chain.push(at);
  return chain;
}

export const isModal = (overlay: PageElement): boolean => overlay.name === 'dialog' && hasAttribute(overlay, 'open');

export function isInert(element: PageElement): boolean {
  const chain = flatAncestry(element);
  const modal = stateAround(element).topLayer.findLast((overlay) => isModal(overlay) && isConnected(overlay));
  return chain.some((ancestor) => hasAttribute(ancestor, 'inert')) || (modal !== undefined && !chain.includes(modal));
}

/** The frames around a node, innermost first. */
export function framesAround(node: AnyNode): PageElement[] {
  const frame = documentOf(node).host;
  return frame ? [frame, ...framesAround(frame)] : [];
}

/** Whether every one of these frames that is sandboxed has one of the tokens. */
export const sandboxAllows = (frames: readonly PageElement[], ...tokens: string[]): boolean =>
  frames.every(
    ({ attribs: { sandbox } }) =>
      sandbox === undefined || tokensOf(sandbox.toLowerCase()).some((token) => tokens.includes(token)),
  );
