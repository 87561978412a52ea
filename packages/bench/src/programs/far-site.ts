import { once } from 'node:events';
import { createSecureServer } from 'node:http2';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import type { Writable } from 'node:stream';
import { FAR_LATENCY_MS, farReply, selfSigned } from '../sites/far.js';
import { tellParent } from '../sites/server.js';

function answer(
  { url = '/' }: { url?: string },
  response: Writable & { setHeader(name: string, value: string): void },
): void {
  const { type, body } = farReply(url);
  response.setHeader('content-type', type);
  setTimeout(() => response.end(body), FAR_LATENCY_MS);
}

const pem = selfSigned();
const keys = { key: pem, cert: pem };
const server = process.argv[2] === 'h2' ? createSecureServer(keys, answer) : createServer(keys, answer);
await once(server.listen(0, '127.0.0.1'), 'listening');
tellParent(pem ? [`https://127.0.0.1:${(server.address() as AddressInfo).port}`] : []);
