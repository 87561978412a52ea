import { messageOf } from '@lp/core/base';
import { bounded, collect, Hono, listen, Refusal, requireToken } from '@lp/core/server';
import { Secrets } from '@lp/core/tools';
import { createMcpHandler, isLegacyRequest, ProtocolErrorCode } from '@modelcontextprotocol/server';
import type { ServerOptions } from '../options.js';
import { MESSAGE_BYTES, refusal } from '../protocol.js';
import { serverOf } from '../server.js';
import { loggerOf } from '../session.js';
import { backendByHandle } from './by-handle.js';
import { answerByHeader, sessionNamedIn } from './by-header.js';
import { Clients } from './clients.js';

/** JSON-RPC's code for a fault that the server defines. */
const SERVER_ERROR = -32000;

export interface HttpOptions extends ServerOptions {
  /** A free one by default. */
  port?: number;
  /** 127.0.0.1 by default. Any address but a loopback one needs `token`. */
  host?: string;
  /** The bearer token that every request must carry. */
  token?: string;
  /** 50 by default. */
  maxClients?: number;
  /** How long an unused session lasts, in milliseconds. Half an hour by default. */
  idleTimeout?: number;
}

export interface HttpServer {
  /** Such as `http://127.0.0.1:8000/mcp`. */
  url: string;
  /** Stops listening, and closes every client's browser. */
  close(): Promise<void>;
}

async function readJson({ headers, body }: Request): Promise<unknown> {
  const tooLarge = () =>
    new Refusal(413, `A message may have at most ${MESSAGE_BYTES} bytes.`, 'Send less.', { connection: 'close' });
  if (Number(headers.get('content-length')) > MESSAGE_BYTES) throw tooLarge();
  return JSON.parse(body ? new TextDecoder().decode(await collect(bounded(body, MESSAGE_BYTES, tooLarge))) : '');
}

function toResponse(error: Error): Response {
  if (error instanceof SyntaxError)
    return Response.json(refusal(ProtocolErrorCode.ParseError, 'The body is not JSON.'), { status: 400 });
  if (!(error instanceof Refusal)) return Response.json(refusal(SERVER_ERROR, messageOf(error)), { status: 500 });
  return Response.json(refusal(SERVER_ERROR, `${error.message} ${error.hint}`), {
    status: error.status,
    headers: error.headers,
  });
}

/** Serves Streamable HTTP at `/mcp`, with a browser for each client. */
export async function serveHttp(options: HttpOptions = {}): Promise<HttpServer> {
  const { host = '127.0.0.1', port = 0, maxClients = 50, idleTimeout = 1_800_000, secrets = new Secrets() } = options;
  const token = options.token || undefined;
  const log = loggerOf(options, secrets);
  const clients = new Clients({ ...options, secrets, maxClients, idleTimeout });
  const stateless = createMcpHandler(() => serverOf(backendByHandle(clients), options), {
    legacy: 'reject',
    onerror: (error) => log.info('protocol error', { error: error.message }),
  });

  function onError(error: Error): Response {
    const reply = toResponse(error);
    log[reply.status === 500 ? 'error' : 'info']('refused', { status: reply.status, error: error.message });
    return reply;
  }

  const app = new Hono({ strict: false })
    .onError(onError)
    .use(requireToken(token))
    .post('/mcp', async ({ req: { raw } }) => {
      const parsedBody = await readJson(raw);
      return (await isLegacyRequest(raw, parsedBody))
        ? answerByHeader(clients, raw, parsedBody)
        : stateless.fetch(raw, { parsedBody });
    })
    .delete('/mcp', async ({ req: { raw } }) => {
      const client = sessionNamedIn(clients, raw);
      if (!client) throw new Refusal(400, 'No session was named.', 'Send its Mcp-Session-Id header.');
      await clients.end(client);
      return new Response();
    })
    // The server starts no message of its own, so it offers no stream for a GET.
    .all('/mcp', () =>
      onError(
        new Refusal(405, 'This method is not served.', 'Send MCP messages with POST.', { allow: 'POST, DELETE' }),
      ),
    )
    .notFound(() => onError(new Refusal(404, 'There is no such route.', 'The MCP endpoint is /mcp.')));

  const server = await listen({
    host,
    port,
    token,
    tokenVariable: 'LP_MCP_TOKEN',
    allowsLocalPages: true,
    fetch: app.fetch,
    onError,
  });
  return {
    url: `${server.origin}/mcp`,
    async close() {
      await Promise.all([server.close(), stateless.close()]);
      await clients.endAll();
    },
  };
}
