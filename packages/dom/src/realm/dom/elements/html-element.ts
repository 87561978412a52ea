// The members of every HTML element, and those that SVG and MathML elements share with them.

import { ask } from '../../bridge.js';
import { extend, loosen } from '../../globals.js';
import { askStyled } from '../css/published.js';
import { defineHandlers, GLOBAL_EVENTS } from '../events/handlers.js';
import { lazy, memo } from '../idl.js';
import { setAttr } from '../nodes/attributes.js';
import { createText } from '../nodes/character-data.js';
import { Element, tokenLists } from '../nodes/element.js';
import { createFragment } from '../nodes/fragment.js';
import type { Node } from '../nodes/node.js';
import { steps } from '../nodes/reactions.js';
import { insert, replace, replaceAll } from '../nodes/tree.js';
import { attr, hasAttr, tagOf } from '../nodes/walk.js';
import { HTML, NUMBER, OWNER, PARENT } from '../slots.js';
import { createElement, HTMLElement } from './create.js';
import { integerAttribute, reflect } from './reflect.js';

const declarations = lazy(() => require('../css/declaration.js') as typeof import('../css/declaration.js'));
const internals = lazy(() => require('../forms/internals.js') as typeof import('../forms/internals.js'));

const ARIA =
  'role ariaAtomic ariaBusy ariaChecked ariaCurrent ariaDescription ariaDisabled ariaExpanded ariaHasPopup ariaHidden ariaInvalid ariaLabel ' +
  'ariaLevel ariaLive ariaModal ariaOrientation ariaPressed ariaReadOnly ariaRequired ariaSelected ariaSort ariaValueMax ariaValueMin ariaValueNow ariaValueText ' +
  'ariaAutoComplete ariaColCount ariaColIndex ariaMultiLine ariaMultiSelectable ariaPlaceholder ariaPosInSet ariaRoleDescription ariaRowCount ariaRowIndex ariaSetSize';

export function addSharedMembers(prototype: object): void {
  loosen(prototype);
  defineHandlers(prototype, GLOBAL_EVENTS);
  reflect(prototype, { text: 'nonce', flag: 'autofocus' });
  extend<Element>(prototype, {
    get dataset() {
      return memo(this, 'dataset', () => tokenLists().datasetOf(this));
    },
    get style(): unknown {
      return memo(this, 'style', () => declarations().inlineStyleOf(this));
    },
    set style(text) {
      declarations().inlineStyleOf(this).cssText = `${text ?? ''}`;
    },
    get tabIndex() {
      return integerAttribute(
        this,
        'tabindex',
        /^(a|area|button|iframe|input|select|summary|textarea)$/.test(tagOf(this)) ? 0 : -1,
      );
    },
    set tabIndex(value) {
      setAttr(this, 'tabindex', `${value | 0}`);
    },
    focus(options?: FocusOptions) {
      steps().perform('focus', this, !!options?.preventScroll);
    },
    blur() {
      steps().perform('blur', this);
    },
  });
}

function linesOf(element: Element, text: unknown): Node {
  const fragment = createFragment(element[OWNER]);
  for (const [index, line] of `${text === null ? '' : text}`.split(/\r\n?|\n/).entries()) {
    if (index > 0) insert(fragment, createElement(element[OWNER], HTML, 'br'), null);
    if (line) insert(fragment, createText(element[OWNER], line), null);
  }
  return fragment;
}

reflect(Element.prototype, { text: 'slot', nullable: ARIA, tokens: 'part' });
addSharedMembers(HTMLElement.prototype);
reflect(HTMLElement.prototype, {
  text: 'title lang accessKey inputMode enterKeyHint autocapitalize',
  flag: 'inert',
  choice: { dir: '|ltr|rtl|auto' },
});
extend<Element>(HTMLElement.prototype, {
  get hidden(): unknown {
    return attr(this, 'hidden') === 'until-found' ? 'until-found' : hasAttr(this, 'hidden');
  },
  set hidden(value) {
    setAttr(this, 'hidden', value === 'until-found' ? value : value ? '' : null);
  },
  get draggable() {
    return (attr(this, 'draggable') ?? `${/^(a|img)$/.test(tagOf(this))}`) === 'true';
  },
  set draggable(value) {
    setAttr(this, 'draggable', `${!!value}`);
  },
  get spellcheck() {
    return attr(this, 'spellcheck') !== 'false';
  },
  set spellcheck(value) {
    setAttr(this, 'spellcheck', `${!!value}`);
  },
  get translate() {
    return attr(this, 'translate') !== 'no';
  },
  set translate(value) {
    setAttr(this, 'translate', value ? 'yes' : 'no');
  },
  get contentEditable() {
    return (attr(this, 'contenteditable') ?? 'inherit').toLowerCase() || 'true';
  },
  set contentEditable(value) {
    setAttr(this, 'contenteditable', value === 'inherit' ? null : `${value}`);
  },
  get isContentEditable() {
    return ask('isEditable', this[NUMBER]);
  },
  get popover() {
    return attr(this, 'popover') === '' ? 'auto' : attr(this, 'popover');
  },
  set popover(value) {
    setAttr(this, 'popover', value === null ? null : `${value}`);
  },
  get innerText() {
    return askStyled('innerText', this[NUMBER]);
  },
  set innerText(text) {
    replaceAll(this, linesOf(this, text));
  },
  get outerText() {
    return askStyled('innerText', this[NUMBER]);
  },
  set outerText(text) {
    if (this[PARENT]) replace(this, linesOf(this, text));
  },
  click() {
    steps().perform('click', this);
  },
  showPopover() {
    steps().perform('setPopover', this, true);
  },
  hidePopover() {
    steps().perform('setPopover', this, false);
  },
  togglePopover(force?: boolean) {
    steps().perform('setPopover', this, typeof force === 'boolean' ? force : !ask('isRaised', this[NUMBER]));
    return ask('isRaised', this[NUMBER]);
  },
  attachInternals() {
    return internals().attachInternals(this);
  },
});
