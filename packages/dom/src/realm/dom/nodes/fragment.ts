import type { ShadowInit } from '@lp/web/tree/state';
import { ask, parseJson, plainJson } from '../../bridge.js';
import { settings } from '../../settings.js';
import { retarget } from '../events/dispatch.js';
import { memo } from '../idl.js';
import { FRAGMENT, HOST, NODE_NAME, NUMBER, OWNER, SHADOW, STATE, TYPE } from '../slots.js';
import type { Document } from './document.js';
import type { Element } from './element.js';
import { Node } from './node.js';
import { settle } from './reactions.js';
import { elementById, rootOf } from './walk.js';
import { bind, nodeAt, sweepIfDue } from './wrappers.js';

export class DocumentFragment extends Node {
  constructor() {
    super();
    bind(this, ask('createFragment', settings.document));
  }

  override get [NODE_NAME]() {
    return '#document-fragment';
  }
  getElementById(id: string) {
    return elementById(this, `${id}`);
  }
}
DocumentFragment.prototype[TYPE] = FRAGMENT;

export function createFragment(owner: Document): DocumentFragment {
  sweepIfDue();
  return bind(Object.create(DocumentFragment.prototype), ask('createFragment', owner[NUMBER]));
}

export class ShadowRoot extends DocumentFragment {
  get [STATE](): ShadowInit {
    return memo(this, 'init', () => parseJson(ask('shadowInit', this[NUMBER])));
  }
  override get [HOST](): Element {
    return nodeAt(ask('host', this[NUMBER])) as Element;
  }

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
    return this[STATE].manualSlots ? 'manual' : 'named';
  }
  get activeElement(): Element | null {
    const element = retarget(this[OWNER][STATE].focused, this);
    return element && rootOf(element) === this ? element : null;
  }
}

export function attachShadow(host: Element, init: ShadowRootInit): ShadowRoot {
  const { mode, delegatesFocus, clonable, serializable, slotAssignment } = init ?? {};
  if (mode !== 'open' && mode !== 'closed')
    throw new TypeError("Failed to execute 'attachShadow' on 'Element': The mode is not valid.");
  const flags = { delegatesFocus: !!delegatesFocus, clonable: !!clonable, serializable: !!serializable };
  settle(ask('attachShadow', host[NUMBER], plainJson({ mode, ...flags, isManual: slotAssignment === 'manual' })));
  return host[SHADOW] as ShadowRoot;
}
