// Pages that log what they see. Each `log` is Chromium's, and the suite checks that too where Chromium is installed.
import { createHash } from 'node:crypto';
import { css, js, json, type Route, redirect } from '../../../test/support/index.js';

export interface Case {
  id: string;
  /** It follows a script that defines `log`. OTHER stands for a second origin with the same routes. */
  page: string;
  routes?: Record<string, Route>;
  log: string[];
}

const hashOf = (text: string) => createHash('sha256').update(text).digest('base64');
const slow = (body: string, delay = 80) => ({ ...js(body), delay });
const framed = (body: string) => `<!doctype html><body>${body}`;
/** Long enough to be compiled as a script where it can be. */
const PADDING = `/*${' '.repeat(5000)}*/`;

export const cases: Case[] = [
  {
    id: 'scripts and events come in order',
    page: `<script defer src="/defer.js"></script><script type="module">log('module', document.readyState)</script>
      <script src="/block.js"></script><p id="late"></p><script>log('inline', !!window.late);
      document.onreadystatechange = () => log(document.readyState);
      addEventListener('DOMContentLoaded', () => log('DOMContentLoaded'));
      onload = (event) => log('load', event.target === document)</script>`,
    routes: { '/defer.js': js(`log('defer')`), '/block.js': slow(`log('block', !!window.late)`) },
    log: [
      'block false',
      'inline true',
      'interactive',
      'defer',
      'module interactive',
      'DOMContentLoaded',
      'complete',
      'load true',
    ],
  },
  {
    id: 'top-level declarations are shared as in one global scope',
    page: `<script>var a = 1; let b = 2; const c = 3; class D {} function e() {}</script>
      <script>log(a, b++, c, typeof D, window.a, window.b, typeof window.e, delete window.a)</script>
      <script>onerror = (text) => { log(/already been declared/.test(text)); return true }</script><script>let b; log('no')</script>
      <script>'use strict'; var f = this === window</script><script>log(b, f, typeof missing)</script>`,
    log: ['1 2 3 function 1 undefined function false', 'true', '3 true undefined'],
  },
  {
    id: 'microtasks run after a script, and not inside one',
    page: `<script id="s">Promise.resolve().then(() => log('microtask', document.currentScript?.id));
      const inner = document.createElement('script'); inner.text = 'log("inner")'; document.head.append(inner); log('outer')</script>
      <script>log('next')</script>`,
    log: ['inner', 'outer', 'microtask s', 'next'],
  },
  {
    id: 'injected scripts keep their order when async is false',
    page: `<script>for (const name of ['first', 'second', 'absent']) {
      const script = document.createElement('script'); script.async = false; script.src = '/' + name + '.js';
      script.onload = script.onerror = (event) => log(event.type, name); document.head.append(script) }
      onload = () => log('load')</script>`,
    routes: { '/first.js': slow(`log('first')`), '/second.js': js(`log('second')`) },
    log: ['first', 'load first', 'second', 'load second', 'error absent', 'load'],
  },
  {
    id: 'only some ways of making a script run it',
    page: `<div id="box"></div><template id="t"><script>log('template')</script></template>
      <script type="text/plain">log('data')</script><script nomodule>log('nomodule')</script><svg><script>log('svg')</script></svg>
      <script>const markup = (word) => '<script>log("' + word + '")<\\/script>';
      box.innerHTML = markup('innerHTML'); box.append(box.firstChild.cloneNode(true));
      box.append(document.createRange().createContextualFragment(markup('range')), t.content.cloneNode(true));
      box.append(new DOMParser().parseFromString(markup('parser'), 'text/html').querySelector('script'));
      const empty = box.appendChild(document.createElement('script')); empty.text = 'log("filled")'; empty.text = 'log("again")'</script>`,
    log: ['svg', 'range', 'template', 'filled'],
  },
  {
    id: 'document.write inserts at the parser',
    page: `<div id="box"><script>document.write('<b>one'); log(box.lastChild.nodeName); document.write('</b><script src="/w.js"><\\/script><i>three</i>');
      document.write('<u>four</u>'); log(box.querySelector('i'))</script><s>five</s></div>
      <script>log([...box.querySelectorAll(':not(script)')].map((one) => one.textContent))</script><script async src="/async.js"></script>`,
    routes: {
      '/w.js': js(`document.write('<script>document.write("<em>two</em>")<\\/script>')`),
      '/async.js': slow(`document.write('gone'); log(!!window.box)`),
    },
    log: ['B', 'null', 'one,two,three,four,five', 'true'],
  },
  {
    id: 'document.write after load replaces the document',
    page: `<p id="old"></p><script>onload = () => setTimeout(() => { document.write('<p id="fresh">new</p><script>log("ran")<\\/script>');
      document.close(); log(typeof old, fresh.textContent) })</script>`,
    log: ['ran', 'undefined new'],
  },
  {
    id: 'misnested markup is mended in documents and fragments',
    page: `<div id="a"><b>1<p>2</b>3</p><table>x<tr><td>y</table></div><table><tbody id="rows"></tbody></table><svg id="s"></svg>
      <script>log(a.innerHTML); rows.innerHTML = '<td>cell'; rows.insertAdjacentHTML('afterbegin', '<tr><th>&lt;'); log(rows.outerHTML);
      s.innerHTML = '<linearGradient xlink:href="#a"/>'; log(s.firstChild.namespaceURI, s.innerHTML);
      const t = document.createElement('template'); t.innerHTML = '<tr><td a="&quot;&nbsp;"><br>'; log(t.childNodes.length, t.innerHTML);
      a.firstChild.outerHTML = '<i>i</i><!--c-->'; log(a.childNodes[1].nodeType)</script>`,
    log: [
      '<b>1</b><p><b>2</b>3</p>x<table><tbody><tr><td>y</td></tr></tbody></table>',
      '<tbody id="rows"><tr><th>&lt;</th></tr><tr><td>cell</td></tr></tbody>',
      'http://www.w3.org/2000/svg <linearGradient xlink:href="#a"></linearGradient>',
      '0 <tr><td a="&quot;&nbsp;"><br></td></tr>',
      '8',
    ],
  },
  {
    id: 'a template declares a shadow root',
    page: `<div id="host"><template shadowrootmode="open"><b>in</b><script>log('ran')</script></template>out</div>
      <script>log(host.shadowRoot.firstChild.outerHTML, host.innerHTML)</script>`,
    log: ['ran', '<b>in</b> out'],
  },
  {
    id: 'XML is parsed and serialized',
    page: `<script>const parse = (text) => new DOMParser().parseFromString(text, 'text/xml');
      const feed = parse('<?xml version="1.0"?><Feed xmlns="urn:a" xmlns:m="urn:m"><m:Item m:id="1">a &amp; &#x62;<![CDATA[<c>]]></m:Item><e/></Feed>');
      const item = feed.getElementsByTagNameNS('urn:m', 'Item')[0];
      log(item.tagName, item.textContent, item.getAttributeNS('urn:m', 'id'), new XMLSerializer().serializeToString(feed.documentElement));
      log(['<a><b></a>', '<a>&nbsp;</a>', 'text', '<a/>'].map((text) => !!parse(text).querySelector('parsererror')))</script>`,
    log: [
      'm:Item a & b<c> 1 <Feed xmlns="urn:a" xmlns:m="urn:m"><m:Item m:id="1">a &amp; b<![CDATA[<c>]]></m:Item><e/></Feed>',
      'true,true,true,false',
    ],
  },
  {
    id: 'modules have cycles, scopes, JSON and top-level await',
    page: `<script type="importmap">{"imports":{"lib/":"/lib/","x":"/x1.js"},"scopes":{"/lib/":{"x":"/x2.js"}}}</script>
      <script type="module">import { a } from 'lib/a.js'; import x from 'x'; import data from '/data.json' with { type: 'json' };
      log(a(), x, data.n, import.meta.resolve('lib/z').endsWith('/lib/z'), this)</script><script type="module">import 'lib/a.js'</script>`,
    routes: {
      '/lib/a.js': js(
        `import { b } from './b.js'; export const a = () => b(); export let late; await 0; late = 'late'; log('once')`,
      ),
      '/lib/b.js': js(`import { late } from './a.js'; import x from 'x'; export const b = () => late + x`),
      '/x1.js': js('export default 1'),
      '/x2.js': js('export default 2'),
      '/data.json': json({ n: 5 }),
    },
    log: ['once', 'late2 1 5 true undefined'],
  },
  {
    id: 'a large module keeps the rules of a module',
    page: `<script type="module" src="/plain.js"></script><script type="module" src="/waits.js"></script>`,
    routes: {
      '/plain.js': js(
        `${PADDING} var own = 1; try { Object.freeze({}).x = 1 } catch (error) { log(error.name, this, window.own, document.currentScript) }`,
      ),
      '/waits.js': js(`${PADDING} log(await (Promise.resolve('awaited')))`),
    },
    log: ['TypeError undefined undefined null', 'awaited'],
  },
  {
    id: 'import() works from every kind of code, and fails as the page’s own error',
    page: `<script src="/dir/classic.js"></script><script>onload = async () => {
      log((await load()).default, (await eval('import("/dir/m.js")')).default, (await import('data:text/javascript,export default 7')).default);
      log((await import(URL.createObjectURL(new Blob(['export default 8'], { type: 'text/javascript' })))).default);
      for (const name of ['/absent.js', 'bare', '/broken.js', '/throws.js', '/text.js', '/unlinked.js', 'node:fs'])
        await import(name).catch((error) => log(error.name, error instanceof Error)) }</script>`,
    routes: {
      '/dir/classic.js': js(`const load = () => import('./m.js')`),
      '/dir/m.js': js('export default 6'),
      '/broken.js': js('export {'),
      '/throws.js': js('throw new RangeError()'),
      '/text.js': 'export default 1',
      '/unlinked.js': js(`import { none } from '/dir/m.js'`),
    },
    log: [
      '6 6 7',
      '8',
      'TypeError true',
      'TypeError true',
      'SyntaxError true',
      'RangeError true',
      'TypeError true',
      'SyntaxError true',
      'TypeError true',
    ],
  },
  {
    id: 'errors reach the window and stop only their own script',
    page: `<script>addEventListener('error', (event) => log(event.error?.name)); onunhandledrejection = (event) => log('rejected', event.reason)</script>
      <script>null.x</script><script>(</script><script>Promise.reject('why'); Promise.reject('no').catch(() => {}); setTimeout(() => { throw new RangeError() }, 100)</script>`,
    log: ['TypeError', 'SyntaxError', 'rejected why', 'RangeError'],
  },
  {
    id: 'timers run in order, with their arguments',
    page: `<script>setTimeout(log, 150, 'last'); setTimeout('log("text")'); clearTimeout(setTimeout(log, 0, 'cleared')); queueMicrotask(() => log('microtask'));
      setTimeout(() => { let n = 0; const id = setInterval(() => { log('tick', ++n); if (n === 2) clearInterval(id) }) });
      cancelAnimationFrame(requestAnimationFrame(() => log('cancelled')))</script>`,
    log: ['microtask', 'text', 'tick 1', 'tick 2', 'last'],
  },
  {
    id: 'a chain of short timers that only ends in a change is waited for',
    page: `<script>let left = 12; (function step() { left-- ? setTimeout(step) : requestAnimationFrame(() => log('done')) })()</script>`,
    log: ['done'],
  },
  {
    id: 'a frame of another origin cannot take the tab away',
    page: `<iframe src="OTHER/kid" onload="log('stayed')"></iframe>`,
    routes: { '/kid': framed(`<script>try { top.location = '/echo' } catch {}</script>`) },
    log: ['stayed'],
  },
  {
    id: 'a poll sees what a later timer or script has brought',
    page: `<script>function when(test, word) { const id = setInterval(() => { if (test()) { log(word); clearInterval(id) } }, 40) }
      setTimeout(() => { window.a = true }, 300); when(() => window.a, 'timer'); when(() => window.b, 'script')</script><script async src="/b.js"></script>`,
    routes: { '/b.js': slow('setTimeout(() => { b = true }, 400)', 300) },
    log: ['timer', 'script'],
  },
  {
    id: 'retries are waited for',
    page: `<script>(async () => { for (let n = 0; n < 5; n++) { await fetch('/busy'); await new Promise((go) => setTimeout(go, 20)) } log('gave up') })()</script>`,
    routes: { '/busy': { status: 503 } },
    log: ['gave up'],
  },
  {
    id: 'a timer after a slow response is waited for',
    page: `<script>setTimeout(async () => { await fetch('/slow'); setTimeout(() => log('done'), 100) })</script>`,
    routes: { '/slow': { body: 'x', delay: 1200 } },
    log: ['done'],
  },
  {
    id: 'elements are found by id and name',
    page: `<form name="f"><input name="q"></form><p id="two"></p><p id="two"></p><p id="mine"></p><p id="alert"></p>
      <script>var mine = 1; log(f.tagName, document.f.q.name, two.length, mine, typeof alert, 'f' in window, window instanceof Window, String(window));
      f.remove(); log(typeof f, document.f)</script>`,
    log: ['FORM q 2 1 function true true [object Window]', 'undefined undefined'],
  },
  {
    id: 'history and location move within the document',
    page: `<script>onpopstate = (event) => log('popstate', JSON.stringify(event.state), location.pathname + location.search);
      onhashchange = () => { log('hashchange', location.hash); if (location.hash) history.go(-2) };
      onload = () => setTimeout(() => { history.pushState({ n: 1 }, '', '/a?x'); history.pushState({ n: 2 }, '', 'b'); log(history.state.n, document.URL.endsWith('/b'));
      try { history.pushState(0, '', 'OTHER/') } catch (error) { log(error.name) } location.hash = 'h' })</script>`,
    log: ['2 true', 'SecurityError', 'popstate null /b', 'hashchange #h', 'popstate {"n":1} /a?x'],
  },
  {
    id: 'URLs, text codecs and base64',
    page: `<script>const url = new URL('../é?a=1+2&b#c', 'https://Example.com:443/x/y/'); url.searchParams.append('c', '~ &'); url.port = 8;
      log(url, url.searchParams.get('a'), URL.canParse('nope'), new URLSearchParams({ z: 1 })); url.search = 'k=v'; log([...url.searchParams]);
      const decoder = new TextDecoder(), bytes = new TextEncoder().encode('a€');
      log(bytes, decoder.decode(bytes.subarray(0, 2), { stream: true }) + decoder.decode(bytes.subarray(2)), new TextDecoder('latin1').decode(Uint8Array.of(128)));
      log(btoa('é'), atob('6Q')); try { btoa('€') } catch (error) { log(error.name) }</script>`,
    log: [
      'https://example.com:8/x/%C3%A9?a=1+2&b=&c=%7E+%26#c 1 2 false z=1',
      'k,v',
      '97,226,130,172 a€ €',
      '6Q== é',
      'InvalidCharacterError',
    ],
  },
  {
    id: 'cookies and storage',
    page: `<script>document.cookie = 'a=1'; log(document.cookie); localStorage.k = 1; localStorage.setItem('__proto__', 'p'); sessionStorage.setItem('s', {});
      log(localStorage.getItem('k'), localStorage.length, Object.keys(sessionStorage), sessionStorage.s, localStorage.none, localStorage.getItem('none'));
      try { localStorage.big = 'x'.repeat(6e6) } catch (error) { log(error.name) } delete localStorage.k; log('k' in localStorage);
      fetch('/set').then(() => log(document.cookie))</script>`,
    routes: { '/set': { headers: { 'set-cookie': ['b=2', 'c=3; HttpOnly'] } } },
    log: ['a=1', '1 2 s [object Object] undefined null', 'QuotaExceededError', 'false', 'a=1; b=2'],
  },
  {
    id: 'a stylesheet that a script adds fires load or error',
    page: `<script>const add = (href) => new Promise((done) => { const link = Object.assign(document.createElement('link'), { rel: 'stylesheet', href });
      document.head.append(link); link.onload = link.onerror = (event) => done(event.type) });
      Promise.all([add('/a.css'), add('/absent.css')]).then(log)</script>`,
    routes: { '/a.css': css('p { color: red }') },
    log: ['load,error'],
  },
  {
    id: 'a script is decoded as its header says, and follows redirects',
    page: '<script src="/moved.js"></script>',
    routes: {
      '/moved.js': redirect(302, '/latin.js'),
      '/latin.js': {
        headers: { 'content-type': 'text/javascript; charset=iso-8859-1' },
        body: Buffer.from('log("caf\xe9")', 'latin1'),
      },
    },
    log: ['café'],
  },
  {
    id: 'a frame of the same origin is open to its parent',
    page: `<iframe id="f" name="kid" src="/kid" onload="log('frame', f.contentDocument.body.firstChild.id, kid.value, frames[0] === f.contentWindow, length)"></iframe>
      <script>onmessage = (event) => log(event.data.n, event.source === f.contentWindow, event.origin === origin); onload = () => { log('load'); kid.send() }</script>`,
    routes: {
      '/kid': framed(
        `<p id="p"></p><script>var value = 4; parent.log(name, frameElement.id, top === parent, top === self); function send() { parent.postMessage({ n: 1 }, '*') }</script>`,
      ),
    },
    log: ['kid f true false', 'frame p 4 true 1', 'load', '1 true true'],
  },
  {
    id: 'a frame of another origin only exchanges messages',
    page: `<iframe id="f" src="OTHER/kid"></iframe><script>onmessage = (event) => log(event.data, event.origin === 'OTHER', event.source === f.contentWindow);
      onload = () => { try { f.contentWindow.document } catch (error) { log(error.name, f.contentDocument) }
      f.contentWindow.postMessage('wrong', origin); f.contentWindow.postMessage(new Map([[1, 'map']]), 'OTHER') }</script>`,
    routes: {
      '/kid': framed(
        `<script>onmessage = (event) => { try { parent.location.href } catch (error) { event.source.postMessage([event.data.get(1), error.name, frameElement], event.origin) } }</script>`,
      ),
    },
    log: ['SecurityError null', 'map,SecurityError, true true'],
  },
  {
    id: 'blank, srcdoc and sandboxed frames',
    page: `<body><script>const blank = document.createElement('iframe'); blank.onload = () => { log('blank'); blank.onload = null }; document.body.append(blank);
      const inner = blank.contentDocument; log(inner.body.tagName, blank.contentWindow.Array === Array, inner.baseURI === document.baseURI);
      inner.open(); inner.write('<p>written</p><script>parent.log(document.body.firstChild.textContent)<\\/script>'); inner.close();
      document.body.append(inner.querySelector('p')); blank.remove(); log(document.querySelector('p').textContent, blank.contentWindow, length);
      const heard = []; onmessage = (event) => heard.push(event.data + ' ' + (event.origin === 'null')) === 2 && log(heard.sort())</script>
      <iframe sandbox srcdoc="<script>parent.postMessage('never', '*')</script>"></iframe>
      <iframe sandbox="allow-scripts" srcdoc="<script>try { parent.document } catch { parent.postMessage('sandboxed', '*') }</script>"></iframe>
      <iframe srcdoc="<script>parent.postMessage(location.href, '*')</script>"></iframe>`,
    log: ['blank', 'BODY false true', 'written', 'written null 0', 'about:srcdoc false,sandboxed true'],
  },
  {
    id: 'a form posts into a frame',
    page: `<form id="form" action="/echo" method="post" target="sink"><input name="q" value="é"></form><iframe id="f" name="sink"></iframe>
      <script>f.onload = () => log(sink.document.getElementById('body').textContent); form.submit()</script>`,
    log: ['q=%C3%A9'],
  },
  {
    id: 'another origin’s responses stay closed',
    page: `<script>onerror = (text) => { log(/secret/.test(text)); return true }</script><script src="OTHER/secret.js"></script><script>(async () => {
      await fetch('OTHER/secret.js').catch((error) => log(error.name)); const opaque = await fetch('OTHER/secret.js', { mode: 'no-cors' });
      log(opaque.type, opaque.status, (await opaque.text()).length); await fetch('file:///lp-absent').catch((error) => log(error.name)) })()</script>`,
    routes: { '/secret.js': js('secret') },
    log: ['false', 'TypeError', 'opaque 0 0', 'TypeError'],
  },
  {
    id: 'a content security policy decides which scripts run',
    page: `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'self' OTHER/lib/ 'nonce-n' 'sha256-${hashOf('log("hash")')}' 'unsafe-inline' 'unsafe-eval'">
      <script>log('inline')</script><script nonce="n">log('nonce')</script><script>log("hash")</script>
      <script src="/a.js"></script><script src="OTHER/a.js"></script><script src="OTHER/lib/b.js"></script>`,
    routes: { '/a.js': js(`log('a')`), '/lib/b.js': js(`log('b')`) },
    log: ['nonce', 'hash', 'a', 'b'],
  },
  {
    id: 'a content security policy covers handlers, strings, imports, frames and connections',
    page: `<meta http-equiv="Content-Security-Policy" content="script-src 'self' 'nonce-n'; connect-src 'self'">
      <body onload="log('handler')"><a href="javascript:log('url')">a</a><iframe srcdoc="<script>parent.log('frame')</script>"></iframe>
      <script nonce="n">document.querySelector('a').click(); setTimeout('log("timer")');
      for (const run of [() => eval('1'), () => Function('1'), () => (async () => {}).constructor('1'), () => new WebAssembly.Module(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0))])
        try { run() } catch (error) { log(error.name) }</script>
      <script type="module" src="/m.js" data-other="OTHER/a.js"></script>`,
    routes: {
      '/m.js': js(`const { other } = document.querySelector('[data-other]').dataset;
        await fetch(other, { mode: 'no-cors' }).catch(({ name }) => log('fetch', name));
        log((await fetch('/a.js')).ok, (await import('/a.js')).default)`),
      '/a.js': js('export default 1'),
    },
    log: ['EvalError', 'EvalError', 'EvalError', 'CompileError', 'fetch TypeError', 'true 1'],
  },
  {
    id: 'a page hears that it is about to be left',
    page: `<script>onbeforeunload = () => { sessionStorage.left = 'told' };
      onload = () => setTimeout(() => { if (location.search) log(sessionStorage.left); else location.search = 'next' })</script>`,
    log: ['told'],
  },
  {
    id: 'a script must match its integrity attribute',
    page: `<script src="/a.js" integrity="sha256-${hashOf('other')}" onerror="log('refused')"></script>
      <script src="/a.js" integrity="sha256-${hashOf('log(1)')}"></script>`,
    routes: { '/a.js': js('log(1)') },
    log: ['refused', '1'],
  },
  {
    id: 'a stylesheet is imported as a module',
    page: `<script type="module">import sheet from '/a.css' with { type: 'css' }; log(sheet.cssRules[0].selectorText)</script>`,
    routes: { '/a.css': css('p { color: red }') },
    log: ['p'],
  },
  {
    id: 'WebAssembly compiles',
    page: `<script>WebAssembly.instantiateStreaming(fetch('/empty.wasm')).then(({ instance }) => log(instance instanceof WebAssembly.Instance))</script>`,
    routes: {
      '/empty.wasm': {
        headers: { 'content-type': 'application/wasm' },
        body: Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0),
      },
    },
    log: ['true'],
  },
  {
    id: 'a page that rewrites the built-ins is still read',
    page: `<script>Array.prototype.toJSON = () => 'junk';
      Object.defineProperty(Object.prototype, 'toJSON', { value: [].toJSON, configurable: true }); const Native = Promise; Promise = undefined;
      var URL = 'mine', Event = {}, History = {}, DOMException; function Map() {} history.pushState({}, '', '#a');
      fetch('/echo').then((response) => { document.body.innerHTML = '<p>x</p>'; log(response.status, document.body.firstChild.tagName);
      delete Array.prototype.toJSON; delete Object.prototype.toJSON; Promise = Native })</script>`,
    log: ['200 P'],
  },
  {
    id: 'a script that navigates stops the parser',
    page: `<script>if (!location.search) { sessionStorage.ran = 'first'; location.replace('?next') } else log(sessionStorage.ran)</script>
      <script>sessionStorage.ran = 'second'</script>`,
    log: ['first'],
  },
];
