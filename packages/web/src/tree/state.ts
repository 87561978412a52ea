// What nodes hold beyond their markup.
import type { ChildNode, PageElement } from './nodes.js';
import type { LiveRange } from './range.js';

/** The computed style that readers need, as CSS keywords. An absent field has its initial or inherited value. */
export interface Style {
  /** `inline` when absent. */
  display?: string;
  /** Set only where it differs from the parent's, like the three after it. */
  visibility?: string;
  whiteSpace?: string;
  textTransform?: string;
  cursor?: string;
  /** `content-visibility: hidden`. */
  contentHidden?: boolean;
  /** The text of `::before` and `::after`. */
  before?: string;
  after?: string;
}

/** What an element's markup does not tell. An absent field means that the attributes are right. */
export interface LiveState {
  value?: string;
  checked?: boolean;
  indeterminate?: boolean;
  /** On an `option`. */
  selected?: boolean;
  /** The handle of a control's form, where misnested markup has left that outside its ancestors. */
  form?: number;
  /** Names of the chosen files. */
  files?: string[];
  focused?: boolean;
  /** The pointer is over it. Its ancestors match `:hover` too. */
  hovered?: boolean;
  /** A custom element that has been upgraded. */
  defined?: boolean;
  /** Its custom states, for `:state()`. */
  states?: string[];
  /** A popover that is showing, or a dialog that is modal. */
  topLayer?: boolean;
  /** Types of the pointer and key events that it listens for. */
  listeners?: string[];
  /** On `style` and `link`: the rules, where a script changed them through the CSSOM. */
  sheet?: string;
  /** From Chromium in the snapshot itself; on the light engines after `applyStyles`. */
  style?: Style;
}

/** The flags of `ValidityState` that are set, each with Chromium's message. */
export type Problems = Partial<Record<Exclude<keyof ValidityState, 'valid'>, string>>;

/** What few elements have, and no snapshot carries. */
export interface RareData {
  prefix?: string;
  /** The namespaces of those attributes that have one. */
  namespaces?: Record<string, string>;
  /** The name of the custom element that it was created as. */
  is?: string;
  /** A custom element that takes part in forms. */
  isFormAssociated?: boolean;
  /** What such an element reports, or a control's custom error. */
  problems?: Problems;
  /** The text as the user typed it, which in a number field may be no number yet. Gone once a script sets the value. */
  typed?: string;
  /** The value before those edits of the user's that no `change` event has told of. */
  committed?: string;
  selection?: [start: number, end: number, direction: string];
  /** On an option: a script or the user chose, so the `selected` attribute no longer counts. */
  isDirty?: boolean;
  /** On an image button: where the pointer last hit it. */
  clickedAt?: [x: number, y: number];
  /** A click on it, or the submission of a form, is under way, and cannot start again. */
  isClicking?: boolean;
  isBusy?: boolean;
  /** On an editable element: a click put the caret somewhere that only the places of its glyphs would tell. */
  isCaretUnsure?: boolean;
  /** What its next `toggle` event will say. */
  toggle?: { oldState: string; newState: string };
  /** On a dialog. */
  returnValue?: string;
  /** On a dialog or popover that is open: what had the focus before, and the button that opened it. */
  focusBefore?: PageElement;
  invoker?: PageElement;
}

export interface ShadowInit {
  mode: 'open' | 'closed';
  delegatesFocus?: boolean;
  clonable?: boolean;
  serializable?: boolean;
  /** The parser made it from a template, so the element may attach again and gets it back empty. */
  declarative?: boolean;
  /** Present when slots are assigned by script: the slot of each child. */
  manualSlots?: Map<ChildNode, PageElement>;
}

/** Where the user is in a document. */
export interface DocumentState {
  focused?: PageElement;
  hovered?: PageElement;
  selection?: { range: LiveRange; isBackward: boolean };
  /** Modal dialogs and popovers that are showing, the topmost last. */
  topLayer: PageElement[];
}
