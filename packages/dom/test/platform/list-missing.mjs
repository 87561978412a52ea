// Lists the globals and members that the installed Chromium has and the `dom` engine lacks, in signals/missing.json.
// Touching one of them then raises a signal. It needs a build without stand-ins, so it empties the list and builds:
//   node packages/dom/test/platform/list-missing.mjs

import { execSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { runInNewContext } from 'node:vm';

const NEWER_BUILT_INS = [
  'Temporal',
  'Float16Array',
  'DisposableStack',
  'AsyncDisposableStack',
  'SuppressedError',
  'Iterator',
];
const FILE = new URL('../../src/realm/signals/missing.json', import.meta.url);

/** By holder, the names that it has. A method's ends in `()`. */
function surface() {
  const names = (holder) =>
    Object.entries(Object.getOwnPropertyDescriptors(holder))
      .filter(([name]) => !/^(on[a-z]+|[A-Z_\d]+|__.*|constructor|prototype|arguments|caller|\$.*)$/.test(name))
      .map(([name, { value }]) => (typeof value === 'function' ? `${name}()` : name));
  const found = { window: names(window) };
  for (const name of Object.getOwnPropertyNames(window).filter((key) => /^[A-Z]/.test(key))) {
    const value = window[name];
    if (Object(value) !== value) continue;
    found[`${name}.`] = names(value);
    if (value.prototype) found[name] = names(value.prototype);
  }
  return found;
}

/** Keeps what is absent here. */
function lacking(all) {
  const bare = (name) => name.replace('()', '');
  const absentGlobal = (name) => !(name in window);
  const samples = {
    Document: document,
    Navigator: navigator,
    Screen: screen,
    Location: location,
    History: history,
    Performance: performance,
  };
  const found = { window: all.window.filter((name) => absentGlobal(bare(name))) };
  for (const [holder, names] of Object.entries(all)) {
    const owner = holder.replace('.', '');
    if (holder === 'window' || absentGlobal(owner)) continue;
    const target = holder.endsWith('.') ? window[owner] : (samples[owner] ?? window[owner].prototype ?? {});
    // A class of lp's may keep a member on its instances, where the stand-in is then hidden.
    const absent = names.filter((name) => !(bare(name) in target));
    if (absent.length > 0) found[holder] = absent;
  }
  return found;
}

const server = createServer((_request, response) =>
  response.setHeader('content-type', 'text/html').end('<!doctype html>'),
).listen(0, '127.0.0.1');
await once(server, 'listening');

async function evaluate(engine, expression) {
  const browser = createBrowser({ engine });
  try {
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${server.address().port}`);
    return await page.evaluate(expression);
  } finally {
    await browser.close();
  }
}

const build = () =>
  execSync('npm run build', {
    cwd: new URL('../../../core', import.meta.url),
    env: { ...process.env, LP_BUILD_JS_ONLY: '1' },
  });
writeFileSync(FILE, JSON.stringify({ window: '', withoutStandIn: '' }));
build();
const { createBrowser } = await import('@lp/core');
const all = await evaluate('browser', `(${surface})()`);
const missing = await evaluate('dom', `(${lacking})(${JSON.stringify(all)})`);
server.close();
// The language's own built-ins are those of a bare context, and the newer globals named here.
const builtIns = [...runInNewContext('Object.getOwnPropertyNames(globalThis)'), ...NEWER_BUILT_INS];
const isBuiltIn = (name) => builtIns.includes(name.replace(/\W/g, ''));
const language = missing.window.filter(isBuiltIn);
missing.window = missing.window.filter((name) => !isBuiltIn(name));
for (const holder of Object.keys(missing).filter(isBuiltIn)) {
  language.push(...missing[holder]);
  delete missing[holder];
}
// A page also reaches classes that have no global here, such as an SVG element's lists.
const unnamed = missing.window.map((name) => name.replace('()', '')).filter((name) => /^(SVG|CSS|DOM)/.test(name));
language.push(...unnamed.flatMap((name) => all[name]?.filter((member) => member.endsWith('()')) ?? []));
missing.withoutStandIn = [...new Set(language.map((name) => name.replace('()', '')))];
const lists = Object.entries(missing).map(([holder, names]) => [holder, ` ${names.sort().join(' ')} `]);
writeFileSync(FILE, `${JSON.stringify(Object.fromEntries(lists.sort()), null, 2)}\n`);
build();
