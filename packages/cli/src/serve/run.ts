import { once } from 'node:events';
import { LpError } from '@lp/core/base';
import {
  browserOptionsFrom,
  type CommonFlags,
  commandSecrets,
  createLogger,
  interruption,
  setGracePeriod,
  wholeNumber,
} from '@lp/core/frontend';
import { failure, listen } from '@lp/core/server';
import { createHandler } from '@lp/core/worker';

const PORT = 8080;
/** After the last page, callers have this long to take their answers. */
const FLUSH_MS = 5000;
const DRAIN_MS = 10 * 60_000;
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

function checkFlags(flags: ServeFlags): void {
  for (const [key, name] of Object.entries(UNUSED_FLAGS))
    if (flags[key as keyof typeof UNUSED_FLAGS])
      throw new LpError('usage', `lp serve does not take ${name}.`, {
        hint: 'Leave it out. Each request gets a new, headless browser with no files.',
      });
}

export async function runServe(flags: ServeFlags): Promise<void> {
  const { host, concurrency, maxQueue, token = process.env.LP_SERVE_TOKEN || undefined } = flags;
  const port = flags.port ?? (process.env.PORT ? wholeNumber('PORT', 0)(process.env.PORT) : PORT);
  checkFlags(flags);
  const secrets = commandSecrets();
  const log = createLogger(flags, (text) => secrets.mask(text));
  const handler = createHandler({
    ...(await browserOptionsFrom(flags)),
    ...{ token, concurrency, maxQueue, timeout: flags.timeout && flags.timeout * 1000 },
    allowPrivateNetworks: flags.allowPrivateNetworks && !flags.blockPrivateNetworks,
    // A row brings its own warnings.
    onEvent: (event) => event.type === 'warning' || log.pageEvent(event),
  });
  const server = await listen({ host, port, token, tokenVariable: 'LP_SERVE_TOKEN', fetch: handler, onError: failure });
  setGracePeriod(DRAIN_MS);
  process.stderr.write(`Listening on ${server.origin}\n`);
  if (!interruption.aborted) await once(interruption, 'abort');

  await handler.close();
  await server.close(FLUSH_MS);
}
