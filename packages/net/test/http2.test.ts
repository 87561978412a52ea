import { constants, createSecureServer } from 'node:http2';
import { describe, expect, test } from 'vitest';
import { needs } from '../../../test/support/index.js';
import { bytes, connect, listen, selfSigned } from './support.js';

async function secureSite(answer, allowHTTP1 = false) {
  const pem = selfSigned();
  const seen = [];
  const ports = new Set();
  const server = createSecureServer({ key: pem, cert: pem, allowHTTP1 }, (request, response) => {
    seen.push(`${request.method} ${request.url}`);
    ports.add(request.socket.remotePort);
    answer(
      request.on('error', () => {}),
      response,
    );
  });
  const base = (await listen(server)).replace('http:', 'https:');
  return { base, seen, ports, ...connect({ insecure: true }) };
}

describe.skipIf(!needs('openssl'))('HTTP/2', () => {
  test("a tab's reads all go at once, over one connection", async () => {
    const waiting = [];
    const { base, ports, text } = await secureSite(({ url }, response) => {
      if (url === '/') return response.end();
      if (waiting.push(() => response.end(url)) === 80) for (const end of waiting) end();
    });
    const tab = {};
    await text(base, { tab });
    const paths = Array.from({ length: 80 }, (_, index) => `/${index}`);
    expect(await Promise.all(paths.map((path) => text(base + path, { tab })))).toEqual(paths);
    expect(ports.size).toBe(1);
  });

  test('cookies, bodies and large replies arrive whole', async () => {
    const { base, network, text } = await secureSite(async (request, response) => {
      response.setHeader('set-cookie', ['a=1', Buffer.from('b=é').toString('latin1')]);
      response.end((await request.toArray()).join('').repeat(1e6));
    });
    expect(await text(base, { method: 'POST', body: bytes('owl') })).toHaveLength(3e6);
    expect(network.cookies.list().map(({ value }) => value)).toEqual(['1', 'é']);
  });

  test('a write does not wait for a long poll, and a dropped response ends no other', async () => {
    const { base, open, text } = await secureSite(({ url }, response) =>
      url === '/poll' ? response.write('…') : response.end('ok'),
    );
    const [dropped, kept] = [await open(`${base}/poll`), await open(`${base}/poll`)];
    expect(await text(base, { method: 'POST' })).toBe('ok');
    dropped.cancel();
    expect(await text(base)).toBe('ok');
    for await (const chunk of kept.chunks()) return expect(chunk).toEqual(bytes('…'));
  });

  test.each([
    ['goes away', (session) => session.goaway()],
    ['breaks', (session) => session.destroy()],
  ])('when a session %s, open reads are sent again, and open writes never', async (_, end) => {
    const sessions = new Set();
    const { base, seen, text } = await secureSite(({ url, stream }, response) => {
      if (url === '/' || seen.length > 5) return response.end('ok');
      sessions.add(stream.session);
      if (seen.length === 5) sessions.forEach(end);
    });
    await text(base);
    const results = ['GET', 'GET', 'PUT', 'POST'].map((method) =>
      text(`${base}/a`, { method }).catch(({ code }) => code),
    );
    expect(await Promise.all(results)).toEqual(['ok', 'ok', 'connection', 'connection']);
    expect(seen.filter((line) => line.startsWith('P')).sort()).toEqual(['POST /a', 'PUT /a']);
  });

  test('a server that asks for HTTP/1.1 gets it', async () => {
    const answer = ({ stream, httpVersion }, response) =>
      stream ? stream.on('error', () => {}).close(constants.NGHTTP2_HTTP_1_1_REQUIRED) : response.end(httpVersion);
    const { base, text } = await secureSite(answer, true);
    expect(await text(base)).toBe('1.1');
  });
});
