import { createBrowser } from '@lp/core';
import { afterAll, describe, expect, test } from 'vitest';
import { html, json, needs, serve } from '../../../../test/support/index.js';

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

const LAYOUT = 'measured its layout';

test.each([
  ['a size is written', 'out.textContent = Math.floor(a.offsetWidth / 7)', LAYOUT],
  [
    'a size picks the words',
    'const { height } = a.getBoundingClientRect(), n = height % 2; out.textContent = ["even", "odd"][n]',
    LAYOUT,
  ],
  [
    'a size is used in a timer',
    'const w = a.clientWidth; setTimeout(() => { out.textContent = "x".repeat(w / 100) }, 20)',
    LAYOUT,
  ],
  [
    'a size is used after a request',
    'const w = a.clientWidth; fetch("/data").then((r) => r.json()).then((t) => { out.textContent = t.slice(w % 3) })',
    LAYOUT,
  ],
  [
    'a size turns up in an unrelated task',
    'let w; setTimeout(() => { out.textContent = w }, 20); w = a.offsetHeight',
    LAYOUT,
  ],
  ['the guess skips a branch that writes', 'if (a.offsetHeight < 40) out.textContent = "short"', LAYOUT],
  [
    'overflow shows a button',
    'const more = document.querySelector("button"), over = a.scrollHeight > a.clientHeight; setTimeout(() => more.toggleAttribute("hidden", !over))',
    LAYOUT,
  ],
  ['positions are subtracted', 'const gap = b.offsetLeft - a.offsetLeft; out.append(gap)', LAYOUT],
  ['a computed width is written', 'out.textContent = parseFloat(getComputedStyle(a).width) + 1', LAYOUT],
  ['text is fitted in a loop', 'for (let size = 20; a.scrollHeight !== 1; size--);', LAYOUT],
  [
    'a resize observer writes',
    'new ResizeObserver(([e]) => { out.textContent = e.contentRect.width > 9 ? "wide" : "" }).observe(a)',
    LAYOUT,
  ],
  [
    'an element in view loads more',
    'new IntersectionObserver(async () => { out.textContent = await (await fetch("/data")).json() }).observe(b)',
    'come into view',
  ],
  [
    'an observer reveals text with a class',
    'document.head.innerHTML = "<style>#b:not(.in) { visibility: hidden }</style>"; new IntersectionObserver(() => b.classList.add("in")).observe(b)',
    'come into view',
  ],
  [
    'a canvas is read',
    'try { document.createElement("canvas").getContext("2d").getImageData(0, 0, 1, 1) } catch {}',
    'read a canvas',
  ],
  [
    'WebGL is tested for',
    'out.textContent = document.createElement("canvas").getContext("webgl") ? "3D" : "flat"',
    'WebGL',
  ],
  ['a worker starts inside try', 'if ("Worker" in window) try { new Worker("/w.js") } catch {}', 'started a worker'],
  ['a socket opens', 'new WebSocket("ws://" + location.host)', 'opened a WebSocket'],
  ['a database opens', 'if (window.indexedDB) indexedDB.open("d")', 'IndexedDB'],
  ['media is awaited', 'new Audio("/a.mp3").onloadedmetadata = () => {}', 'audio or video'],
  ['a missing method is called', 'try { document.caretRangeFromPoint(1, 1) } catch {}', 'caretRangeFromPoint'],
  [
    'an optional feature picks the words',
    'out.textContent = window.navigation ? "new" : "old"',
    'tested for navigation',
  ],
  ['a missing built-in is tested for', 'out.textContent = typeof Temporal', 'Temporal'],

  ['a missing built-in is used', 'out.textContent = Temporal.Now.instant()', 'Temporal'],
])('moves up when %s', async (_name, script, reason) => {
  expect(await warningsOf(script)).toContain(reason);
});

test.each([
  ['a reflow is forced', 'void a.offsetHeight; out.textContent = "x"'],
  ['a size is only tested for zero', 'if (a.offsetWidth || a.offsetHeight) out.textContent = "shown"'],
  [
    'a size goes into a style',
    'b.style.marginTop = a.offsetHeight + "px"; fetch("/data").then(() => { out.textContent = "x" })',
  ],
  ['a size picks a class', 'if (a.offsetWidth > 100) a.classList.add("wide");\nout.textContent = "x"'],
  ['content came before the measuring', 'out.textContent = "x"; const h = out.offsetHeight; a.className = h % 2'],
  [
    'an empty probe tests the browser',
    'const d = document.body.appendChild(document.createElement("span")), w = [d.offsetWidth]; d.remove(); out.textContent = "x"',
  ],
  ['the size follows from the styles', 'out.textContent = document.body.clientWidth'],
  [
    'a canvas is only drawn on',
    'document.createElement("canvas").getContext("2d").fillRect(0, 0, 1, 1); out.textContent = "x"',
  ],
  [
    'fonts are tested on a canvas',
    'const c = document.createElement("canvas").getContext("2d"); c.fillText("a", 0, 0); window.has = c.getImageData(0, 0, 1, 1).data[0]',
  ],
  ['the parser goes on after the script', 'window.h = [a.offsetHeight]</script><p>317 more words</p><script>'],
  [
    'features are tested for and not used',
    'out.textContent = [typeof Worker, "WebSocket" in window, !!window.indexedDB]',
  ],
])('stays when %s', async (_name, script) => {
  expect(await warningsOf(script)).toBe('');
});

test('scrolling moves up only a page that reacts to it', async () => {
  const scroll = (page) => page.scroll({ y: 500 });
  expect(await warningsOf('', scroll)).toBe('');
  expect(await warningsOf('addEventListener("scroll", () => {})', scroll)).toContain('reacts to scrolling');
});

test('a listener that uses a kept measurement moves up', async () => {
  const script =
    'const w = a.offsetWidth; a.onclick = () => out.append(w > 99 ? "wide" : "narrow"); b.onclick = () => out.append("x")';
  expect(await warningsOf(script, (page) => page.click('#b'))).toBe('');
  expect(await warningsOf(script, (page) => page.click('#a'))).toContain(LAYOUT);
});

test('a click on a container of controls moves up', async () => {
  expect(await warningsOf('a.onclick = () => {}', (page) => page.click('div'))).toContain('what a click lands on');
});

test.each([
  ['a.style.pointerEvents = "none"', true],
  ['out.style.cssText = "position: fixed; inset: 0"', true],
  ['document.body.appendChild(document.createElement("dialog")).showModal()', true],
  [
    'out.style.cssText = "position: fixed; inset: 0; z-index: 1"; a.style.cssText = "position: relative; z-index: 2"',
    false,
  ],
  ['out.style.cssText = "position: fixed; inset: 0; pointer-events: none"', false],
])('a click after %s moves up: %s', async (script, moves) => {
  expect(await warningsOf(script, (page) => page.click('#a'))).toEqual(
    moves ? expect.stringContaining('may cover') : '',
  );
});

describe.skipIf(!needs('chromium'))('in auto', () => {
  test('a write that holds a measurement is sent once, with the true value', async () => {
    const site = await siteWith(
      'b.style.width = "90px"; const w = b.getBoundingClientRect().width * 2; fetch("/data", { method: "POST", body: w })',
    );
    const browser = createBrowser();
    const { engine } = await browser.fetch(site.base).finally(() => browser.close());
    expect([engine, site.writes().map(({ body }) => body)]).toEqual(['browser', ['180']]);
  });
});
