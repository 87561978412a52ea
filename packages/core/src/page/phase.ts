// The states of a tab. `Tab` owns one of them, and its methods are the transitions. The architecture page has the diagram.
import type { LpError } from '@lp/base/errors';
import type { Loaded } from './loaded.js';

/** What a tab shows. */
export type Showing =
  | { is: 'nothing' }
  /** It has not been found ready since it loaded, or since something was done to it. */
  | { is: 'working'; loaded: Loaded }
  | { is: 'ready'; loaded: Loaded }
  /** It needs a dearer engine. Its requests are held back, since they may rest on a faked value. */
  | { is: 'outgrown'; loaded: Loaded; reason: string }
  /** It crashed, or cannot be what Chrome would show. */
  | { is: 'broken'; loaded: Loaded; error: LpError };

/** A navigation or a move that is under way. */
export interface Work {
  controller: AbortController;
  /** It never rejects. An error puts the tab in the phase `failed`. */
  done: Promise<void>;
}

/** What a document keeps when it is rebuilt on another engine. */
export type Carried = Pick<Loaded, 'ids' | 'replay'>;

/** What a tab is doing. The document that it shows lives on meanwhile, since a navigation may bring no other. */
export type Phase =
  | { is: 'resting'; showing: Showing }
  | { is: 'navigating'; showing: Showing; work: Work; url: string | undefined }
  /** `carried` is set once the old engine has let go of the document. */
  | { is: 'moving'; showing: Showing; work: Work; carried?: Carried }
  /** The next call is told of the error, once. */
  | { is: 'failed'; showing: Showing; error: LpError }
  | { is: 'closed'; showing: { is: 'nothing' } };

export const NOTHING = { is: 'nothing' } as const;
