// Probes are small uses of the web platform. Each runs as a page's own script, and its answer is kept in answers/.
// The same file must come from Chromium and from `dom`, so every value in it is Chromium's.

import { readFileSync } from 'node:fs';
import { createBrowser, type Page } from '@lp/core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { json, needs, type Route, redirect, serve, startSite } from '../../../../test/support/index.js';

/** The function is sent as text. It can use the globals in `HELPERS`, and nothing of this module. */
export type Probe = [body: string, script: () => unknown, act?: (page: Page) => Promise<unknown>];

declare global {
  const $: <Found = HTMLElement>(selector: string) => Found;
  /** Notes values. They are the answer, with what the probe returns. */
  const log: (...values: unknown[]) => void;
  /** The name of what it throws, or else its result. */
  const attempt: (run: () => unknown) => unknown;
  /** Logs these events as they pass the document, each with some of its members. */
  const watch: (types: string, members?: string) => void;
  const once: (target: EventTarget, type: string) => Promise<Event>;
  const tick: () => Promise<void>;
}

const HELPERS = `
  const notes = [];
  const $ = (selector) => document.querySelector(selector);
  const show = (value) => value instanceof Node ? '<' + (value.id || value.nodeName) + '>'
    : value instanceof Object && Symbol.iterator in value ? '[' + [...value].map(show) + ']'
    : typeof value === 'object' || typeof value === 'string' ? JSON.stringify(value) : String(value);
  const log = (...values) => void notes.push(values.map(show).join(' ').replaceAll(location.host, 'HOST'));
  const attempt = (run) => { try { return run(); } catch (error) { return error.name; } };
  const watch = (types, members = '') => { for (const type of types.split(' '))
    document.addEventListener(type, (event) => log(type, event.target, ...(members.match(/\\w+/g) ?? []).map((name) => event[name]).filter((value) => value !== undefined)), true); };
  const once = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));
  const tick = () => new Promise((resolve) => setTimeout(resolve, 30));`;

const pageOf = ([body, script]: Probe) =>
  `<!doctype html><html><head><title>t</title></head><body>${body}<script id="probe">document.currentScript.remove();${HELPERS}
  window.answer = (async () => { try { await (${script})(); } catch (error) { log('threw', error.name, error.message); } return notes; })();</script></body></html>`;

const ROUTES: Record<string, Route> = {
  '/data': json({ a: 1 }),
  '/mirror': ({ method, headers, body }) =>
    json({
      method,
      type: headers['content-type']?.replace(/boundary=.*/, ''),
      body: body.replace(/-+WebKit\w+/g, '--'),
      x: headers['x-a'],
    }),
  '/moved': redirect(302, '/data'),
  '/hang': { hang: true },
  '/latin': { headers: { 'content-type': 'text/plain; charset=iso-8859-1' }, body: Buffer.from([0xe9, 0x80]) },
  '/xml': { headers: { 'content-type': 'text/xml' }, body: '<a><B c="1">x</B></a>' },
  '/events': {
    headers: { 'content-type': 'text/event-stream' },
    body: 'data: one\ndata: two\n\n: note\nevent: tick\nid: 7\ndata: three\n\n',
  },
  '/sheet.css': { headers: { 'content-type': 'text/css' }, body: '@import "/inner.css"; .gone { display: none }' },
  '/inner.css': { headers: { 'content-type': 'text/css' }, body: '.deep { display: flex }' },
  '/pixel.gif': {
    headers: { 'content-type': 'image/gif' },
    body: Buffer.from('R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==', 'base64'),
  },
};

export function probes(group: string, all: Record<string, Probe>) {
  const pages = Object.values(all).map((probe, index) => [`/${index}`, pageOf(probe)]);
  test.runIf(process.env.LP_PROBE_STOCK)(
    `counts the answers on ${group} that happy-dom gives as it ships`,
    async () => {
      const [site, { stockAnswer }] = [
        await serve({ ...ROUTES, ...Object.fromEntries(pages) }),
        await import('./stock.js'),
      ];
      const answers = readFileSync(new URL(`answers/${group}.txt`, import.meta.url), 'utf8');
      const right: boolean[] = [];
      // It has no actions, and its synchronous requests would block the process that serves them.
      for (const [index, [name, [, script, act]]] of Object.entries(all).entries())
        if (!act && !/open\(.*false\)/.test(`${script}`))
          right.push(answers.includes(`# ${name}\n${(await stockAnswer(`${site.base}/${index}`))?.join('\n')}\n\n`));
      console.log(`happy-dom on ${group}: ${right.filter(Boolean).length} of ${right.length}`);
      expect(right.length).toBeGreaterThan(0);
    },
  );

  describe.each(needs('chromium') ? (['browser', 'dom'] as const) : (['dom'] as const))('%s', (engine) => {
    const browser = createBrowser({ engine });
    let site: Awaited<ReturnType<typeof startSite>>;
    beforeAll(async () => {
      site = await startSite({ ...ROUTES, ...Object.fromEntries(pages) });
    });
    afterAll(async () => {
      await browser.close();
      site.close();
    });

    test(`gives Chromium's answers on ${group}`, async () => {
      const page = await browser.newPage();
      let report = '';
      for (const [index, [name, [, , act]]] of Object.entries(all).entries()) {
        await page.goto(`${site.base}/${index}`);
        await act?.(page);
        report += `# ${name}\n${(await page.evaluate<string[]>('answer')).join('\n')}\n\n`;
      }
      await expect(report).toMatchFileSnapshot(`answers/${group}.txt`);
    });
  });
}
