import { deferred, within } from '@lp/base/time';
import { type Action, COVERED_MS, noChooserError, type UploadFile } from '@lp/web/engine/contract';
import type { ElementHandle, FileChooser, Page } from 'playwright-core';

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

/** Libraries start a drag only once the pointer has moved a little, and follow it only if it moves in steps. */
const DRAG_STEPS = 5;
const DRAG_START_PX = 6;
/** How long a click may take to open the file chooser. */
const CHOOSER_MS = 3000;

async function centreOf(element: ElementHandle<HTMLElement>): Promise<[x: number, y: number]> {
  await element.scrollIntoViewIfNeeded({ timeout });
  const { x = 0, y = 0, width = 0, height = 0 } = (await element.boundingBox()) ?? {};
  return [x + width / 2, y + height / 2];
}

async function grab(page: Page, element: ElementHandle<HTMLElement>): Promise<void> {
  await element.hover({ timeout });
  const [x, y] = await centreOf(element);
  await page.mouse.down();
  await page.mouse.move(x + DRAG_START_PX, y, { steps: 2 });
}

async function drop(page: Page, element: ElementHandle<HTMLElement>): Promise<void> {
  try {
    const [x, y] = await centreOf(element);
    await page.mouse.move(x, y, { steps: DRAG_STEPS });
    // The first move onto an element only enters it, and the second drags over it.
    await page.mouse.move(x, y);
  } finally {
    await page.mouse.up();
  }
}

/** Focusing a field leaves its caret at the start. */
function focusAtEnd(field: HTMLElement): void {
  if ((field.getRootNode() as Document).activeElement === field) return;
  field.focus();
  getSelection()?.modify('move', 'forward', 'documentboundary');
}

const payloadsOf = (files: UploadFile[]) =>
  files.map(({ name, type, bytes }) => ({ name, mimeType: type, buffer: Buffer.from(bytes) }));

async function choose(page: Page, element: ElementHandle<HTMLElement>, files: UploadFile[]): Promise<void> {
  const opened = deferred<FileChooser>();
  page.on('filechooser', opened.resolve);
  try {
    await click(element);
    const chooser = await within(CHOOSER_MS, opened.promise);
    if (!chooser) throw noChooserError(page.url());
    await chooser.setFiles(payloadsOf(files), { timeout });
  } finally {
    page.off('filechooser', opened.resolve);
  }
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
    if (action.type === 'resize') await page.setViewportSize({ width: action.width, height: action.height });
    if (action.type === 'scroll')
      await page.evaluate(([left, top]) => scrollTo({ left, top, behavior: 'instant' }), [action.x, action.y]);
    return;
  }
  switch (action.type) {
    case 'click':
      return click(element);
    case 'dblclick':
      return element.dblclick({ timeout });
    case 'rightClick':
      return element.click({ button: 'right', timeout, noWaitAfter: true });
    case 'grab':
      return grab(page, element);
    case 'drop':
      return drop(page, element);
    case 'type':
      await element.evaluate(focusAtEnd);
      return page.keyboard.type(action.text);
    case 'choose':
      return choose(page, element, action.files);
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
    case 'upload':
      return element.setInputFiles(payloadsOf(action.files), { timeout });
    case 'scroll':
      return element.evaluate(
        (node, [left, top]) => node.scrollTo({ left, top, behavior: 'instant' }),
        [action.x, action.y],
      );
  }
}
