import { LpError } from '@lp/base/errors';
import type { Action } from '@lp/web/engine/contract';
import type { PageElement } from '@lp/web/read/snapshot';
import { isElement } from '@lp/web/read/walk';
import { click } from './click.js';
import { fill, select } from './fields.js';
import { isFocusable } from './focus.js';
import { press } from './keyboard.js';
import type { Tab } from './tab.js';

function elementOf(tab: Tab, handle: number): PageElement {
  const node = tab.snapshot().nodeOf(handle);
  if (node && isElement(node)) return node;
  throw new LpError('stale_node', 'The element is no longer in the page.', {
    hint: 'Read the page again and pick the element anew.',
    url: tab.root.url,
  });
}

export async function act(tab: Tab, action: Action): Promise<void> {
  // Nothing that can be read depends on the scroll position.
  if (action.type === 'scroll') return;
  if (action.type === 'press') {
    const target = action.handle === undefined ? undefined : elementOf(tab, action.handle);
    if (target && isFocusable(target)) tab.focus(target);
    return press(tab, action.key);
  }
  const element = elementOf(tab, action.handle);
  switch (action.type) {
    case 'click':
      return click(tab, element);
    case 'hover':
      return tab.hover(element);
    case 'fill':
      return fill(tab, element, action.value);
    case 'select':
      return select(tab, element, action.indexes);
    case 'upload':
      tab.files.set(element, action.files);
      return tab.set(element, { files: action.files.map(({ name }) => name) });
  }
}
