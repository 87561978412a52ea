// The revisions up to 2025-11-25, where the Mcp-Session-Id header names a client's browser.
import { Refusal } from '@lp/core/server';
import {
  isInitializeRequest,
  isSpecType,
  WebStandardStreamableHTTPServerTransport as Transport,
} from '@modelcontextprotocol/server';
import { type Backend, serverOf } from '../server.js';
import type { Client, Clients } from './clients.js';

const NO_SESSION_HINT = 'Give this call a url, or send the Mcp-Session-Id header from the reply to initialize.';

const gone = () => new Refusal(404, 'This session has ended or expired.', 'Send initialize for a new one.');

const transports = new WeakMap<Client, Promise<Transport>>();

async function connect(clients: Clients, client: Client, isLone: boolean): Promise<Transport> {
  const transport = new Transport({ sessionIdGenerator: isLone ? undefined : () => client.id });
  const backend: Backend = {
    call: (...args) => clients.hold(client, client.session.call(...args)),
    noPageHint: isLone ? NO_SESSION_HINT : undefined,
  };
  const server = serverOf(backend, clients.options);
  client.ended.signal.addEventListener('abort', () => server.close());
  await server.connect(transport);
  return transport;
}

/** Turns a stream of answers into plain JSON, which any caller can read, curl too. */
async function asJson(reply: Response, isBatch: boolean): Promise<Response> {
  if (reply.headers.get('content-type') !== 'text/event-stream') return reply;
  const messages = (await reply.text())
    .split('\n')
    .flatMap((line) => (line.startsWith('data: ') ? JSON.parse(line.slice(6)) : []));
  const answers = messages.filter((message) => !('method' in message));
  if (!answers.length) return new Response(null, { status: 202 });
  const session = reply.headers.get('mcp-session-id');
  return Response.json(isBatch ? answers : answers[0], { headers: session ? { 'mcp-session-id': session } : {} });
}

export function sessionNamedIn(clients: Clients, { headers }: Request): Client | undefined {
  const id = headers.get('mcp-session-id');
  const client = id ? clients.get(id) : undefined;
  if (id && !(client && transports.has(client))) throw gone();
  return client;
}

/** A request that names no session and starts none gets a browser that lasts for that request. */
export async function answerByHeader(clients: Clients, request: Request, body: unknown): Promise<Response> {
  const named = sessionNamedIn(clients, request);
  const client = named ?? clients.open();
  if (!named) transports.set(client, connect(clients, client, !isInitializeRequest(body)));
  const transport = await (transports.get(client) as Promise<Transport>);
  // A cancelled request gets no answer, so nothing else would end its reply.
  if (isSpecType.CancelledNotification(body) && body.params.requestId !== undefined)
    transport.closeSSEStream(body.params.requestId);

  const wantsProgress = isSpecType.CallToolRequest(body) && body.params._meta?.progressToken !== undefined;
  const streams = named && wantsProgress && request.headers.get('accept')?.includes('text/event-stream');
  const headers = new Headers(request.headers);
  headers.set('accept', 'application/json, text/event-stream');
  const endIfLone = () => transport.sessionId === undefined && clients.end(client);
  request.signal.addEventListener('abort', endIfLone);
  const replying = transport
    .handleRequest(new Request(request.url, { method: 'POST', headers }), { parsedBody: body })
    .then((reply) => (streams ? reply : asJson(reply, Array.isArray(body))));
  try {
    const reply = await clients.hold(client, replying);
    if (client.ended.signal.aborted) throw gone();
    return reply;
  } finally {
    void endIfLone();
  }
}
