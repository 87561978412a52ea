import type { LiveState } from '../read/snapshot.js';

/**
 * A snapshot as it leaves a page: its nodes in document order, each with the index of its parent in the list.
 * It is flat so that no depth of nesting can overflow a JSON parser.
 */
export type WireNode = WireElement | WireData | WireRoot;

/** `name` is the local name, after `svg `, `math ` or `xml ` outside HTML. `attributes` alternates names and values. */
export type WireElement = [parent: number, handle: number, name: string, attributes: string[], live?: LiveState];

export type WireData = [parent: number, handle: number, name: '#text' | '#comment' | '#doctype', data: string];

/** The top document has parent -1. Any other root's parent is its frame, shadow host or template. */
export type WireRoot = [
  parent: number,
  handle: number,
  name: '#document' | '#shadow' | '#content',
  about: { url?: string; sheets?: string[]; quirks?: boolean },
];
