import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { connect as connectSocket, createServer as createTcpServer } from 'node:net';
import { describe, expect, onTestFinished, test } from 'vitest';
import { needs, serve } from '../../../test/support/index.js';
import { startGuardProxy } from '../src/guard-proxy.js';
import { bytes, connect, listen, named, selfSigned } from './support.js';

const LOGIN = `Basic ${btoa('ann:p@ss')}`;

/** A proxy that wants a login, and takes every host for loopback. */
async function startProxy() {
  const seen = [];
  const server = createServer((incoming, response) => {
    seen.push(`${incoming.method} ${incoming.url}`);
    if (incoming.headers['proxy-authorization'] !== LOGIN) return response.writeHead(407).end();
    const { port, pathname: path } = new URL(incoming.url);
    incoming.pipe(request({ host: '127.0.0.1', port, path, method: incoming.method }, (reply) => reply.pipe(response)));
  }).on('connect', (incoming, client) => {
    seen.push(`CONNECT ${incoming.url}`);
    if (incoming.headers['proxy-authorization'] !== LOGIN) return client.end('HTTP/1.1 407 No\r\n\r\n');
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    client.pipe(connectSocket(incoming.url.split(':')[1], '127.0.0.1').on('error', () => {})).pipe(client);
  });
  const base = await listen(server);
  return { seen, base, url: base.replace('//', '//ann:p%40ss@') };
}

async function guarded(options) {
  const guard = await startGuardProxy(connect(options).network);
  onTestFinished(() => guard.close());
  return {
    guard,
    ...connect({ proxy: guard.server.replace('//', `//${guard.username}:${guard.password}@`), insecure: true }),
  };
}

test('plain HTTP goes through the proxy, but for the hosts in noProxy', async () => {
  const [site, proxy] = [await serve({ '*': 'ok' }), await startProxy()];
  const { text } = connect({ proxy: proxy.url, noProxy: '.direct.test, 127.0.0.0/8 <local>' });
  for (const host of ['far.test', 'www.direct.test', 'direct.test', '127.0.0.1'])
    expect(await text(named(site, host))).toBe('ok');
  expect(proxy.seen).toEqual([`GET ${named(site, 'far.test')}/`]);
});

test('a missing login and a wrong kind of proxy are named, without the password', async () => {
  const proxy = await startProxy();
  const { open } = connect({ proxy: proxy.base.replace('//', '//ann:wrong@') });
  for (const url of ['http://far.test/', 'https://far.test/'])
    await expect(open(url)).rejects.toMatchObject({
      code: 'proxy',
      message: expect.stringMatching(/^(?!.*wrong).*407/),
    });
  expect(() => connect({ proxy: 'ftp://ann:wrong@127.0.0.1' })).toThrow('lp cannot use a ftp: proxy.');
});

test('each scheme has its own proxy, which is checked only when it is needed', async () => {
  const [site, proxy] = [await serve({ '*': 'ok' }), await startProxy()];
  const { text } = connect({ proxy: { http: proxy.url, https: 'ftp://127.0.0.1' } });
  expect([await text(site.base), proxy.seen.length]).toEqual(['ok', 1]);
  await expect(text('https://far.test')).rejects.toMatchObject({ code: 'usage' });
});

test('a SOCKS5 proxy gets the login and the name of the host, also behind the guard proxy', async () => {
  const seen = [];
  const socks = createTcpServer(async (client) => {
    const answer = async (...reply) => {
      const [message] = await once(client, 'data');
      client.write(Buffer.from(reply));
      return message;
    };
    await answer(5, 2);
    const login = await answer(1, 0);
    const target = await answer(5, 0, 0, 1, 0, 0, 0, 0, 0, 0);
    seen.push(`${login.subarray(-4)} ${target.subarray(5, -2)}`);
    client.pipe(connectSocket(target.readUInt16BE(target.length - 2), '127.0.0.1').on('error', () => {})).pipe(client);
  });
  const proxy = (await listen(socks)).replace('http://', 'socks5://ann:p%40ss@');
  const url = named(await serve({ '/': 'ok' }), 'far.test');
  expect([await connect({ proxy }).text(url), await (await guarded({ proxy })).text(url)]).toEqual(['ok', 'ok']);
  expect(seen).toEqual(['p@ss far.test', 'p@ss far.test']);
});

describe('the guard proxy', () => {
  test('passes allowed hosts on, with their bodies', async () => {
    const site = await serve({});
    const { text } = await guarded({ allowHosts: ['ok.test'] });
    expect(await text(`${named(site, 'ok.test')}/echo`, { method: 'POST', body: bytes('a=1') })).toContain('a=1');
    expect(site.seen[0].headers).not.toHaveProperty('proxy-authorization');
  });

  test.each([
    [{ allowHosts: ['ok.test'] }, 'blocked'],
    [{ blockPrivateNetworks: true }, 'private_address'],
  ])('holds %j for requests and tunnels', async (options, code) => {
    const site = await serve({ '*': 'ok' });
    const { guard, open } = await guarded(options);
    const url = named(site, 'no.test');
    await expect(open(url)).rejects.toMatchObject({ code: 'connection' });
    await expect(open(url.replace('http', 'https'))).rejects.toMatchObject({ code: 'proxy' });
    expect([guard.failureOf(url).code, site.seen]).toEqual([code, []]);
  });

  test('serves no other program on the machine', async () => {
    const site = await serve({ '*': 'ok' });
    const { guard } = await guarded({});
    const [reply] = await once(request(guard.server, { path: site.base }).end(), 'response');
    expect([reply.statusCode, site.seen]).toEqual([407, []]);
  });
});

describe.skipIf(!needs('openssl'))('TLS', () => {
  async function secureSite() {
    const pem = selfSigned();
    const server = createTlsServer({ key: pem, cert: pem }, ({ socket }, response) => response.end(socket.servername));
    return (await listen(server)).replace('http://127.0.0.1', 'https://far.test');
  }

  test('an unknown certificate is refused, unless insecure is set', async () => {
    const url = await secureSite();
    await expect(connect().open(url)).rejects.toMatchObject({
      code: 'tls',
      hint: expect.stringContaining('--insecure'),
    });
    expect(await connect({ insecure: true }).text(url)).toBe('far.test');
  });

  test('https to a plain server suggests http', async () => {
    const { base } = await serve({});
    await expect(connect().open(base.replace('http', 'https'))).rejects.toMatchObject({
      code: 'tls',
      hint: expect.stringContaining('http.'),
    });
  });

  test("a tunnel runs through the guard proxy and then the user's", async () => {
    const [url, proxy] = [await secureSite(), await startProxy()];
    expect(await (await guarded({ proxy: proxy.url })).text(url)).toBe('far.test');
    expect(proxy.seen).toEqual([`CONNECT ${new URL(url).host}`]);
  });
});
