import { readFile } from 'node:fs/promises';
import { LpError } from '@lp/core/base';
import type { Page } from 'playwright-core';
import type { z } from 'zod';

export interface PageRequest {
  url: string;
  method?: string;
  headers?: Record<string, string>;
  body?: Record<string, unknown> | string;
  /** How an object is sent. JSON by default, as for the response. */
  bodyType?: 'json' | 'form';
  responseType?: 'json' | 'text' | 'xml';
}

const BODY_TYPES = {
  json: { type: 'application/json', encode: JSON.stringify },
  form: {
    type: 'application/x-www-form-urlencoded',
    encode: (fields: object) => String(new URLSearchParams(fields as Record<string, string>)),
  },
};

/** Calls `fetch` inside the page, so with its cookies and origin. An HTTP error status throws. */
export async function pageRequest<Schema extends z.ZodType = z.ZodType>(
  page: Page,
  { url, method = 'GET', headers, body, bodyType = 'json', responseType = 'json' }: PageRequest,
  { schema }: { schema?: Schema } = {},
): Promise<z.output<Schema>> {
  const { type, encode } = BODY_TYPES[bodyType];
  const sent = new Headers(headers);
  if (body !== undefined && !sent.has('content-type')) sent.set('content-type', type);
  const init = { method, headers: Object.fromEntries(sent), body: typeof body === 'object' ? encode(body) : body };
  const [status, text] = await page.evaluate(
    (call) => fetch(call.url, call.init).then(async (reply) => [reply.status, await reply.text()] as const),
    { url, init },
  );
  if (status >= 300)
    throw new LpError('http_status', `${method} ${url} was answered with status ${status}.`, {
      hint: 'Check the request, and that the page is logged in.',
    });
  const value = responseType === 'json' && text ? JSON.parse(text) : text;
  return schema ? schema.parseAsync(value) : value;
}

/** Clicks an element, and gives the file that the click downloads. */
export async function downloadViaClick(
  page: Page,
  selector: string,
  { timeout }: { timeout?: number } = {},
): Promise<{ buffer: Buffer; filename: string }> {
  const [download] = await Promise.all([page.waitForEvent('download', { timeout }), page.click(selector, { timeout })]);
  return { buffer: await readFile(await download.path()), filename: download.suggestedFilename() };
}
