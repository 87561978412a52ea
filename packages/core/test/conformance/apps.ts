import { expect } from 'vitest';
import { html, js, json } from '../../../../test/support/server.js';
import { type Case, text } from './case.js';

/** A page whose script ends by calling `done`. */
const pageOf = (script: string, body = '') =>
  html(
    `${body}<p id=out></p><script>const log = [], done = (...all) => { out.textContent = all.join(); out.className = 'done' }; ${script}</script>`,
  );

const says =
  (expected: string): Case['run'] =>
  async (page) => {
    await page.waitForSelector('.done', { timeout: 30_000 });
    expect(await text(page, '#out')).toBe(expected);
  };

const cases: Omit<Case, 'needs'>[] = [
  {
    id: 'a worker has a scope of its own, imports scripts and fetches',
    site: {
      '/': pageOf(`const worker = new Worker('/js/work.js', { name: 'w' });
        worker.onmessage = ({ data }) => done(...data, frames.length);
        worker.postMessage(new Map([['n', 21]]))`),
      '/js/work.js': js(`importScripts('twice.js');
        try { importScripts('throws.js') } catch (error) { var thrown = error.message }
        onmessage = async ({ data }) => postMessage([twice(data.get('n')), await (await fetch('price')).json(), thrown, name,
          typeof window, typeof document, typeof localStorage, self instanceof WorkerGlobalScope, location.pathname])`),
      '/js/twice.js': js('const twice = (n) => n * 2'),
      '/js/throws.js': js('throw new Error("no")'),
      '/js/price': json(7),
    },
    run: says('42,7,no,w,undefined,undefined,undefined,true,/js/work.js,0'),
  },
  {
    id: 'workers from a blob and from a module talk through a port',
    site: {
      '/': pageOf(`const url = URL.createObjectURL(new Blob(['onmessage = ({ ports: [port] }) => { port.onmessage = ({ data }) => postMessage(data) }']));
        const [hearer, teller, { port1, port2 }] = [new Worker(url), new Worker('/tell.js', { type: 'module' }), new MessageChannel()];
        URL.revokeObjectURL(url);
        hearer.onmessage = ({ data }) => done(data);
        hearer.postMessage(0, [port1]);
        teller.postMessage({ port: port2 }, { transfer: [port2] })`),
      '/tell.js': js(
        `import { word } from './word.js'; addEventListener('message', ({ data }) => data.port.postMessage(word))`,
      ),
      '/word.js': js(`export const word = 'owl'`),
    },
    run: says('owl'),
  },
  {
    id: "a worker's errors reach its owner, and one that has ended is silent",
    site: {
      '/': pageOf(`const ended = new Worker('/throws.js');
        ended.onmessage = () => log.push('heard');
        ended.terminate();
        try { new Worker('http://other.test/w.js') } catch (error) { log.push(error.name) }
        new Worker('/gone.js').onerror = (missing) => {
          new Worker('/throws.js').onerror = (event) => { event.preventDefault(); done(...log, missing.message, event.message) };
        }`),
      '/throws.js': js(`postMessage(1); throw new Error('no')`),
    },
    run: says('SecurityError,,Uncaught Error: no'),
  },
  {
    id: 'two connections share one shared worker',
    site: {
      '/': pageOf(`new SharedWorker('/count.js').port.onmessage = (first) => {
        new SharedWorker('/count.js').port.onmessage = (second) => done(first.data, second.data);
      }`),
      '/count.js': js('let count = 0; onconnect = ({ ports }) => ports[0].postMessage(++count)'),
    },
    run: says('1,2'),
  },
  {
    id: 'a router on the Navigation API takes links, forms and going back',
    site: {
      '/': pageOf(
        `navigation.addEventListener('navigate', (event) => event.intercept({ async handler() {
          log.push([event.navigationType, location.pathname, event.userInitiated && !!event.sourceElement, event.formData?.get('q')].join(' ').trim());
          done(...log);
        } }))`,
        '<a href=/basket>Basket</a><form method=post action=/order><button name=q value=owl>Buy</button></form>',
      ),
    },
    async run(page, site) {
      await page.click('a');
      await page.click('button');
      await page.back();
      await says('push /basket true,push /order true owl,traverse /basket false')(page, site);
      expect(site.seen.filter(({ path }) => path === '/basket' || path === '/order')).toEqual([]);
    },
  },
  {
    id: 'the Navigation API keeps state, and reports success, failure and cancellation',
    site: {
      '/': pageOf(`onload = () => setTimeout(async () => {
        for (const type of ['currententrychange', 'navigatesuccess', 'navigateerror']) navigation.addEventListener(type, () => log.push(type));
        navigation.onnavigate = (event) => (event.info === 'stop' ? event.preventDefault() : event.intercept({ handler: event.info }));
        const { key } = navigation.currentEntry;
        await navigation.navigate('/a', { state: { n: 1 } }).finished;
        log.push(navigation.currentEntry.getState().n, navigation.entries().length, navigation.canGoBack);
        await navigation.navigate('/b', { info: 'stop' }).finished.catch(({ name }) => log.push(name, location.pathname));
        await navigation.navigate('/c', { history: 'replace', info: () => Promise.reject('bad') }).finished.catch((reason) => log.push(reason));
        await navigation.traverseTo(key).finished;
        done(...log, location.pathname, navigation.canGoForward);
      })`),
    },
    run: says(
      'currententrychange,navigatesuccess,1,2,true,navigateerror,AbortError,/a,currententrychange,navigateerror,bad,currententrychange,navigatesuccess,/,true',
    ),
  },
];

export const apps: Case[] = [
  ...cases.map((each): Case => ({ ...each, needs: 'dom' })),
  {
    id: 'a page with a worker and a router moves to Chromium as it is',
    needs: 'browser',
    site: {
      '/': pageOf(
        `const worker = new Worker('/add.js');
        worker.onmessage = ({ data }) => done(data, location.pathname);
        navigation.onnavigate = (event) => event.intercept({ handler: () => worker.postMessage(2) })`,
        '<a href=/basket>Add</a>',
      ),
      '/add.js': js('let sum = 0; onmessage = ({ data }) => postMessage((sum += data))'),
    },
    async run(page) {
      await page.click('a');
      await page.screenshot();
      await page.click('a');
      await page.waitForScript(() => out.textContent === '4,/basket');
    },
  },
  {
    id: "a worker's write is sent once",
    needs: 'browser',
    site: {
      '/': pageOf(`new Worker('/send.js').onmessage = ({ data }) => done(data)`),
      '/send.js': js(
        `fetch('/order', { method: 'POST', body: Math.random() }).then(({ status }) => postMessage(status))`,
      ),
      '/order': '',
    },
    async run(page, site) {
      await says('200')(page, site);
      expect(site.seen.filter(({ path }) => path === '/order')).toHaveLength(1);
    },
  },
];
