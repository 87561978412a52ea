// Input, as steps between events. Each function here is a generator that changes the tree and yields whatever its
// engine must do. The static engine has no listeners, and lets every event pass. A page process dispatches them.
import type { PageElement, ParentNode } from '../read/snapshot.js';
import type { Point } from '../tree/range.js';

/** `relatedTarget`, `submitter` and `source` are elements, and all other members primitives. */
export type EventMembers = Record<string, string | number | boolean | null | undefined | PageElement>;

export interface EventStep {
  type: 'event';
  target: ParentNode;
  name: string;
  /** The subclass of Event. */
  kind?: string;
  members: EventMembers;
  /** On `beforeinput`: what the edit will replace. */
  targetRange?: [start: Point, end: Point];
  /** A script asked for it, so it is not trusted. */
  isSynthetic?: boolean;
}

export interface Submission {
  /** As written. Empty for the document's own URL. */
  action: string;
  method: string;
  enctype: string;
  frameName: string | undefined;
}

export type Step =
  | EventStep
  /** Dispatch the click that a script made itself. */
  | { type: 'pageClick' }
  /** Run these in a task of their own. */
  | { type: 'task'; steps: Steps }
  | { type: 'follow'; target: PageElement; href: string; inNewTab: boolean }
  | ({ type: 'submit'; target: PageElement; submitter: PageElement | undefined } & Submission)
  /** A file input opens the file chooser. */
  | { type: 'chooser'; target: PageElement }
  /** The form of this control was reset. */
  | { type: 'reset'; target: PageElement }
  /** The browser refused to send a form. `reason` ends a sentence. */
  | { type: 'unsent'; reason: string }
  /** A key scrolls the page by this many of its heights, or to one end. */
  | { type: 'scrollPage'; pages: number }
  /** What Chromium would do next is beyond these rules, so the page must move up. */
  | { type: 'signal'; reason: string }
  /** Throw this DOMException at the script that asked. */
  | { type: 'error'; name: string; message: string };

/** After an event, it is told whether no listener cancelled it. */
export type Steps<Result = void> = Generator<Step, Result, boolean>;

export function* fire(target: ParentNode, name: string, members: EventMembers = {}, kind?: string): Steps<boolean> {
  return yield { type: 'event', target, name, members, kind };
}

export function* fireInputAndChange(control: PageElement): Steps {
  yield* fire(control, 'input', { bubbles: true, composed: true });
  yield* fire(control, 'change', { bubbles: true });
}

export function* fireLater(target: ParentNode, name: string, members?: EventMembers): Steps {
  function* later(): Steps {
    yield* fire(target, name, members);
  }
  yield { type: 'task', steps: later() };
}

export const signal = (reason: string): Step => ({ type: 'signal', reason });
