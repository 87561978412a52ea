// A user's hold on the requests of a page: answering them, and waiting for their answers.
import { LpError, messageOf } from '@lp/base/errors';
import { onAbort } from '@lp/base/time';
import { urlMatcher } from '@lp/net/patterns';
import type { NetRequest, RequestRecord } from '@lp/net/types';
import { isHttp, tryUrl } from '@lp/net/url';
import { abortError, LOAD_MS } from './calls.js';
import { closedError } from './context.js';
import type { Interceptor, TabState } from './tab-state.js';
import type { CallOptions, PageEvent, RouteHandler, UrlPattern } from './types.js';
import { fromWebResponse, toWebRequest, toWebResponse } from './web-response.js';

function matcherOf(pattern: UrlPattern): (address: string) => boolean {
  if (typeof pattern !== 'string' && !(pattern instanceof RegExp))
    throw new LpError('usage', 'A URL pattern must be a string or a RegExp.', { hint: "Give one such as '*/api/*'." });
  const matches = typeof pattern === 'string' ? urlMatcher([pattern]) : ({ href }: URL) => href.search(pattern) >= 0;
  return (address) => {
    const url = tryUrl(address);
    return url !== undefined && isHttp(url) && matches(url);
  };
}

/** Lets a page of any origin read an answer that the user gave, as Chromium would check it. */
function withCors(response: Response, { headers = {} }: NetRequest): Response {
  if (!headers.origin || response.headers.has('access-control-allow-origin')) return response;
  const copy = new Response(response.body, response);
  copy.headers.set('access-control-allow-origin', headers.origin);
  copy.headers.set('access-control-allow-credentials', 'true');
  copy.headers.set('access-control-allow-methods', headers['access-control-request-method'] ?? '');
  copy.headers.set('access-control-allow-headers', headers['access-control-request-headers'] ?? '');
  return copy;
}

async function answerOf(handler: RouteHandler, request: NetRequest, state: TabState): Promise<Response | undefined> {
  if (request.method === 'OPTIONS' && request.headers?.['access-control-request-method']) return new Response();
  try {
    const answer: unknown = await handler(toWebRequest(request));
    if (answer === undefined || answer instanceof Response) return answer;
    throw new TypeError('It must return a Response, or nothing.');
  } catch (error) {
    const failure = new LpError('script_failed', `The route for ${request.url} failed: ${messageOf(error)}`, {
      hint: 'Fix the handler that was given to route.',
      cause: error,
    });
    state.lacks(failure);
    throw failure;
  }
}

/** The latest route is asked first. Returns a function that takes it away. */
export function addRoute(state: TabState, pattern: UrlPattern, handler: RouteHandler): () => void {
  const matches = matcherOf(pattern);
  const interceptor: Interceptor = async (request) => {
    const response = matches(request.url) ? await answerOf(handler, request, state) : undefined;
    if (!response) return undefined;
    if (response.type === 'error')
      throw new LpError('blocked', `A route refused ${request.url}.`, { hint: 'Change the route.', url: request.url });
    const location = response.status >= 300 && response.status < 400 && response.headers.get('location');
    // Chromium follows a redirect by itself.
    if (location && state.engine !== 'browser') {
      const keepsBody = response.status >= 307;
      return state.send({
        ...request,
        url: new URL(location, request.url).href,
        ...(!keepsBody && { method: 'GET', body: undefined }),
      });
    }
    return fromWebResponse(withCors(response, request), request);
  };
  state.interceptors.unshift(interceptor);
  return () => {
    if (state.interceptors.includes(interceptor)) state.interceptors.splice(state.interceptors.indexOf(interceptor), 1);
  };
}

async function responseOf(record: RequestRecord): Promise<Response> {
  const { url, status, statusText = '', responseHeaders: headers = {}, error } = record;
  if (status === undefined)
    throw new LpError('wait_failed', `The request for ${url} failed: ${error}`, { hint: 'Check the server.', url });
  const head = { url, status, statusText, headers, redirected: false };
  const gone = new LpError('body_too_large', `The body of ${url} was not kept.`, {
    hint: 'Fetch it with browser.request.',
    url,
  });
  return toWebResponse(
    head,
    (await record.responseBody()) ?? new ReadableStream({ start: (stream) => stream.error(gone) }),
  );
}

/** Waits for the next request that matches to end. It takes no turn, so the action that causes it can run meanwhile. */
export function nextResponse(
  state: TabState,
  pattern: UrlPattern,
  { timeout = LOAD_MS, signal }: CallOptions = {},
): Promise<Response> {
  const matches = matcherOf(pattern);
  const cleanUps: (() => void)[] = [];
  return new Promise<RequestRecord>((resolve, reject) => {
    const listener = (event: PageEvent) => {
      if (event.type === 'close') reject(closedError('page'));
      if (event.type === 'request' && event.request.method !== 'OPTIONS' && matches(event.request.url))
        resolve(event.request);
    };
    const late = new LpError('wait_failed', `No response for ${pattern} came within ${timeout / 1000} s.`, {
      hint: 'Begin the wait before the action that causes the request, and check the pattern against page.requests().',
    });
    const timer = timeout > 0 ? setTimeout(() => reject(late), timeout) : undefined;
    state.listeners.add(listener);
    cleanUps.push(
      () => clearTimeout(timer),
      () => state.listeners.delete(listener),
      onAbort(signal, () => reject(abortError(signal as AbortSignal))),
    );
  })
    .finally(() => {
      for (const cleanUp of cleanUps) cleanUp();
    })
    .then(responseOf);
}
