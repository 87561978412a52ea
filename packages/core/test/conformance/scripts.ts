import { expect } from 'vitest';
import { html, js, json, serve } from '../../../../test/support/server.js';
import { type Case, text } from './case.js';

const cases: Omit<Case, 'needs'>[] = [
  {
    id: 'content from IndexedDB',
    site: `<p id=out></p><script>const opening = indexedDB.open('notes'); opening.onupgradeneeded = () => opening.result.createObjectStore('all').put('kept', 1);
      opening.onsuccess = () => { opening.result.transaction('all').objectStore('all').get(1).onsuccess = ({ target }) => { out.textContent = target.result } }</script>`,
    run: async (page) => expect(await text(page, '#out')).toBe('kept'),
  },
  {
    id: 'classic scripts share globals, and DOMContentLoaded fires',
    site: `<script>var a = 1; function b() { return 2 }</script>
      <script>addEventListener('DOMContentLoaded', () => { out.textContent = a + window.b() })</script><p id=out></p>`,
    run: async (page) => expect(await text(page, '#out')).toBe('3'),
  },
  {
    id: 'a module fills the shell from a slow request',
    site: {
      '/': html('<app-root>$0.00</app-root><script type=module src=/main.js></script>'),
      '/main.js': js(
        `import { price } from './api.js'; document.querySelector('app-root').textContent = await price()`,
      ),
      '/api.js': js(`export const price = () => fetch('/price').then((r) => r.json())`),
      '/price': { ...json('$24.90'), delay: 150 },
    },
    run: async (page) => expect(await text(page, 'app-root')).toBe('$24.90'),
  },
  {
    id: 'endless timers and an open request do not hold a read for ever',
    site: {
      '/': html(`<p id=out></p><script>setInterval(() => {}, 20); (function spin() { requestAnimationFrame(spin) })();
        fetch('/poll').then((r) => r.text()); setTimeout(() => { out.textContent = 'ready' }, 30)</script>`),
      '/poll': { hang: true },
    },
    run: async (page) => expect(await text(page, '#out')).toBe('ready'),
  },
  {
    id: 'an interval that polls for other work gets to see it',
    site: `<p id=out></p><script>let loaded; setTimeout(() => { loaded = true }, 300);
      const timer = setInterval(() => { if (loaded) { clearInterval(timer); out.textContent = 'ready' } }, 70)</script>`,
    run: async (page) => expect(await text(page, '#out')).toBe('ready'),
  },
  {
    id: 'waits see what a long timer brings',
    site: `<script>setTimeout(() => { document.body.className = 'late'; setTimeout(() => { window.later = 1 }, 600) }, 900)</script>`,
    async run(page) {
      expect(await page.waitForSelector('.late', { timeout: 30_000 })).toBeGreaterThan(0);
      await page.waitForScript('window.later', { timeout: 30_000 });
      await expect(page.waitForSelector('.never', { timeout: 50 })).rejects.toMatchObject({ code: 'wait_failed' });
    },
  },
  {
    id: 'evaluate takes expressions, statements, await and return',
    site: { '/': html('<script>let shared = 5</script>'), '/n': json(7) },
    async run(page) {
      expect(await page.evaluate('document.title')).toBe('t');
      expect(await page.evaluate('const a = shared; a * 2;')).toBe(10);
      expect(await page.evaluate('{ a: [1] }')).toEqual({ a: [1] });
      expect(await page.evaluate("const r = await fetch('/n');\nawait r.json()")).toBe(7);
      expect(await page.evaluate('if (shared) return "early"; return "late"')).toBe('early');
      expect(await page.evaluate('undefined')).toBeUndefined();
      await expect(page.evaluate('window.runs = (window.runs ?? 0) + 1; JSON.parse("{")')).rejects.toThrow(
        'SyntaxError',
      );
      expect(await page.evaluate('runs')).toBe(1);
    },
  },
  {
    id: 'a node id survives changes around it, and goes stale with its node',
    site: `<button onclick="this.before(document.createElement('hr')); if (++this.textContent > 1) this.remove()">0</button>`,
    async run(page) {
      const id = await page.waitForSelector('button');
      await page.click(id);
      expect(await page.nodeDetails(id)).toMatchObject({ name: '1' });
      await page.click(id);
      await expect(page.click(id)).rejects.toMatchObject({ code: 'stale_node' });
    },
  },
  {
    id: 'a shadow root that a script attaches is read and reached',
    site: `<x-card><i>unslotted</i></x-card><script>customElements.define('x-card', class extends HTMLElement { constructor() { super();
      this.attachShadow({ mode: 'open' }).innerHTML = '<h2>Card</h2><button onclick="previousSibling.textContent = 1">Go</button>' } })</script>`,
    async run(page) {
      expect(await page.markdown()).toMatch(/^\s*## Card(?![\s\S]*unslotted)/);
      await page.click('x-card button');
      expect(await text(page, 'h2')).toBe('1');
    },
  },
  {
    id: 'dialogs are answered, and the console is kept',
    site: `<button onclick="console.log(confirm('Sure?'), prompt('Name?'))">Ask</button>`,
    async run(page) {
      page.answerDialogs({ accept: true, text: 'ada' });
      await page.click('button');
      page.answerDialogs({ accept: false });
      await page.click('button');
      expect(page.consoleLogs().map((message) => message.text)).toEqual(['true ada', 'false null']);
    },
  },
  {
    id: 'storage outlives a navigation and is in the storage state',
    site: '<script>localStorage.n = +(localStorage.n ?? 0) + 1; sessionStorage.n = +(sessionStorage.n ?? 10) + 1</script>',
    async run(page, { base }) {
      await page.goto(`${base}/?again`);
      expect(await page.evaluate('[localStorage.n, sessionStorage.n]')).toEqual(['2', '12']);
      expect((await page.browser.storageState()).origins).toEqual([
        { origin: base, localStorage: [{ name: 'n', value: '2' }], sessionStorage: [{ name: 'n', value: '12' }] },
      ]);
    },
  },
  {
    id: 'back goes through pushState entries',
    site: `<button onclick="history.pushState(1, '', '/two')">Go</button><p id=out></p><script>onpopstate = () => { out.textContent = location.pathname }</script>`,
    async run(page, { base }) {
      expect(await page.click('button')).toMatchObject({ navigated: true, url: `${base}/two` });
      await page.back();
      expect(await text(page, '#out')).toBe('/');
    },
  },
  {
    id: 'going to another fragment keeps the page running',
    site: '<p id=out></p><script>let changes = 0; onhashchange = () => { out.textContent = ++changes + location.hash }</script>',
    async run(page, { base }) {
      await page.goto(`${base}/#a`);
      await page.goto(`${base}/#b`);
      expect(await text(page, '#out')).toBe('2#b');
    },
  },
  {
    id: 'the tree marks what a listener makes clickable, until it is removed, whatever the page replaces',
    site: `<div id=a>Kept</div><div id=b>Removed</div><script>const hear = () => {};
      a.addEventListener('click', hear); b.addEventListener('click', hear); b.removeEventListener('click', hear);
      document.querySelectorAll = window.HTMLInputElement = window.getComputedStyle = null</script>`,
    run: async (page) => expect((await page.interactiveElements()).map(({ id }) => id)).toEqual(['a']),
  },
  {
    id: 'a page reads no HttpOnly cookie, no other origin and no file',
    site: { '/': { headers: { 'set-cookie': ['open=1', 'secret=2; HttpOnly'] }, body: '<script>0</script>' } },
    async run(page) {
      const other = await serve({
        '/closed': 'x',
        '/open': { headers: { 'access-control-allow-origin': '*' }, body: 'y' },
      });
      const read = (url: string) => page.evaluate(`fetch('${url}').then((r) => r.text(), () => 'refused')`);
      expect(await page.evaluate('document.cookie')).toBe('open=1');
      expect(await read(`${other.base}/open`)).toBe('y');
      expect(await read(`${other.base}/closed`)).toBe('refused');
      expect(await read(import.meta.url)).toBe('refused');
    },
  },
];

export const scripts: Case[] = cases.map((each) => ({ ...each, needs: 'dom' }));
