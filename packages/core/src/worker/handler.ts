import { type ErrorCode, LpError } from '@lp/base/errors';
import { DEFAULT_LIMITS } from '@lp/base/limits';
import { VERSION } from '@lp/base/version';
import { Hono } from 'hono';
import type { Host } from '../hosts/host.js';
import { Refusal, requireToken } from '../server/access.js';
import { Metrics } from './metrics.js';
import { openApi } from './openapi.js';
import { Pages } from './pages.js';
import { Queue } from './queue.js';
import { failure, json, statusOf } from './replies.js';
import { readRequest } from './request.js';
import type { Row } from './schema.js';
import type { Handler, HandlerOptions } from './types.js';

const CONCURRENCY = 8;
const MAX_QUEUE = 100;

function lines(rows: ReadableStream<Row>): Response {
  const reader = rows.getReader();
  const body = new ReadableStream<Uint8Array>({
    async pull(stream) {
      const { done, value } = await reader.read();
      if (done) stream.close();
      else stream.enqueue(new TextEncoder().encode(`${JSON.stringify(value)}\n`));
    },
    cancel: () => reader.cancel(),
  });
  return new Response(body, { headers: { 'content-type': 'application/x-ndjson', 'cache-control': 'no-store' } });
}

export interface HandlerHost extends Host {
  /**
   * workerd drops a request's work when its caller leaves, and one that waits for another request as hung. A shared
   * queue would lose its places there, so each request has its own.
   */
  isolatesRequests?: boolean;
  close?(): Promise<void>;
}

export function handlerOn(host: HandlerHost, options: HandlerOptions): Handler {
  const { token, concurrency = CONCURRENCY, maxQueue = MAX_QUEUE } = options;
  if (token === '') throw new LpError('usage', 'The token is empty.', { hint: 'Set it to a long random text.' });
  const limits = { ...DEFAULT_LIMITS, ...options.limits };
  if (!(concurrency >= 1 && maxQueue >= 0))
    throw new LpError('usage', 'concurrency must be 1 or more, and maxQueue 0 or more.', {
      hint: 'Correct the options.',
    });
  const newQueue = () => new Queue(concurrency, concurrency + maxQueue);
  const shared = newQueue();
  const pages = new Pages(host, options);
  const metrics = new Metrics();
  let closing: Promise<void> | undefined;

  function checkOpen(): void {
    if (closing)
      throw new LpError('closed', 'The server is shutting down.', { hint: 'Try another, or try again later.' });
  }

  async function fetchPages(request: Request): Promise<Response> {
    const asked = await readRequest(request, limits);
    checkOpen();
    const rows = (host.isolatesRequests ? newQueue() : shared).accept({
      urls: asked.urls ?? [asked.url as string],
      timeout: pages.timeoutOf(asked),
      signal: request.signal,
      async read(url, timeout, signal) {
        const row = await pages.read(url, { ...asked, timeout }, signal);
        metrics.page(row);
        return row;
      },
    });
    if (asked.urls) return lines(rows);
    const row = (await rows.getReader().read()).value as Row;
    return json(row, row.error ? statusOf(row.error.code as ErrorCode) : 200);
  }

  // Only the last segment counts, so that the handler works under any prefix.
  const app = new Hono({ getPath: ({ url }) => `/${new URL(url).pathname.split('/').at(-1) || 'fetch'}` })
    .onError(failure)
    .all('/health', () => {
      checkOpen();
      return json({ status: 'ok', version: VERSION });
    })
    .use(requireToken(token))
    .all('/openapi.json', () => json(openApi(token !== undefined)))
    .all(
      '/metrics',
      () => new Response(metrics.render(shared), { headers: { 'content-type': 'text/plain; version=0.0.4' } }),
    )
    .all('/fetch', async ({ req: { method, raw } }) => {
      if (method !== 'GET' && method !== 'POST')
        throw new Refusal(405, `/fetch does not take ${method}.`, 'Use GET or POST.', { allow: 'GET, POST' });
      const response = await fetchPages(raw).catch(failure);
      metrics.response(response.status);
      return response;
    })
    .notFound(() =>
      failure(new Refusal(404, 'There is no such route.', 'Use /fetch, /health, /metrics or /openapi.json.')),
    );

  return Object.assign(async (request: Request) => app.fetch(request), {
    close() {
      closing ??= shared.drained().then(() => host.close?.());
      return closing;
    },
  });
}
