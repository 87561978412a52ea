// Revision 2026-07-28, through the official client that is pinned to it.
import { serveHttp } from '@lp/mcp';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test, vi } from 'vitest';
import { html, LP, serve, tempDir } from '../../../test/support/index.js';
import { overHttp } from './client.js';

async function pinned(transport) {
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode: { pin: '2026-07-28' } } });
  await client.connect(transport);
  onTestFinished(() => client.close());
  const call = async (name, args = {}) =>
    (await client.callTool({ name, arguments: args })).content.map(({ text }) => text).join('\n');
  return { client, call };
}

async function server(options = {}) {
  const { url, close } = await serveHttp({ workdir: tempDir(), ...options });
  onTestFinished(close);
  return url;
}

const sessionIn = (text) => /"session": "([^"]+)"/.exec(text)[1];

test('over stdio, the process is the session', async () => {
  const site = await serve({ '/': html('<h1>Owls</h1>') });
  const { call } = await pinned(
    new StdioClientTransport({ command: process.execPath, args: [LP, 'mcp'], cwd: tempDir() }),
  );
  expect(await call('goto', { url: site.base })).toBe('Navigated successfully.');
  expect(await call('markdown')).toContain('# Owls');
});

test('over HTTP, a handle names each browser, and one that nobody came back to gives way', async () => {
  const site = await serve({ '*': ({ path }) => html(`<h1>${path}</h1>`) });
  const { client, call } = await pinned(new StreamableHTTPClientTransport(new URL(await server({ maxClients: 2 }))));
  expect((await client.listTools()).tools.find(({ name }) => name === 'click').inputSchema.properties).toHaveProperty(
    'session',
  );
  const open = async (path) => sessionIn(await call('goto', { url: site.base + path }));
  const [session, spare] = [await open('/kept'), await open('/spare')];
  expect(await call('getUrl', { session })).toBe(`${site.base}/kept`);
  expect(await call('markdown')).toMatch(/^no_page: .*session/s);
  expect(await call('getUrl', { session: spare })).toMatch(/^session: /);
  expect((await client.readResource({ uri: `mcp://page/markdown?session=${session}` })).contents[0].text).toContain(
    '/kept',
  );
  await call('session_end', { session });
  expect(await call('getUrl', { session })).toMatch(/^session: /);
});

test.each(['2025-11-25', '2026-07-28'])('a long call reports progress on %s', async (revision) => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'], shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
  const site = await serve({
    '/': () => {
      vi.advanceTimersByTime(5000);
      return html('late');
    },
  });
  const url = await server();
  const onprogress = vi.fn();
  const goto = { name: 'goto', arguments: { url: site.base } };
  if (revision === '2025-11-25') await (await overHttp(url)).client.callTool(goto, undefined, { onprogress });
  else await (await pinned(new StreamableHTTPClientTransport(new URL(url)))).client.callTool(goto, { onprogress });
  expect(onprogress).toHaveBeenCalledWith(expect.objectContaining({ progress: 5 }));
});
