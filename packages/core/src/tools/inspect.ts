import { detailsOf, documentOf, inputType } from '@lp/web/read/index';
import type { PageElement } from '@lp/web/read/snapshot';
import type { NodeDetails } from '@lp/web/read/types';
import { Page } from '../page/page.js';
import { findTarget } from '../page/targets.js';
import type { Target } from '../page/types.js';
import type { ToolCall } from './tool.js';

/** Pages often hide these behind something prettier, and actions take them all the same. */
const isOftenHidden = (element: PageElement): boolean =>
  element.name === 'select' || ['checkbox', 'radio', 'file'].includes(inputType(element) ?? '');

/** A frame with no address of its own has its parent's origin. */
function addressOf(element: PageElement): string | undefined {
  const { url, host } = documentOf(element);
  return host && (!url || url.startsWith('about:')) ? addressOf(host) : url;
}

/** Waits for the element that an action is about to use. With `asField`, a label stands for its control. */
export function inspect(
  { page, options }: ToolCall,
  target: Target,
  asField: boolean,
): Promise<{ element: NodeDetails; frameUrl: string }> {
  return Page.partsOf(page).calls.waiting(options, async (driver, ms) => {
    const { view, element } = await findTarget(
      driver,
      target,
      { throughLabel: asField, mayBeHidden: isOftenHidden },
      ms,
    );
    return { element: detailsOf(view, element), frameUrl: addressOf(element) ?? view.snapshot.url };
  });
}
