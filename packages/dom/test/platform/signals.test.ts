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
