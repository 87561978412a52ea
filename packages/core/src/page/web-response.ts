// Between the network layer's messages and the standard `Request` and `Response`.
import { LpError, messageOf } from '@lp/base/errors';
import { bodyOf } from '@lp/net/body';
import type { HeaderMap, NetRequest, NetResponse } from '@lp/net/types';
import { bareUrl } from '@lp/net/url';

const NULL_BODY_STATUSES = new Set([204, 205, 304]);
/** These describe the body as it was on the wire. */
const WIRE_HEADERS = new Set(['content-encoding', 'transfer-encoding']);

function toHeaders(map: HeaderMap): Headers {
  const headers = new Headers();
  for (const [name, value] of Object.entries(map)) {
    if (WIRE_HEADERS.has(name) || (name === 'content-length' && map['content-encoding'])) continue;
    // `Headers` refuses what is not a token or a string of bytes, and servers do send such.
    if (/^[\w!#$%&'*+.^`|~-]+$/.test(name) && !/[\u0100-\uffff\r\0]/.test(value))
      for (const line of value.split('\n')) headers.append(name, line);
  }
  return headers;
}

export const toWebRequest = ({ url, method = 'GET', headers = {}, body }: NetRequest): Request =>
  new Request(bareUrl(new URL(url)), {
    method,
    headers: toHeaders(headers),
    body: body?.length ? (body as BodyInit) : undefined,
  });

/** Has the platform encode a body of any kind, such as `FormData`, and give it its type. */
export async function readInit(
  init: RequestInit,
): Promise<Pick<NetRequest, 'method' | 'headers' | 'body' | 'redirect'>> {
  try {
    const request = new Request('http://localhost/', { ...init, signal: undefined, duplex: 'half' } as RequestInit);
    const body = request.body ? new Uint8Array(await request.arrayBuffer()) : undefined;
    return {
      method: request.method.toUpperCase(),
      headers: Object.fromEntries(request.headers),
      body,
      redirect: request.redirect,
    };
  } catch (error) {
    throw new LpError('usage', `The request is not valid: ${messageOf(error)}`, {
      hint: 'Give it the options of the standard fetch.',
      cause: error,
    });
  }
}

type Head = Pick<NetResponse, 'url' | 'status' | 'statusText' | 'headers' | 'redirected'>;

export function toWebResponse(
  { url, status, statusText, headers, redirected }: Head,
  body: Uint8Array | ReadableStream,
): Response {
  const response = new Response(NULL_BODY_STATUSES.has(status) ? null : (body as BodyInit), {
    headers: toHeaders(headers),
  });
  // The constructor takes no URL, and refuses some statuses that servers send.
  const fields = { url, status, statusText, redirected, ok: status >= 200 && status < 300 };
  for (const [name, value] of Object.entries(fields)) Object.defineProperty(response, name, { value });
  return response;
}

/** The body of a response, read no faster than its reader takes it. */
export function streamOf(response: NetResponse): ReadableStream<Uint8Array> {
  const chunks = response.chunks()[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: () => response.cancel(),
  });
}

export async function fromWebResponse(response: Response, request: NetRequest): Promise<NetResponse> {
  const { status, statusText } = response;
  const { 'set-cookie': _cookies, ...headers } = Object.fromEntries(response.headers);
  return {
    ...{ url: request.url, method: request.method ?? 'GET', status, statusText, headers, exposedHeaders: headers },
    ...{ type: 'basic', redirected: false, isPrivate: request.initiator?.isPrivate ?? false, fromCache: false },
    ...bodyOf(new Uint8Array(await response.arrayBuffer())),
  };
}
