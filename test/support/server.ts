import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';

export interface Seen {
  method: string;
  path: string;
  query: string;
  headers: IncomingHttpHeaders;
  body: string;
}

export interface Reply {
  status?: number;
  headers?: Record<string, string | string[]>;
  body?: string | Uint8Array;
  delay?: number;
  /** Sends the headers and never ends. */
  hang?: boolean;
}

/** HTML, a reply, or a function that gives either. One that returns nothing has written to `response` itself. */
export type Route =
  | string
  | Reply
  | ((request: Seen, response: ServerResponse) => string | Reply | undefined | Promise<string | Reply | undefined>);

const typed = (type: string) => (body: string) => ({ headers: { 'content-type': type }, body });
export const js = typed('text/javascript');
export const css = typed('text/css');
export const json = (value: unknown) => typed('application/json')(JSON.stringify(value));
export const redirect = (status: number, location: string, headers = {}) => ({
  status,
  headers: { location, ...headers },
});
export const html = (body: string, head = '') =>
  `<!doctype html><html><head><title>t</title>${head}</head><body>${body}</body></html>`;

/** Every site has this at /echo: a page that shows what the server received, in elements with those ids. */
const echo = ({ method, query, body, headers }: Seen) =>
  html(
    Object.entries({ method, query, body, cookie: headers.cookie ?? '' })
      .map(([id, text]) => `<pre id="${id}">${text.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</pre>`)
      .join(''),
  );

/** Serves routes by path, with `*` for all others, on loopback. The caller closes it. */
export async function startSite(routes: Record<string, Route>, host = '127.0.0.1') {
  const seen: Seen[] = [];
  const server = createServer(async (incoming, response) => {
    const chunks = await incoming.toArray().catch(() => []);
    const { pathname: path, search } = new URL(`http://site${incoming.url?.replace(/^http:\/\/[^/]*/, '')}`);
    const { method = 'GET', headers } = incoming;
    const request = { method, path, query: search.slice(1), headers, body: Buffer.concat(chunks).toString() };
    seen.push(request);
    const route = routes[path] ?? (path === '/echo' ? echo : routes['*']) ?? { status: 404, body: 'not found' };
    const made = typeof route === 'function' ? await route(request, response) : route;
    if (made === undefined) return;
    const reply = typeof made === 'string' ? { body: made } : made;
    if (reply.delay) await new Promise((done) => setTimeout(done, reply.delay));
    response.writeHead(reply.status ?? 200, { 'content-type': 'text/html; charset=utf-8', ...reply.headers });
    if (reply.hang) response.flushHeaders();
    else response.end(reply.body);
  });
  await new Promise<void>((done) => server.listen(0, host, done));
  return {
    base: `http://${host}:${(server.address() as AddressInfo).port}`,
    seen,
    /** The requests that were neither GET, HEAD nor OPTIONS. */
    writes: () => seen.filter(({ method }) => !['GET', 'HEAD', 'OPTIONS'].includes(method)),
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

/** A site that closes when the current test ends. */
export async function serve(routes: Record<string, Route>, host?: string) {
  const site = await startSite(routes, host);
  onTestFinished(site.close);
  return site;
}
