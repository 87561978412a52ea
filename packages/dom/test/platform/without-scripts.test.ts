// What forms, keys, labels and overlays do by themselves is the same on `dom` as on `static` and in Chromium.
import { createBrowser } from '@lp/core';
import { afterAll, expect, test } from 'vitest';
import { serve } from '../../../../test/support/index.js';
import { cases } from '../../../core/test/static/cases.js';

const browser = createBrowser({ engine: 'dom' });
afterAll(() => browser.close());

// A pattern that backtracks for ever meets the limit on script time, which takes too long to wait for.
test.each(cases.filter(({ name }) => !name.includes('never ends')))(
  '$name',
  async ({ html, routes, charset = 'utf-8', steps, sent = [] }) => {
    const document = { headers: { 'content-type': `text/html; charset=${charset}` }, body: `<!doctype html>${html}` };
    const [site, page] = [await serve({ '/': document, '/to': { status: 204 }, ...routes }), await browser.newPage()];
    await page.goto(site.base);
    for (const [type, written, value] of steps) {
      const selector = written?.replace(' >> ', ' ') || null;
      if (type === 'is') await page.waitForSelector(selector);
      // A field that takes less than it was given is what some cases are about.
      else
        await page[type === 'select' ? 'selectOption' : type](selector, ...(value === undefined ? [] : [value])).catch(
          (error) => expect(error.code, error.message).toBe('verification_failed'),
        );
    }
    const received = () =>
      site.seen.filter(({ path }) => path === '/to').map((at) => (at.method === 'GET' ? at.query : `POST ${at.body}`));
    await expect.poll(received).toEqual(sent);
    await page.close();
  },
);
