import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Decision } from './interceptor.js';

const UNCLAIMED_MS = 30_000;

/**
 * Chromium takes a document that lp hands it for a public one, and then stops its calls to private hosts.
 * One that it fetches from loopback counts as private. This serves the document there once, under its own URL.
 */
export async function relay({ status, headers, body }: Extract<Decision, { type: 'fulfill' }>): Promise<Decision> {
  const path = `/${crypto.randomUUID()}`;
  const server = createServer((request, response) => {
    if (request.url !== path) return void response.writeHead(404).end();
    response.writeHead(status, { ...headers, connection: 'close' }).end(body);
    server.close();
  }).unref();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  setTimeout(() => server.close(), UNCLAIMED_MS).unref();
  return { type: 'continue', url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${path}` };
}
