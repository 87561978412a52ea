import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { html, js, needs, ROOT, serve } from '../../../test/support/index.js';
import { domBrowser, pageProcesses } from './support.js';

test('nothing of one page reaches the next', async () => {
  const site = await serve({
    '/': html('<script src="/shared.js"></script>'),
    '/shared.js': js(`let runs = (globalThis.left ?? 0) + 1; globalThis.left = runs;
      var seen = [[].marked, document.body.marked, fetch.marked, customElements.get('x-mark')].filter(Boolean).length;
      Array.prototype.marked = Element.prototype.marked = fetch.marked = true; customElements.define('x-mark', class extends HTMLElement {});
      setInterval(() => fetch('/tick' + location.search), 1)`),
  });
  const page = await domBrowser().newPage();
  await page.goto(`${site.base}/?first`);
  await page.goto(`${site.base}/?second`);
  expect(await page.evaluate('[runs, seen]')).toEqual([1, 0]);

  const ticks = (query: string) =>
    site.seen.filter((request) => request.path === '/tick' && request.query === query).length;
  const [first, second] = [ticks('first'), ticks('second')];
  await expect.poll(() => ticks('second'), { timeout: 60_000 }).toBeGreaterThan(second + 20);
  expect(ticks('first')).toBe(first);
});

test('no cookie or storage of one browser reaches another', async () => {
  const site = await serve({
    '/': html(
      `<script>var found = document.cookie + localStorage.length; document.cookie = 'a=1'; localStorage.a = 1</script>`,
    ),
  });
  for (const browser of [domBrowser(), domBrowser()]) {
    const page = await browser.newPage();
    await page.goto(site.base);
    expect(await page.evaluate('found')).toBe('0');
  }
});

test('every object that a page can get hold of is its own', async () => {
  const site = await serve({ '/': html('<script>1</script>'), '/m.js': js('export default import.meta') });
  const page = await domBrowser().newPage();
  await page.goto(site.base);
  const { foreign, count, stack } = await page.evaluate<{ foreign: string[]; count: number; stack: string }>(`
    const found = new Map([[window, 'window']]), foreign = [];
    const keep = (name) => (value) => { if (Object(value) === value && !found.has(value)) found.set(value, name) };
    const attempts = {
      importPromise: () => [import('/m.js')], meta: async () => (await import('/m.js')).default, refused: () => import('node:fs'),
      attributes: () => import('/m.js', { with: { other: 'x' } }), indirect: () => Promise.resolve('import("x")').then(eval),
      url: () => new URL('nope'), decoder: () => new TextDecoder('nope'), wasm: () => WebAssembly.compileStreaming(1), fetch: () => fetch('nope:'),
      overflow: () => { const errors = []; (function dive() { try { dive() } catch {} if (errors.length < 300) try { btoa('x'); errors.push(0) } catch (error) { errors.push(error) } })(); return errors },
      sites: () => { Error.prepareStackTrace = (_, sites) => [sites, sites.map((site) => [site.getThis(), site.getFunction()])];
        try { return new Error().stack } finally { delete Error.prepareStackTrace } },
    };
    for (const name in attempts) await Promise.resolve().then(attempts[name]).then(keep(name), keep(name));
    for (const [value, name] of found) {
      const parent = Object.getPrototypeOf(value);
      if (!parent && Object.hasOwn(value, 'hasOwnProperty') && value !== Object.prototype) foreign.push(Object.isFrozen(value) ? 'frozen ' + name : name);
      keep(name)(parent);
      for (const key of Reflect.ownKeys(value)) {
        const { value: item, get, set } = Reflect.getOwnPropertyDescriptor(value, key) ?? {};
        [item, get, set].forEach(keep(name));
        if (value === window && get) try { keep(String(key))(window[key]) } catch {}
      }
    }
    return { foreign, count: found.size, stack: new Error().stack }`);
  // Node 20.18 makes the promise of an `import()` in the process.
  expect(foreign.filter((name) => name !== 'frozen importPromise')).toEqual([]);
  expect(count).toBeGreaterThan(2000);
  expect(stack).not.toMatch(/dist|packages|file:/);
  expect(
    await page.evaluate('[typeof process, typeof require, typeof Deno, typeof lpBridge, typeof lpEntry].join()'),
  ).toMatch(/^(undefined,?){5}$/);
});

test.skipIf(process.platform !== 'linux')('the page process has no variables and is granted nothing', async () => {
  const site = await serve({ '/': html('<script>1</script>') });
  await (await domBrowser().newPage()).goto(site.base);
  const read = (name: string) => readFileSync(`/proc/${pageProcesses()[0]}/${name}`, 'utf8');
  expect(read('environ').replace(/^TZ=[^\0]*\0/, '')).toBe('');
  expect(read('cmdline')).toMatch(/--(experimental-)?permission/);
  expect(read('cmdline')).not.toContain('--allow');
});

for (const [runtime, path, ...flags] of [
  ['Node', process.execPath, '--input-type=module', '--eval'],
  ['Node 24', process.env.LP_NODE24, '--input-type=module', '--eval'],
  ['Deno', needs('deno'), 'eval'],
])
  test.skipIf(!path)(
    `on ${runtime}, an import() with no script behind it does not reach the runtime’s modules`,
    async () => {
      // Deno's refusal comes from its own loader, at a time that lp does not track. The interval keeps the wait alive.
      const site = await serve({
        '/': html(`<p id="out"></p><script>setInterval(() => {}, 20); Promise.resolve('import("node:os")').then(eval)
        .then(() => 'loaded', (error) => error.name).then((text) => { out.textContent = text })</script>`),
      });
      const program = `const { fetchPage } = await import('./packages/core/dist/index.js');
      console.log((await fetchPage('${site.base}', { engine: 'dom', waitSelector: '#out:not(:empty)', extract: { out: '#out' } })).data.out)`;
      const { stdout } = await promisify(execFile)(path, [...flags, program], { cwd: ROOT });
      expect(stdout.trim()).toBe('TypeError');
    },
  );
