// The members of `select`, `option` and `datalist`.
import { ask } from '../../bridge.js';
import { behaviour } from '../elements/behaviour.js';
import { createElement } from '../elements/create.js';
import { asInterface, isIndex, memo, tokensOf } from '../idl.js';
import { setAttr } from '../nodes/attributes.js';
import { collectionOf, HTMLCollection, indexedAccess, isNamed, kernelList } from '../nodes/collections.js';
import type { Element } from '../nodes/element.js';
import type { Node } from '../nodes/node.js';
import { settle } from '../nodes/reactions.js';
import { insert, remove, replace, setText } from '../nodes/tree.js';
import { attr, closestTag, hasAttr, listOf, textOf } from '../nodes/walk.js';
import { nodeAt } from '../nodes/wrappers.js';
import { HTML, NUMBER, OWNER, PARENT, STATE } from '../slots.js';
import { formOf } from './association.js';
import { listed } from './validity.js';
import { fieldValue } from './values.js';

const optionsOf = (select: Element) => listOf(select, 'options');
const chooseAt = (select: Element, index: number) => settle(ask('chooseAt', select[NUMBER], Number(index)));
const indexOf = (select: Element) => ask('selectedIndex', select[NUMBER]);
const countOf = (select: Element) => ask('listLength', select[NUMBER], 'options');
const optionAt = (select: Element, index: number) =>
  nodeAt<Element>(ask('listItem', select[NUMBER], 'options', '', Number(index)));
const optionText = (option: Element): string => tokensOf(textOf(option)).join(' ');

function add(select: Element, element: Element, place?: Element | number | null): void {
  const before = (typeof place === 'number' ? optionAt(select, place) : place) ?? null;
  insert((before?.[PARENT] as Node | undefined) ?? select, element, before);
}

function setLength(select: Element, length: number): void {
  const options = optionsOf(select);
  for (const extra of options.slice(length)) remove(extra);
  for (let count = options.length; count < Math.min(length, 100_000); count++)
    add(select, createElement(select[OWNER], HTML, 'option'));
}

function setOption(select: Element, index: number, element: Element | null): true {
  const old = optionAt(select, index);
  if (old && element) replace(old, element);
  else if (old) remove(old);
  else if (element) {
    setLength(select, index);
    add(select, element);
  }
  return true;
}

export class HTMLOptionsCollection extends HTMLCollection {
  declare [STATE]: Element;

  get length() {
    return countOf(this[STATE]);
  }
  set length(length) {
    setLength(this[STATE], length);
  }
  get selectedIndex() {
    return indexOf(this[STATE]);
  }
  set selectedIndex(index) {
    chooseAt(this[STATE], index);
  }
  add(element: Element, before?: Element | number | null) {
    add(this[STATE], element, before);
  }
  remove(index: number) {
    setOption(this[STATE], index, null);
  }
}
asInterface('HTMLOptionsCollection', HTMLOptionsCollection);

function optionsCollection(select: Element): HTMLOptionsCollection {
  const options = kernelList(HTMLOptionsCollection, select, 'options', '', {
    ...indexedAccess,
    set: (list, key, value) => (isIndex(key) ? setOption(select, Number(key), value) : Reflect.set(list, key, value)),
  });
  options[STATE] = select;
  return options;
}

export const select = {
  ...behaviour(listed, {
    get type() {
      return hasAttr(this, 'multiple') ? 'select-multiple' : 'select-one';
    },
    get options() {
      return memo(this, 'options', () => optionsCollection(this));
    },
    get selectedOptions() {
      return collectionOf(this, 'selectedOptions');
    },
    get length() {
      return countOf(this);
    },
    set length(length) {
      setLength(this, length);
    },
    get selectedIndex() {
      return indexOf(this);
    },
    set selectedIndex(index) {
      chooseAt(this, index);
    },
    get value() {
      return fieldValue(this);
    },
    set value(value) {
      settle(ask('chooseValue', this[NUMBER], `${value}`));
    },
    item(index: number) {
      return optionAt(this, index);
    },
    namedItem(name: string) {
      return optionsOf(this).find((one) => isNamed(one, name)) ?? null;
    },
    add(element: Element, before?: Element | number | null) {
      add(this, element, before);
    },
    remove(index?: number) {
      if (index === undefined) remove(this);
      else setOption(this, index, null);
    },
    [Symbol.iterator]() {
      return optionsOf(this).values();
    },
  }),
  access: {
    get: (target, key, receiver) =>
      isIndex(key) ? (optionAt(receiver, Number(key)) ?? undefined) : Reflect.get(target, key, receiver),
    set: (target, key, value, receiver) =>
      isIndex(key) ? setOption(receiver, Number(key), value) : Reflect.set(target, key, value, receiver),
  } satisfies ProxyHandler<Element>,
};

export const option = behaviour({
  get selected() {
    return ask('isSelected', this[NUMBER]);
  },
  set selected(value) {
    settle(ask('setSelected', this[NUMBER], !!value));
  },
  get value() {
    return fieldValue(this);
  },
  set value(value) {
    setAttr(this, 'value', `${value}`);
  },
  get text() {
    return optionText(this);
  },
  set text(value) {
    setText(this, value);
  },
  get label() {
    return attr(this, 'label') ?? optionText(this);
  },
  set label(value) {
    setAttr(this, 'label', `${value}`);
  },
  get index() {
    return Math.max(0, ask('listIndex', (closestTag(this, 'select') ?? this)[NUMBER], 'options', '', this[NUMBER]));
  },
  get form() {
    const owner = closestTag(this, 'select');
    return owner && formOf(owner);
  },
});

export const datalist = behaviour({
  get options() {
    return collectionOf(this, 'options');
  },
});
