import { type Action, COVERED_MS } from '@lp/web/engine/contract';
import type { ElementHandle, Page } from 'playwright-core';

const timeout = COVERED_MS;

/**
 * Styled checkboxes are often of no size, off screen or under their label. The label is what a person clicks.
 * Gives the element to click with the mouse, or null when there is none.
 */
function clickPoint(element: HTMLElement): HTMLElement | null {
  if (!(element instanceof HTMLInputElement) || (element.type !== 'checkbox' && element.type !== 'radio'))
    return element;
  const reachable = (candidate: HTMLElement): boolean => {
    candidate.scrollIntoView({ block: 'nearest', behavior: 'instant' });
    const { left, top, width, height } = candidate.getBoundingClientRect();
    const hit = (candidate.getRootNode() as Document).elementFromPoint(left + width / 2, top + height / 2);
    return width > 1 && height > 1 && candidate.contains(hit) && !hit?.closest('a[href]');
  };
  return [element, ...(element.labels ?? [])].find(reachable) ?? null;
}

async function click(element: ElementHandle<HTMLElement>): Promise<void> {
  const point = await element.evaluateHandle(clickPoint);
  // `settle` waits for the navigation, under the caller's timeout.
  await (point.asElement()?.click({ timeout, noWaitAfter: true }) ?? element.evaluate((input) => input.click()));
  void point.dispose().catch(() => {});
}

/** Performs an action with real input events. `element` is the one that its handle names. */
export async function act(page: Page, action: Action, element: ElementHandle<HTMLElement> | undefined): Promise<void> {
  if (!element) {
    if (action.type === 'press') await page.keyboard.press(action.key);
    if (action.type === 'scroll')
      await page.evaluate(([left, top]) => scrollTo({ left, top, behavior: 'instant' }), [action.x, action.y]);
    return;
  }
  switch (action.type) {
    case 'click':
      return click(element);
    case 'hover':
      return element.hover({ timeout });
    case 'fill':
      return element.fill(action.value, { timeout });
    case 'press':
      return element.press(action.key, { timeout, noWaitAfter: true });
    case 'select':
      // Styled selects hide the real one.
      return void (await element.selectOption(
        action.indexes.map((index) => ({ index })),
        { timeout, force: true },
      ));
    case 'upload': {
      const files = action.files.map(({ name, type, bytes }) => ({ name, mimeType: type, buffer: Buffer.from(bytes) }));
      return element.setInputFiles(files, { timeout });
    }
    case 'scroll':
      return element.evaluate(
        (node, [left, top]) => node.scrollTo({ left, top, behavior: 'instant' }),
        [action.x, action.y],
      );
  }
}
