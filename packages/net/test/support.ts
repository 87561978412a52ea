import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { DEFAULT_LIMITS } from '@lp/base/limits';
import { onTestFinished } from 'vitest';
import { createNodeNetwork } from '../src/node/network.js';

/** A network that closes with the test. Every name resolves to loopback, so that no test can leave the machine. */
export function connect(options = {}, limits = {}) {
  const network = createNodeNetwork(
    { resolveHost: async () => ['127.0.0.1'], ...options },
    { ...DEFAULT_LIMITS, ...limits },
  );
  onTestFinished(() => network.close());
  const open = (url, request = {}) => network.fetch({ url, kind: 'document', ...request });
  const text = async (url, request) => new TextDecoder().decode(await (await open(url, request)).bytes());
  return { network, open, text };
}

/** What a request from a page's script carries. */
export const from = (url, request = {}) => ({ kind: 'fetch', initiator: { url, isPrivate: true }, ...request });

export const named = (site, host) => site.base.replace('127.0.0.1', host);

export const bytes = (text) => new TextEncoder().encode(text);

export async function listen(server) {
  const sockets = new Set();
  server.on('connection', (socket) => sockets.add(socket.on('error', () => {})));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  return `http://127.0.0.1:${server.address().port}`;
}

/** A server that answers in raw bytes. `reply` gets the socket and the count of requests on it. */
export async function rawServer(reply) {
  const requests = [];
  const base = await listen(
    createServer((socket) => {
      let count = 0;
      socket.on('data', (data) => {
        if (!/^[A-Z]+ /.test(String(data))) return;
        requests.push(String(data).split(' HTTP/')[0]);
        reply(socket, ++count);
      });
    }),
  );
  return { base, requests };
}

/** A key and its certificate for far.test, in one PEM. It needs openssl. */
export function selfSigned() {
  const command = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=far.test -keyout - -out -';
  return execFileSync('openssl', command.split(' '), { stdio: 'pipe' });
}
