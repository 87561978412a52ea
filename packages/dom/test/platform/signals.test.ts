import { createBrowser } from '@lp/core';
import { afterAll, expect, test } from 'vitest';
import { html, json, serve } from '../../../../test/support/index.js';

const dom = createBrowser({ engine: 'dom' });
afterAll(() => dom.close());

const MARKUP =
  '<div style="display:flex"><p id="a">Some text</p><p id="b">More</p></div><p id="out"></p><button hidden>More</button>';
const siteWith = (script: string) =>
  serve({ '/': html(`${MARKUP}<script>${script}</script>`), '/data': json('loaded') });

/** Pinned to `dom`, a page that must move up says why in a warning. */
async function warningsOf(script: string, act?: (page: Awaited<ReturnType<typeof dom.newPage>>) => Promise<unknown>) {
  const [site, page, warnings] = [await siteWith(script), await dom.newPage(), [] as string[]];
  page.on((event) => event.type === 'warning' && warnings.push(event.text));
  await page.goto(site.base);
  await act?.(page);
  await page.markdown();
  await page.close();
  return warnings.join('\n');
}

test.each([
  [
    'a canvas is read',
    'const c = document.createElement("canvas").getContext("2d"); c.fillRect(0, 0, 1, 1); c.getImageData(0, 0, 1, 1)',
    'read a canvas',
  ],
  ['WebGL is used', 'document.createElement("canvas").getContext("webgl").getParameter(1)', 'WebGL'],
  ['the length of a sound is read', 'window.seconds = new Audio("/a.mp3").duration', 'audio or video'],
  ['a missing member is read', 'window.color = document.bgColor', 'bgColor'],
  [
    'a worker opens a channel to its page',
    'new Worker("data:text/javascript,try { new BroadcastChannel(1) } catch {}")',
    'BroadcastChannel',
  ],
  ['media is awaited', 'new Audio("/a.mp3").onloadedmetadata = () => {}', 'audio or video'],
  [
    'content follows from the pixels of text',
    'const pen = document.createElement("canvas").getContext("2d"); pen.fillText("Owl", 2, 12); out.textContent = pen.getImageData(0, 0, 9, 9).data.some(Boolean)',
    'read a canvas',
  ],
  ['a missing method is called', 'try { document.caretRangeFromPoint(1, 1) } catch {}', 'caretRangeFromPoint'],
  ['a missing built-in is tested for', 'out.textContent = typeof Temporal', 'Temporal'],

  ['a missing built-in is used', 'out.textContent = Temporal.Now.instant()', 'Temporal'],
])('moves up when %s', async (_name, script, reason) => {
  expect(await warningsOf(script)).toContain(reason);
});

test.each([
  ['a size is written', 'out.textContent = a.offsetWidth'],
  ['WebGL is only tested for', 'out.textContent = !!document.createElement("canvas").getContext("webgl")'],
  ['an optional feature is tested for', 'window.watcher = window.CloseWatcher ?? Object'],
  [
    'a canvas is only drawn on',
    'document.createElement("canvas").getContext("2d").fillRect(0, 0, 1, 1); out.textContent = "x"',
  ],
  [
    'fonts are tested on a canvas',
    'const c = document.createElement("canvas").getContext("2d"); c.fillText("a", 0, 0); window.has = c.getImageData(0, 0, 1, 1).data[0]',
  ],
  [
    'two drawings of text are compared, and a script is added to the head',
    'const c = document.createElement("canvas"), look = (text) => (c.getContext("2d").fillText(text, 0, 0), c.toDataURL()); if (look("a") === look("b")) document.head.append(document.createElement("script"))',
  ],
  [
    'features are tested for and not used',
    'out.textContent = [typeof Worker, "WebSocket" in window, !!window.indexedDB]',
  ],
])('stays when %s', async (_name, script) => {
  expect(await warningsOf(script)).toBe('');
});

test('a static page whose text depends on the size of a container is read on dom', async () => {
  const css =
    'div { container-type: inline-size; width: 200px } @container (width < 300px) { .wide { display: none } }';
  const site = await serve({ '/': html(`<style>${css}</style><div><p class="wide">wide</p><p>always</p></div>`) });
  const browser = createBrowser();
  const row = await browser.fetch(site.base, { dump: 'markdown' }).finally(() => browser.close());
  expect([row.engine, row.content?.trim()]).toEqual(['dom', 'always']);
});
