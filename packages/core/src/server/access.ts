// Who may call one of lp's servers.
import { isLoopback } from '@lp/base/secrets/sites';
import type { MiddlewareHandler } from 'hono';
import { timingSafeEqual } from 'hono/utils/buffer';

/** A request that a server turns away. Each server gives it the form that its callers know. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly hint: string,
    readonly headers: Record<string, string> = {},
  ) {
    super(message);
  }
}

export const requireToken =
  (token: string | undefined): MiddlewareHandler =>
  async ({ req }, next) => {
    const given = /^bearer +(.*)/i.exec(req.header('authorization') ?? '')?.[1] ?? '';
    if (token !== undefined && !(await timingSafeEqual(given, token)))
      throw new Refusal(401, 'The token is missing or wrong.', 'Send "Authorization: Bearer TOKEN".', {
        'www-authenticate': 'Bearer',
      });
    await next();
  };

/** Keeps out the web pages that are open on this machine, which can reach loopback as any program can. */
export const refuseWebPages =
  ({ hasToken, allowsLocalPages }: { hasToken: boolean; allowsLocalPages: boolean }): MiddlewareHandler =>
  async ({ req }, next) => {
    const { host = '', origin, 'sec-fetch-site': site = 'none' } = req.header();
    // A page can point its own name at 127.0.0.1, but it cannot hide that name.
    if (!hasToken && !isLoopback(URL.parse(`http://${host}`)?.hostname ?? ''))
      throw new Refusal(
        403,
        'This Host is not allowed.',
        'Call the server as localhost or 127.0.0.1, or start it with a token.',
      );
    const page = URL.parse(origin ?? '');
    const isLocalPage = page !== null && (isLoopback(page.hostname) || page.host === host);
    const isPage = origin !== undefined || site !== 'none';
    if (isPage && !(allowsLocalPages ? isLocalPage : hasToken))
      throw new Refusal(
        403,
        'This web page may not call the server.',
        allowsLocalPages ? 'Only pages on localhost can.' : 'Start it with --token, and send that.',
      );
    await next();
  };
