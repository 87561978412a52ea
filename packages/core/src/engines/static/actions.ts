// Runs the steps of input with no script to hear them.
import { LpError } from '@lp/base/errors';
import { type Action, noChooserError } from '@lp/web/engine/contract';
import { chooseFiles, fill, pressOn, selectOptions, typeKeys } from '@lp/web/input/actions';
import { clickWithMouse, doubleClick, hover, rightClick } from '@lp/web/input/pointer';
import type { Steps } from '@lp/web/input/steps';
import type { PageElement } from '@lp/web/read/snapshot';
import { documentOf, isElement } from '@lp/web/read/walk';
import { submit } from './forms.js';
import { landingOn } from './landing.js';
import { followLink } from './links.js';
import type { Tab } from './tab.js';

function elementOf(tab: Tab, handle: number): PageElement {
  const node = tab.snapshot().nodeOf(handle);
  if (node && isElement(node)) return node;
  throw new LpError('stale_node', 'The element is no longer in the page.', {
    hint: 'Read the page again and pick the element anew.',
    url: tab.root.url,
  });
}

function stepsOf(tab: Tab, action: Exclude<Action, { type: 'scroll' | 'resize' }>): Steps {
  if (action.type === 'press') {
    const target = action.handle === undefined ? undefined : elementOf(tab, action.handle);
    return pressOn(tab.enter(target && documentOf(target)), target, action.key);
  }
  const element = elementOf(tab, action.handle);
  tab.enter(documentOf(element));
  switch (action.type) {
    case 'click':
      return clickWithMouse(landingOn(tab, element));
    case 'dblclick':
      return doubleClick(landingOn(tab, element));
    case 'rightClick':
      return rightClick(landingOn(tab, element));
    case 'type':
      return typeKeys(element, action.text);
    case 'choose':
      throw noChooserError(tab.root.url as string);
    // With no script, a drag only moves the pointer.
    case 'grab':
    case 'drop':
    case 'hover':
      return hover({ element, x: 0, y: 0, offsetX: 0, offsetY: 0 });
    case 'fill':
      return fill(element, action.value);
    case 'select':
      return selectOptions(element, action.indexes);
    case 'upload':
      tab.files.set(element, action.files);
      return chooseFiles(
        element,
        action.files.map(({ name }) => name),
      );
  }
}

async function run(tab: Tab, steps: Steps): Promise<void> {
  for (let next = steps.next(true); !next.done; next = steps.next(true)) {
    const step = next.value;
    if (step.type === 'task') await run(tab, step.steps);
    else if (step.type === 'follow') await followLink(tab, step.target, step.href);
    else if (step.type === 'submit') await submit(tab, step);
    else if (step.type === 'unsent') tab.refuseForm(step.reason);
    else if (step.type === 'signal') tab.signal(step.reason);
    else if (step.type === 'error') return;
  }
}

export async function act(tab: Tab, action: Action): Promise<void> {
  // Nothing that can be read depends on the scroll position, and the window's size is the readers' to know.
  if (action.type === 'scroll' || action.type === 'resize') return;
  await run(tab, stepsOf(tab, action));
  tab.changed();
}
