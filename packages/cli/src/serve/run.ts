import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { LpError, messageOf, within } from '@lp/core/base';
import {
  browserOptionsFrom,
  type CommonFlags,
  commandSecrets,
  createLogger,
  interruption,
  setGracePeriod,
  wholeNumber,
} from '@lp/core/frontend';
import { createHandler } from '@lp/core/worker';
import { listenerOf } from './adapter.js';

const PORT = 8080;
/** After the last page, callers have this long to take their answers. */
const FLUSH_MS = 5000;
const DRAIN_MS = 10 * 60_000;
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[?::1\]?)(:\d+)?$/i;
const UNUSED_FLAGS = {
  allowFileUrls: '--allow-file-urls',
  cookieJar: '--cookie-jar',
  headed: '--headed',
  learn: '--learn',
} as const;

export interface ServeFlags extends CommonFlags {
  port?: number;
  host: string;
  token?: string;
  allowPrivateNetworks?: boolean;
  concurrency?: number;
  maxQueue?: number;
}

/** Without a token, a web page that is open on this machine must not be able to use the server. */
function refuseWebPages({ headers }: Request): Response | undefined {
  const isLocal =
    LOOPBACK.test(headers.get('host') ?? '') &&
    !headers.has('origin') &&
    (headers.get('sec-fetch-site') ?? 'none') === 'none';
  if (isLocal) return undefined;
  const message = 'A server without a token takes no requests from web pages or for other host names.';
  return Response.json(
    { error: { code: 'blocked', message, hint: 'Start it with --token, and send that.' } },
    { status: 403 },
  );
}

function checkFlags(flags: ServeFlags, token: string | undefined): void {
  const refuse = (message: string, hint: string) => new LpError('usage', message, { hint });
  if (token === undefined && !LOOPBACK.test(flags.host))
    throw refuse(`Listening on ${flags.host} needs a token.`, 'Set LP_SERVE_TOKEN, or pass --token.');
  for (const [key, name] of Object.entries(UNUSED_FLAGS))
    if (flags[key as keyof typeof UNUSED_FLAGS])
      throw refuse(
        `lp serve does not take ${name}.`,
        'Leave it out. Each request gets a new, headless browser with no files.',
      );
}

export async function runServe(flags: ServeFlags): Promise<void> {
  const { host, concurrency, maxQueue, token = process.env.LP_SERVE_TOKEN || undefined } = flags;
  const port = flags.port ?? (process.env.PORT ? wholeNumber('PORT', 0)(process.env.PORT) : PORT);
  checkFlags(flags, token);
  const secrets = commandSecrets();
  const log = createLogger(flags, (text) => secrets.mask(text));
  const handler = createHandler({
    ...(await browserOptionsFrom(flags)),
    ...{ token, concurrency, maxQueue, timeout: flags.timeout && flags.timeout * 1000 },
    allowPrivateNetworks: flags.allowPrivateNetworks && !flags.blockPrivateNetworks,
    // A row brings its own warnings.
    onEvent: (event) => event.type === 'warning' || log.pageEvent(event),
  });
  const server = createServer(
    listenerOf((request) => (token ? undefined : refuseWebPages(request)) ?? handler(request)),
  );
  // Longer than the minute for which load balancers keep an idle connection.
  server.keepAliveTimeout = 65_000;
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    throw new LpError('io', `Cannot listen on ${host}:${port}: ${messageOf(error)}.`, {
      hint: 'Choose another --port or --host.',
    });
  }
  setGracePeriod(DRAIN_MS);
  const address = server.address() as AddressInfo;
  process.stderr.write(
    `Listening on http://${address.family === 'IPv6' ? `[${address.address}]` : address.address}:${address.port}\n`,
  );
  if (!interruption.aborted) await once(interruption, 'abort');

  await handler.close();
  const closed = new Promise((resolve) => server.close(resolve));
  const sweeper = setInterval(() => server.closeIdleConnections(), 50);
  await within(FLUSH_MS, closed);
  clearInterval(sweeper);
}
