import { once } from 'node:events';
import { createServer } from 'node:net';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { serve } from '../../../test/support/index.js';
import { collect } from '../src/body.js';
import { bytes, connect, rawServer } from './support.js';

const OK = 'HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok';

test('a closed port and an unknown name each get their own code', async () => {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  server.close();
  await expect(connect().open(`http://127.0.0.1:${port}`)).rejects.toMatchObject({
    code: 'connection',
    message: `127.0.0.1:${port} refused the connection.`,
  });
  await expect(connect({ resolveHost: async () => [] }).open('http://gone.test')).rejects.toMatchObject({
    code: 'dns',
  });
});

test.each([
  ['resets', (socket) => socket.resetAndDestroy(), 'connection'],
  [
    'sends less than it promised',
    (socket) => socket.end('HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\nshort'),
    'connection',
  ],
  [
    'breaks off a chunk',
    (socket) => socket.end('HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n9\r\nab'),
    'connection',
  ],
  [
    'ends its lines with a bare line feed',
    (socket) => socket.end('HTTP/1.1 200 OK\nContent-Length: 2\n\nok'),
    'bad_response',
  ],
  ['sends its length twice', (socket) => socket.end(OK.replace('\r\n', '\r\nContent-Length: 2\r\n')), 'bad_response'],
  ['sends a 100 unasked', (socket) => socket.end(`HTTP/1.1 100 Continue\r\n\r\n${OK}`), 'bad_response'],
  ['does not speak HTTP', (socket) => socket.end('SSH-2.0-OpenSSH\r\n'), 'bad_response'],
  [
    'calls plain text gzip',
    (socket) => socket.end(OK.replace('\r\n', '\r\nContent-Encoding: gzip\r\n')),
    'bad_response',
  ],
  [
    'announces a huge body',
    (socket) => socket.write('HTTP/1.1 200 OK\r\nContent-Length: 99999999999\r\n\r\n'),
    'body_too_large',
  ],
])('a server that %s', async (_, reply, code) => {
  const { base } = await rawServer(reply);
  await expect(connect().text(base)).rejects.toMatchObject({ code });
});

test.each([
  ['sends more than it promised', `${OK}and more`],
  ['sends early hints', `HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n${OK}`],
  ['ends the body by closing', 'HTTP/1.0 200 OK\r\n\r\nok'],
  ['sends 100 KB of headers', OK.replace('\r\n', `\r\nX-Long: ${'a'.repeat(100_000)}\r\n`)],
])('a server that %s still gives its page', async (_, reply) => {
  const { base } = await rawServer((socket) => socket.end(reply));
  const { text } = connect();
  expect([await text(base), await text(base)]).toEqual(['ok', 'ok']);
});

test.each([
  ['a tail', (packed) => Buffer.concat([packed, Buffer.from('<!-- cached -->')])],
  ['a bad checksum', (packed) => packed.fill(0, packed.length - 8)],
  [
    'a name in its header',
    (packed) => Buffer.concat([packed.subarray(0, 10).fill(8, 3, 4), Buffer.from('a.html\0'), packed.subarray(10)]),
  ],
])('a gzip body with %s is read, whole or as it comes', async (_, spoil) => {
  const body = spoil(gzipSync('ok'));
  const site = await serve({
    async '/'(_request, response) {
      response.writeHead(200, { 'content-encoding': 'gzip' });
      for (const byte of body) await new Promise((done) => response.write(Buffer.of(byte), () => setTimeout(done)));
      response.end();
    },
  });
  const { text, open } = connect();
  expect([await text(site.base), String(Buffer.from(await collect((await open(site.base)).chunks())))]).toEqual([
    'ok',
    'ok',
  ]);
});

test('an endless body stops at the limit', async () => {
  const { base } = await rawServer((socket) => {
    const pour = () => socket.write(Buffer.alloc(65_536), (error) => error || pour());
    socket.write('HTTP/1.1 200 OK\r\n\r\n', pour);
  });
  await expect(connect({}, { transferBytes: 3e6 }).text(base)).rejects.toMatchObject({ code: 'body_too_large' });
});

test('an unbounded request takes a body past the limit', async () => {
  const site = await serve({ '/': { body: Buffer.alloc(2000) } });
  const response = await connect({}, { transferBytes: 1000 }).open(site.base, { unbounded: true });
  expect(await collect(response.chunks())).toHaveLength(2000);
});

test('a body larger than the buffer arrives whole, by either way of reading', async () => {
  const site = await serve({ '/': { body: Buffer.alloc(5e6, 'a') } });
  const { open } = connect();
  const [first, second] = [await open(site.base), await open(site.base)];
  expect([(await collect(second.chunks())).length, (await first.bytes()).length]).toEqual([5e6, 5e6]);
});

test('a stall ends with the signal, before or after the headers', async () => {
  const site = await serve({ '/silent': () => undefined, '/open': { hang: true } });
  const { open } = connect();
  await expect(open(`${site.base}/silent`, { signal: AbortSignal.timeout(50) })).rejects.toMatchObject({
    code: 'timeout',
  });
  const controller = new AbortController();
  const body = (await open(`${site.base}/open`, { signal: controller.signal })).bytes();
  controller.abort();
  await expect(body).rejects.toMatchObject({ code: 'aborted' });
});

test('closing ends open requests and refuses new ones', async () => {
  const site = await serve({ '/': { hang: true } });
  const { network, open } = connect();
  const body = (await open(site.base)).bytes();
  await network.close();
  await expect(body).rejects.toMatchObject({ code: 'closed' });
  await expect(open(site.base)).rejects.toMatchObject({ code: 'closed' });
});

test.each([
  ['GET', 'ok', 2],
  ['POST', 'connection', 1],
  ['PUT', 'connection', 1],
  ['DELETE', 'connection', 1],
])('when a kept-alive socket dies under a %s, the result is %s', async (method, result, times) => {
  const { base, requests } = await rawServer((socket, count) => (count === 1 ? socket.write(OK) : socket.destroy()));
  const { text } = connect();
  await text(`${base}/first`);
  const body = method === 'GET' ? undefined : bytes('x');
  expect(await text(`${base}/second`, { method, body }).catch(({ code }) => code)).toBe(result);
  expect(requests.slice(1)).toEqual(Array(times).fill(`${method} /second`));
});

test.each([
  [undefined, 64],
  [{}, 6],
])('many requests at once share a bounded number of sockets: for the tab %j, %i', async (tab, most) => {
  const ports = new Set();
  const site = await serve({ '*': ({ path }, response) => ports.add(response.socket.remotePort) && path });
  const { text } = connect();
  const paths = Array.from({ length: 300 }, (_, index) => `/${index}`);
  expect(await Promise.all(paths.map((path) => text(site.base + path, { tab })))).toEqual(paths);
  expect(ports.size).toBe(most);
});
