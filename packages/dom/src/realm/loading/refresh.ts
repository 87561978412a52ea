// The Refresh header and its `meta` form.
import { withoutFragment } from '@lp/net/url';
import { pageDocument } from '../dom/nodes/document.js';
import type { Element } from '../dom/nodes/element.js';
import { onElement } from '../dom/nodes/hooks.js';
import { attr } from '../dom/nodes/walk.js';
import { CONNECTED, OWNER } from '../dom/slots.js';
import { navigateFrame } from '../navigation.js';
import { settings } from '../settings.js';
import { schedule, unschedule } from '../tasks.js';
import { currentUrl } from '../window/history.js';

let refresh: { seconds: number; timer?: number; url: string | undefined } | undefined;
let hasLoaded = false;

function startRefresh(): void {
  if (!refresh || !hasLoaded) return;
  const { seconds, url } = refresh;
  const leave = () =>
    navigateFrame(settings.frame, { url: url ?? withoutFragment(currentUrl()), replace: seconds <= 1 });
  refresh.timer = schedule(leave, seconds * 1000, 'timer');
}

/** Of several refreshes, the soonest wins. */
export function requestRefresh(content: string): void {
  const { parseRefresh } = require('@lp/web/html/refresh') as typeof import('@lp/web/html/refresh');
  const wanted = settings.scripting ? parseRefresh(content, pageDocument.baseURI) : undefined;
  if (!wanted || (refresh && refresh.seconds < wanted.seconds)) return;
  if (refresh?.timer) unschedule(refresh.timer);
  refresh = wanted;
  startRefresh();
}

/** A refresh counts its time from the `load` event. */
export function documentLoaded(): void {
  if (hasLoaded) return;
  hasLoaded = true;
  startRefresh();
}

function metaChanged(meta: Element): void {
  if (meta[OWNER] === pageDocument && meta[CONNECTED] && attr(meta, 'http-equiv')?.toLowerCase() === 'refresh')
    requestRefresh(attr(meta, 'content') ?? '');
}

onElement('meta', { onlyWith: 'http-equiv', connected: metaChanged, attribute: metaChanged });
