// The members of `select`, `option` and `datalist`.
import { behaviour } from '../elements/behaviour.js';
import { createElement } from '../elements/create.js';
import { asInterface, isIndex, memo, peek } from '../idl.js';
import { setAttr } from '../nodes/attributes.js';
import { HTMLCollection, indexedAccess, isNamed, liveElements, liveList } from '../nodes/collections.js';
import type { Element } from '../nodes/element.js';
import { onElement } from '../nodes/hooks.js';
import { setText } from '../nodes/mixins.js';
import type { Node } from '../nodes/node.js';
import { insert, remove, replace } from '../nodes/tree.js';
import { attr, closestTag, findAll, hasAttr, tagOf } from '../nodes/walk.js';
import { HTML, LIVE, OWNER, PARENT, STATE } from '../slots.js';
import { formOf } from './association.js';
import {
  choiceOf,
  choose,
  isSelected,
  optionsOf,
  optionText,
  optionValue,
  selectedOf,
  setSelected,
} from './options.js';
import { listed } from './validity.js';

const indexOf = (select: Element) => optionsOf(select).findIndex((one) => choiceOf(one).isSelected);

function add(select: Element, element: Element, place?: Element | number | null): void {
  const before = (typeof place === 'number' ? optionsOf(select)[place] : place) ?? null;
  insert((before?.[PARENT] as Node | undefined) ?? select, element, before);
}

function setLength(select: Element, length: number): void {
  const options = optionsOf(select);
  for (const extra of options.slice(length)) remove(extra);
  for (let count = options.length; count < Math.min(length, 100_000); count++)
    add(select, createElement(select[OWNER], HTML, 'option', []));
}

function setOption(select: Element, index: number, element: Element | null): true {
  const old = optionsOf(select)[index];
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
    return optionsOf(this[STATE]).length;
  }
  set length(length) {
    setLength(this[STATE], length);
  }
  get selectedIndex() {
    return indexOf(this[STATE]);
  }
  set selectedIndex(index) {
    choose(this[STATE], [optionsOf(this[STATE])[index]]);
  }
  add(element: Element, before?: Element | number | null) {
    add(this[STATE], element, before);
  }
  remove(index: number) {
    setOption(this[STATE], index, null);
  }
}
asInterface('HTMLOptionsCollection', HTMLOptionsCollection);

function collectionOf(select: Element): HTMLOptionsCollection {
  const options = liveList(HTMLOptionsCollection, () => optionsOf(select), {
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
      return memo(this, 'options', () => collectionOf(this));
    },
    get selectedOptions() {
      return memo(this, 'selectedOptions', () => liveElements(this, () => selectedOf(this)));
    },
    get length() {
      return optionsOf(this).length;
    },
    set length(length) {
      setLength(this, length);
    },
    get selectedIndex() {
      return indexOf(this);
    },
    set selectedIndex(index) {
      choose(this, [optionsOf(this)[index]]);
    },
    get value() {
      return selectedOf(this).map(optionValue)[0] ?? '';
    },
    set value(value) {
      choose(this, [optionsOf(this).find((one) => optionValue(one) === `${value}`)]);
    },
    item(index: number) {
      return optionsOf(this)[index] ?? null;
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
      isIndex(key) ? optionsOf(receiver)[Number(key)] : Reflect.get(target, key, receiver),
    set: (target, key, value, receiver) =>
      isIndex(key) ? setOption(receiver, Number(key), value) : Reflect.set(target, key, value, receiver),
  } satisfies ProxyHandler<Element>,
};

export const option = behaviour({
  [LIVE]() {
    const selected = isSelected(this);
    return selected || hasAttr(this, 'selected') || this === optionsOf(closestTag(this, 'select') ?? this)[0]
      ? { selected }
      : undefined;
  },
  get selected() {
    return isSelected(this);
  },
  set selected(value) {
    setSelected(this, !!value);
    choiceOf(this).isDirty = true;
  },
  get value() {
    return optionValue(this);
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
    return Math.max(0, optionsOf(closestTag(this, 'select') ?? this).indexOf(this));
  },
  get form() {
    const owner = closestTag(this, 'select');
    return owner && formOf(owner);
  },
});

export const datalist = behaviour({
  get options() {
    return memo(this, 'options', () => liveElements(this, () => findAll(this, (one) => tagOf(one) === 'option')));
  },
});

// The first option is chosen as it comes, and stays so when another is later put before it.
onElement('select', {
  children(element) {
    if (!peek(element, 'hasOptions') && optionsOf(element).length > 0) memo(element, 'hasOptions', () => true);
  },
});
onElement('option', {
  attribute(element, name, value) {
    if (name === 'selected' && !choiceOf(element).isDirty) setSelected(element, value !== null);
  },
});
