// Hears what a person does in a Chromium tab: in its pages, and in the address bar.
import { randomUUID } from 'node:crypto';
import { sleep } from '@lp/core/base';
import type { CDPSession, Frame, Page } from 'playwright-core';
import { z } from 'zod';
import { hoverOpeners, OBSERVED_ACTIONS, type Observed, observe, sketch } from './in-page.js';
import { framePath, type Located, located, selectorIn } from './locate.js';

/** A page can reach Playwright's bindings, so what comes through one is checked. */
const MESSAGE = z.object({
  action: z.enum(OBSERVED_ACTIONS),
  sketch: z
    .object({
      nodes: z.array(z.tuple([z.int(), z.string(), z.array(z.string())])).min(1),
      target: z.int(),
      isPassword: z.boolean(),
    })
    .optional(),
  value: z.union([z.string(), z.array(z.string()), z.boolean(), z.int()]).optional(),
}) satisfies z.ZodType<Observed>;

const ARGUMENTS: Record<string, string> = { setChecked: 'checked', upload: 'path', press: 'key', scroll: 'y' };
/** Chromium's names for navigations that a page causes. */
const BY_THE_PAGE = new Set(['link', 'form_submit', 'reload', 'auto_subframe', 'manual_subframe', 'auto_toplevel']);
/** A step through history this soon after a click is the page's own back button. */
const CLICK_CAUSES_MS = 1000;

export interface Seen {
  action: string;
  args: Record<string, unknown>;
  /** The same promise for as long as typing goes on in one field. */
  target?: Promise<Located | undefined>;
  isPassword?: boolean;
}

/** Is called at the moment of an event, and gives the function that takes what is then found out about it. */
type Listen = () => (seen: Seen | Promise<Seen | undefined>) => void;

export async function watchUser(page: Page, listen: Listen): Promise<void> {
  const paths = new WeakMap<Frame, Promise<string[]>>();
  const fields = new WeakMap<Frame, Pick<Seen, 'target' | 'isPassword'>>();
  let clickedAt = 0;
  let dragged: Pick<Seen, 'target'> | undefined;

  function onMessage(frame: Frame, message: unknown): void {
    const { data } = MESSAGE.safeParse(message);
    if (!data) return;
    const { action, sketch: sketched, value } = data;
    // The path is found early, as a click may take the frame away.
    if (action === 'enter' || !paths.has(frame))
      paths.set(
        frame,
        framePath(frame).catch(() => ['iframe']),
      );
    if (action === 'enter') return;
    if (action === 'click') clickedAt = Date.now();
    if (sketched) {
      const target = (paths.get(frame) as Promise<string[]>).then((frames) => {
        const selector = selectorIn(sketched);
        return selector === undefined ? undefined : located(frames, selector);
      });
      fields.set(frame, { target: target.catch(() => undefined), isPassword: sketched.isPassword });
    }
    if (action === 'drag') dragged = fields.get(frame);
    if (action === 'contextmenu') listen()({ action: 'click', args: { button: 'right' }, ...fields.get(frame) });
    if (action === 'drop' && dragged) {
      const { target } = dragged;
      dragged = undefined;
      const place = fields.get(frame)?.target ?? Promise.resolve(undefined);
      listen()(place.then((to) => ({ action: 'drag', args: { to: to?.selector }, target })));
    }
    if (action === 'drag' || action === 'drop' || action === 'contextmenu') return;
    const only = Array.isArray(value) && value.length === 1 ? value[0] : value;
    listen()({
      action,
      args: only === undefined ? {} : { [ARGUMENTS[action] ?? 'value']: only },
      ...(action === 'scroll' ? undefined : fields.get(frame)),
    });
  }

  const binding = `_${randomUUID().replaceAll('-', '')}`;
  const script = `(${observe})(${JSON.stringify(binding)}, ${sketch}, ${hoverOpeners})`;
  await page.exposeBinding(binding, ({ frame }, message) => onMessage(frame, message));
  await page.addInitScript(script);
  for (const frame of page.frames()) void frame.evaluate(script).catch(() => {});

  await watchNavigations(page, () => Date.now() - clickedAt < CLICK_CAUSES_MS, listen);
}

const HISTORY_TRIES = 100;
const HISTORY_RETRY_MS = 20;

/**
 * Chromium refuses while a tab moves from one process to another. It also tells of a navigation before its history has
 * it, so this asks again for as long as the current entry `isOutdated`.
 */
async function readHistory(session: CDPSession, isOutdated?: (entry: { id: number; url: string }) => boolean) {
  for (let tries = 1; ; tries++) {
    const history = await session.send('Page.getNavigationHistory').catch(() => undefined);
    const entry = history?.entries[history.currentIndex];
    if (tries === HISTORY_TRIES || (entry && !isOutdated?.(entry))) return history;
    await sleep(HISTORY_RETRY_MS);
  }
}

/** The browser's history tells a typed address, and a step back or forward, from what a page does itself. */
async function watchNavigations(page: Page, followsClick: () => boolean, listen: Listen): Promise<void> {
  const session = await page.context().newCDPSession(page);
  const { frameTree } = await session.send('Page.getFrameTree');
  let before = await readHistory(session);

  async function byHand(address: string, isNewDocument: boolean, isPages: boolean): Promise<Seen | undefined> {
    const left = before?.entries[before.currentIndex];
    const now = await readHistory(session, ({ id, url }) => id === left?.id && url !== address);
    const entry = now?.entries[now.currentIndex];
    const last = before;
    before = now;
    if (!entry || !last) return undefined;
    const index = last.entries.findIndex(({ id }) => id === entry.id);
    const isTyped = index < 0 && isNewDocument && !BY_THE_PAGE.has(entry.transitionType);
    if (index < 0 ? !isTyped : isPages || index === last.currentIndex) return undefined;
    if (!isTyped && index === last.currentIndex + 1) return { action: 'forward', args: {} };
    if (!isTyped && index === last.currentIndex - 1) return { action: 'back', args: {} };
    const url = isTyped && /^https?:/.test(entry.userTypedURL) ? entry.userTypedURL : entry.url;
    return /^https?:/.test(url) ? { action: 'goto', args: { url } } : undefined;
  }

  session.on('Page.frameNavigated', ({ frame }) => {
    if (frame.parentId) return;
    const seen = byHand(frame.unreachableUrl ?? frame.url + (frame.urlFragment ?? ''), true, followsClick());
    if (!frame.unreachableUrl) listen()(seen);
  });
  session.on('Page.navigatedWithinDocument', ({ frameId, url }) => {
    if (frameId === frameTree.frame.id) listen()(byHand(url, false, followsClick()));
  });
  await session.send('Page.enable');
}
