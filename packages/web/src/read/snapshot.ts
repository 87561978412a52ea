import type { AnyNode, Document, Element } from 'domhandler';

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
  /** A popover that is showing, or a dialog that is modal. */
  topLayer?: boolean;
  /** Types of the pointer and key events that it listens for. */
  listeners?: string[];
  /** On `style` and `link`: the rules, where a script changed them through the CSSOM. */
  sheet?: string;
  /** From Chromium in the snapshot itself; on the light engines after `applyStyles`. */
  style?: Style;
}

export interface PageElement extends Element {
  live?: LiveState;
  /** Its open shadow root. */
  shadow?: PageRoot;
  /** The document inside a frame. */
  frame?: PageRoot;
}

/** A document or a shadow root. */
export interface PageRoot extends Document {
  /** The shadow host or the frame element. Absent on the top document. */
  host?: PageElement;
  /** The document's own URL, before any `base` element. Absent on a shadow root. */
  url?: string;
  /** The text of its adopted stylesheets. */
  sheets?: string[];
}

/** A page at one moment, in the same form from every engine. All readers work on this. */
export interface Snapshot {
  readonly url: string;
  readonly root: PageRoot;
  /** Whether `live.style` is filled in. */
  styled: boolean;
  /** The engine's number for a node. It stays the same while the node lives, and is never reused in that document. */
  handleOf(node: AnyNode): number;
  nodeOf(handle: number): AnyNode | undefined;
}

/** A snapshot with the node ids that users see, which outlast a change of engine. */
export interface View {
  readonly snapshot: Snapshot;
  /** Hands out an id on first sight. */
  idOf(node: AnyNode): number;
  /** Throws `stale_node` when the node is gone. */
  nodeOf(id: number): AnyNode;
}
