import { retarget } from '../events/dispatch.js';
import { domError, lazy } from '../idl.js';
import { CONNECTED, COPY, FRAGMENT, HOST, NODE_NAME, OWNER, SHADOW, STATE, TYPE } from '../slots.js';
import type { Document } from './document.js';
import type { Element } from './element.js';
import { elementById } from './ids.js';
import { recordState } from './mutations.js';
import { Node, owned } from './node.js';
import { replaceAll } from './tree.js';
import { rootOf, tagOf } from './walk.js';

export class DocumentFragment extends Node {
  override [COPY](owner: Document): Node {
    return createFragment(owner);
  }
  override get [NODE_NAME]() {
    return '#document-fragment';
  }
  getElementById(id: string) {
    return elementById(this, `${id}`);
  }
}
DocumentFragment.prototype[TYPE] = FRAGMENT;

export const createFragment = (owner: Document): DocumentFragment => owned(new DocumentFragment(), owner);

export interface ShadowInit {
  mode: string;
  delegatesFocus?: boolean;
  clonable?: boolean;
  serializable?: boolean;
  slotAssignment?: string;
  /** The parser made it from a template, so the element may attach again and gets it back empty. */
  declarative?: boolean;
  manualSlots?: WeakMap<Node, Element>;
}

export class ShadowRoot extends DocumentFragment {
  declare [STATE]: ShadowInit;
  declare [HOST]: Element;

  get host() {
    return this[HOST];
  }
  get mode() {
    return this[STATE].mode;
  }
  get delegatesFocus() {
    return !!this[STATE].delegatesFocus;
  }
  get clonable() {
    return !!this[STATE].clonable;
  }
  get serializable() {
    return !!this[STATE].serializable;
  }
  get slotAssignment() {
    return this[STATE].slotAssignment ?? 'named';
  }
  get activeElement(): Element | null {
    const element = retarget(this[OWNER][STATE].focused, this);
    return element && rootOf(element) === this ? element : null;
  }
}

const slotChanges = lazy(() => require('./slot-changes.js') as typeof import('./slot-changes.js'));
const HOSTS = /-|^(article|aside|blockquote|body|div|footer|h[1-6]|header|main|nav|p|section|span)$/;

export function attachShadow(host: Element, init: ShadowInit): ShadowRoot {
  if (init?.mode !== 'open' && init?.mode !== 'closed')
    throw new TypeError("Failed to execute 'attachShadow' on 'Element': The mode is not valid.");
  const existing = host[SHADOW];
  if (existing?.[STATE].declarative && existing[STATE].mode === init.mode) {
    existing[STATE].declarative = false;
    replaceAll(existing, null);
    return existing;
  }
  if (existing || !HOSTS.test(tagOf(host)))
    throw domError(
      'NotSupportedError',
      "Failed to execute 'attachShadow' on 'Element': This element cannot host a new shadow tree.",
    );
  const shadow = owned(new ShadowRoot(), host[OWNER]);
  shadow[STATE] = { ...init };
  shadow[HOST] = host;
  shadow[CONNECTED] = host[CONNECTED];
  host[SHADOW] = shadow;
  slotChanges().watchSlots(host[OWNER]);
  recordState(host);
  return shadow;
}
