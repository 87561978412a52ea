import { expect } from 'vitest';
import { html, json, serve } from '../../../../test/support/server.js';
import { type Case, sent, text } from './case.js';

const FORM = `<dl><dt>Price<dd id=price>€11</dl><a href=next>Next</a><template><b>No</b></template><i @click=go></i>
  <form action=/echo><label>Email <input name=email></label><input type=password name=key value=hunter2 aria-label=Key>
  <select><option>a<option>b</select><button name=do value=draft>Save draft</button><button name=do value=save>Save</button></form>`;
const STOCK = `<button onclick="fetch('/stock', { method: 'POST', body: 'owl' }).then((r) => r.json()).then((n) => (out.textContent = n), () => (out.textContent = 'failed'))">Check</button><p id=out></p>`;

export const library: Case[] = [
  {
    id: 'cheerio gets a copy with live values and no password',
    site: FORM,
    async run(page, site) {
      await page.fill('[name=email]', 'ada@example.com');
      await page.selectOption('select', 'b');
      const $ = await page.cheerio();
      expect([$('dt:contains("Price") + dd').html(), $('[name=email]').val(), $('select').val()]).toEqual([
        '€11',
        'ada@example.com',
        'b',
      ]);
      expect($('a').prop('href')).toBe(`${site.base}/next`);
      expect($.html()).not.toContain('hunter2');
      $('#price').remove();
      expect(await page.extract(($) => $('#price').text())).toBe('€11');
    },
  },
  {
    id: 'a standard document is a copy that runs nothing',
    site: FORM,
    async run(page, site) {
      await page.fill('[name=email]', 'ada@example.com');
      const document = await page.document();
      expect(document.querySelector('#price').previousElementSibling.textContent).toBe('Price');
      expect([document.title, document.forms[0].elements.email.value, document.links[0].href]).toEqual([
        't',
        'ada@example.com',
        `${site.base}/next`,
      ]);
      expect(document.documentElement.outerHTML).not.toContain('hunter2');
      expect(document.querySelector('template').content.textContent).toBe('No');
      expect(document.defaultView.getComputedStyle(document.querySelector('dl')).display).toBe('block');
      document.body.innerHTML =
        '<script>document.title = "ran"</script><link rel=preload as=fetch href=/leak><iframe src=/leak></iframe>';
      await page.info();
      expect([document.title, site.seen.filter(({ path }) => path === '/leak')]).toEqual(['t', []]);
    },
  },
  {
    id: 'a target can be a role, a label or text, and an exact name wins',
    site: FORM,
    async run(page) {
      expect(await page.html({ target: { text: 'price' } })).toBe('<dt>Price</dt>');
      await expect(page.click({ text: 'Sav' }, { timeout: 50 })).rejects.toMatchObject({ code: 'not_found' });
      await page.waitForSelector({ role: 'link', name: /^Ne/ });
      await page.fill({ label: 'Email' }, 'ada');
      await page.fill({ label: 'Key' }, 'k');
      await page.click({ role: 'button', name: 'Save' });
      expect((await sent(page)).query).toBe('email=ada&key=k&do=save');
    },
  },
  {
    id: 'a schema reads visible text, inner HTML and numbers',
    site: '<p hidden>Old $9</p><p>Now <s hidden>$2</s><b>$1,299.50</b></p><div lang=de>1.299 €</div>',
    async run(page) {
      const now = { selector: 'p', visible: true };
      const data = await page.extract({
        now,
        price: { ...now, number: true },
        html: { selector: 'p:has(b)', html: true },
        euros: { selector: 'div', number: true },
      });
      expect(data).toEqual({
        now: 'Now $1,299.50',
        price: 1299.5,
        html: 'Now <s hidden="">$2</s><b>$1,299.50</b>',
        euros: 1299,
      });
    },
  },
  {
    id: 'evaluate calls a function with its argument',
    needs: 'dom',
    site: '<script>window.ready = true</script>',
    async run(page) {
      const methods = {
        async twice(n) {
          return n * 2;
        },
      };
      expect(await page.evaluate(({ end }) => document.title + end, { end: '"</script>' })).toBe('t"</script>');
      expect(await page.evaluate(methods.twice, 2)).toBe(4);
      await page.waitForScript(() => window.ready);
      await expect(page.evaluate(() => 1, new Map())).rejects.toMatchObject({ code: 'usage' });
    },
  },
  {
    id: 'a wait for a response runs beside the action that causes it',
    needs: 'dom',
    site: { '/': html(STOCK), '/stock': json(4) },
    async run(page, site) {
      const [response] = await Promise.all([page.waitForResponse('*/stock'), page.click('button')]);
      expect([response.url, response.status, await response.json()]).toEqual([`${site.base}/stock`, 200, 4]);
      await expect(page.waitForResponse('*/stock', { timeout: 20 })).rejects.toMatchObject({ code: 'wait_failed' });
    },
  },
  {
    id: 'a route answers, fails or passes a request, until it is taken away',
    needs: 'dom',
    site: { '/': html(STOCK), '/stock': json(4) },
    async run(page, site) {
      const check = async () => (await page.click('button')) && text(page, '#out');
      await page.route('*/stock', async (request) => Response.json(`${request.method} ${await request.text()}`));
      await page.route(/stock$/, () => {});
      expect(await check()).toBe('POST owl');
      const stop = await page.route('*/stock', () => Response.error());
      expect(await check()).toBe('failed');
      stop();
      expect(await check()).toBe('POST owl');
      expect(site.seen.filter(({ path }) => path === '/stock')).toEqual([]);
    },
  },
  {
    id: 'a route answers for another origin, and for a navigation',
    needs: 'dom',
    site: {},
    async run(page, site) {
      const other = await serve({});
      const script = `fetch('${other.base}/api', { method: 'PUT' }).then((r) => r.json()).then((n) => (out.textContent = n))`;
      await page.route('*/api', () => Response.json(7));
      await page.route('*/old', () => Response.redirect(`${site.base}/new`));
      await page.route(
        '*/new',
        () =>
          new Response(html(`<p id=out></p><script>${script}</script>`), { headers: { 'content-type': 'text/html' } }),
      );
      await page.goto(`${site.base}/old`);
      expect([page.url, await text(page, '#out'), other.seen]).toEqual([`${site.base}/new`, '7', []]);
    },
  },
  {
    id: "the browser's own requests share its cookies",
    site: {
      '/': { headers: { 'set-cookie': 'a=1' }, body: html('') },
      '/file': ({ headers, body }) => ({
        status: 201,
        headers: { 'content-type': 'application/zip', 'set-cookie': 'c=3' },
        body: `${headers.cookie} ${body}`,
      }),
    },
    async run(page, site) {
      await page.browser.addCookies([{ name: 'b', value: '2', url: site.base }]);
      const response = await page.browser.request(`${site.base}/file`, {
        method: 'POST',
        body: new URLSearchParams({ q: 'é' }),
      });
      expect([response.status, response.headers.get('content-type')]).toEqual([201, 'application/zip']);
      expect(await response.text()).toMatch(/^(a=1; b=2|b=2; a=1) q=%C3%A9$/);
      await page.goto(`${site.base}/echo`);
      expect((await text(page, '#cookie')).split('; ').sort()).toEqual(['a=1', 'b=2', 'c=3']);
    },
  },
];
