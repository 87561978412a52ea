// What keeps a run from passing although each call worked: an HTTP error page, and a form that was not sent.
import type { ActionResult, CallOptions, Page, PageInfo } from '@lp/core';
import { LpError } from '@lp/core/base';
import type { ToolResult } from '@lp/core/tools';

export const IF_EXPECTED = 'If that is expected, check for it in the next step, with ASSERT or Verify.';

/** The address at which a check has held on each tab. */
const checked = new WeakMap<Page, string>();

export const httpError = ({ url, status }: Pick<PageInfo, 'url' | 'status'>): LpError =>
  new LpError('http_status', `${url} answered with HTTP status ${status}.`, { hint: IF_EXPECTED, url });

/** A check has held on this page, so the script knows what it is looking at. */
export const markAsChecked = (page: Page): void => void checked.set(page, page.url);

/** Throws on an error page, unless a check has held there. */
export async function refuseErrorPage(page: Page, { signal }: CallOptions): Promise<void> {
  if (page.closed || page.url === 'about:blank' || checked.get(page) === page.url) return;
  const info = await page.info({ signal });
  if (info.status >= 400) throw httpError(info);
}

export function refuseUnsentForm({ data }: ToolResult): void {
  const { note, url } = Object(data) as Partial<ActionResult>;
  if (note) throw new LpError('verification_failed', note, { hint: IF_EXPECTED, url });
}
