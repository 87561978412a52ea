import { type ErrorCode, LpError, toLpError, verdictOf } from '@lp/base/errors';
import { Gate } from '@lp/base/gate';
import { DEFAULT_LIMITS } from '@lp/base/limits';
import { VERSION } from '@lp/base/version';
import type { Host } from '../hosts/host.js';
import { Metrics } from './metrics.js';
import { openApi } from './openapi.js';
import { Pages } from './pages.js';
import { readRequest } from './request.js';
import type { Row } from './schema.js';
import type { Handler, HandlerOptions } from './types.js';

const CONCURRENCY = 8;
const MAX_QUEUE = 100;

const STATUSES: Partial<Record<ErrorCode, number>> = {
  usage: 400,
  bad_url: 400,
  bad_schema: 400,
  bad_selector: 400,
  blocked: 403,
  private_address: 403,
  robots: 403,
  input_too_large: 413,
  busy: 429,
  // The caller has gone. This is the status that nginx logs for it.
  aborted: 499,
  internal: 500,
  closed: 503,
  timeout: 504,
  network_timeout: 504,
};

/** A page that loaded but did not hold what was asked for is still an answer. */
const statusOf = (code: ErrorCode) => STATUSES[code] ?? (verdictOf(code) === 'failed' ? 200 : 502);

const json = (body: unknown, status = 200, headers: Record<string, string> = {}) =>
  new Response(`${JSON.stringify(body)}\n`, {
    status,
    headers: { 'content-type': 'application/json', 'cache-control': 'no-store', ...headers },
  });

const refusal = (status: number, message: string, hint: string, headers?: Record<string, string>) =>
  json({ error: { code: 'usage', message, hint } }, status, headers);

/** Takes the same time wherever the two differ. */
function isSameSecret(given: string, expected: string): boolean {
  let difference = given.length ^ expected.length;
  for (let at = 0; at < expected.length; at++) difference |= given.charCodeAt(at) ^ expected.charCodeAt(at);
  return difference === 0;
}

function lines(rows: Promise<Row>[], cancel: () => void): Response {
  const encoder = new TextEncoder();
  const body = new ReadableStream<Uint8Array>({
    async start(stream) {
      await Promise.all(rows.map(async (row) => stream.enqueue(encoder.encode(`${JSON.stringify(await row)}\n`))));
      stream.close();
    },
    cancel,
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
  const capacity = concurrency + maxQueue;
  const shared = new Gate(concurrency);
  const pages = new Pages(host, options);
  const metrics = new Metrics();
  let closing: Promise<void> | undefined;

  function checkOpen(): void {
    if (closing)
      throw new LpError('closed', 'The server is shutting down.', { hint: 'Try another, or try again later.' });
  }

  async function fetchPages(request: Request): Promise<Response> {
    const asked = await readRequest(request, limits);
    const urls = asked.urls ?? [asked.url as string];
    const gate = host.isolatesRequests ? new Gate(concurrency) : shared;
    checkOpen();
    if (urls.length > capacity)
      throw new LpError('input_too_large', `This server takes ${capacity} URLs at most.`, { hint: 'Send fewer.' });
    if (gate.active + gate.queued + urls.length > capacity)
      throw new LpError('busy', 'The queue is full.', { hint: 'Try again in a moment.' });
    const controllers = urls.map(() => new AbortController());
    const cancel = () => {
      for (const controller of controllers) controller.abort();
    };
    if (request.signal.aborted) cancel();
    request.signal.addEventListener('abort', cancel);
    const rows = controllers.map(async ({ signal }, index) => {
      await gate.enter(signal);
      const row = await pages.read(urls[index] as string, asked, signal).finally(() => gate.leave());
      metrics.page(row);
      return row;
    });
    if (asked.urls) return lines(rows, cancel);
    const row = await (rows[0] as Promise<Row>);
    return json(row, row.error ? statusOf(row.error.code as ErrorCode) : 200);
  }

  function failure(thrown: unknown): Response {
    const error = toLpError(thrown);
    return json({ error }, statusOf(error.code), error.code === 'busy' ? { 'retry-after': '1' } : {});
  }

  async function route(request: Request): Promise<Response> {
    // Only the last segment counts, so that the handler works under any prefix.
    const name = new URL(request.url).pathname.split('/').at(-1);
    const { method } = request;
    if (name === 'health') {
      checkOpen();
      return json({ status: 'ok', version: VERSION });
    }
    const given = /^bearer +(.*)/i.exec(request.headers.get('authorization') ?? '')?.[1] ?? '';
    if (token !== undefined && !isSameSecret(given, token))
      return refusal(401, 'The token is missing or wrong.', 'Send "Authorization: Bearer TOKEN".', {
        'www-authenticate': 'Bearer',
      });
    if (name === 'openapi.json') return json(openApi(token !== undefined));
    if (name === 'metrics')
      return new Response(metrics.render(shared), { headers: { 'content-type': 'text/plain; version=0.0.4' } });
    if (name !== 'fetch' && name !== '')
      return refusal(404, 'There is no such route.', 'Use /fetch, /health, /metrics or /openapi.json.');
    if (method !== 'GET' && method !== 'POST')
      return refusal(405, `/fetch does not take ${method}.`, 'Use GET or POST.', { allow: 'GET, POST' });
    const response = await fetchPages(request).catch(failure);
    metrics.response(response.status);
    return response;
  }

  return Object.assign((request: Request) => route(request).catch(failure), {
    close() {
      closing ??= shared.drained().then(() => host.close?.());
      return closing;
    },
  });
}
