import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { LpError, messageOf } from '@lp/base/errors';
import { isLoopback } from '@lp/base/secrets/sites';
import { within } from '@lp/base/time';
import { unbracket } from '@lp/net/address';
import { Hono } from 'hono';
import { cors } from 'hono/cors';
import { refuseWebPages } from './access.js';

/** Longer than the minute for which load balancers keep an idle connection. */
const KEEP_ALIVE_MS = 65_000;
const SWEEP_MS = 50;

export interface ListenOptions {
  host: string;
  port: number;
  /** `fetch` checks it. Without one, the server takes only loopback. */
  token: string | undefined;
  /** The variable that a token can be given in. */
  tokenVariable: string;
  /** Lets pages on localhost call, with CORS. */
  allowsLocalPages?: boolean;
  fetch(request: Request): Response | Promise<Response>;
  /** The reply to a request that is turned away. */
  onError(error: Error): Response;
}

export interface Listener {
  origin: string;
  /** Callers have `flushMs` to take the replies that are on their way. */
  close(flushMs?: number): Promise<void>;
}

const bracketed = (address: string): string => (address.includes(':') ? `[${address}]` : address);

/** The HTTP server under `lp serve` and `lp mcp --port`. */
export async function listen({ port, token, allowsLocalPages = false, ...options }: ListenOptions): Promise<Listener> {
  const host = unbracket(options.host);
  const hasToken = Boolean(token);
  if (!hasToken && !isLoopback(bracketed(host)))
    throw new LpError('usage', `Listening on "${host}" lets other machines drive the browser, so it needs a token.`, {
      hint: `Set ${options.tokenVariable} or give --token, and have callers send it as a bearer token.`,
    });
  const app = new Hono().onError(options.onError).use(refuseWebPages({ hasToken, allowsLocalPages }));
  if (allowsLocalPages) app.use(cors({ origin: (origin) => origin, exposeHeaders: ['*'] }));
  app.all('*', ({ req }) => options.fetch(req.raw));

  const server = createServer(
    { keepAliveTimeout: KEEP_ALIVE_MS },
    getRequestListener(app.fetch, { overrideGlobalObjects: false }),
  );
  await once(server.listen(port, host), 'listening').catch((cause) => {
    throw new LpError('usage', `Cannot listen on ${host} port ${port}: ${messageOf(cause)}.`, {
      hint: 'Choose another --port or --host.',
      cause,
    });
  });
  const address = server.address() as AddressInfo;
  return {
    origin: `http://${bracketed(address.address)}:${address.port}`,
    async close(flushMs = 0) {
      const sweeper = setInterval(() => server.closeIdleConnections(), SWEEP_MS);
      await within(flushMs, once(server.close(), 'close'));
      clearInterval(sweeper);
      server.closeAllConnections();
    },
  };
}
