import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { LpError, messageOf } from '@lp/core/base';
import { Secrets } from '@lp/core/tools';
import { ErrorCode, isInitializeRequest } from '@modelcontextprotocol/sdk/types.js';
import type { ServerOptions } from '../options.js';
import { MESSAGE_BYTES, refusal } from '../protocol.js';
import { loggerOf } from '../session.js';
import { checkAccess, HttpError, isLoopback } from './access.js';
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

async function readJson(request: IncomingMessage): Promise<unknown> {
  const tooLarge = () =>
    new HttpError(413, `A message may have at most ${MESSAGE_BYTES} bytes.`, { connection: 'close' });
  if (Number(request.headers['content-length']) > MESSAGE_BYTES) throw tooLarge();
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    if (size > MESSAGE_BYTES) throw tooLarge();
    chunks.push(chunk);
  }
  return JSON.parse(new TextDecoder().decode(Buffer.concat(chunks)));
}

/** Every reply is plain JSON, so a client need not accept a stream, as the SDK would insist. */
function toWebRequest({ headers }: IncomingMessage): Request {
  const passed = ['content-type', 'mcp-session-id', 'mcp-protocol-version'].flatMap((name) =>
    headers[name] ? [[name, String(headers[name])] as [string, string]] : [],
  );
  return new Request('http://localhost/mcp', {
    method: 'POST',
    headers: [['accept', 'application/json, text/event-stream'], ...passed],
  });
}

async function answer(request: IncomingMessage, response: ServerResponse, clients: Clients): Promise<Response> {
  if (!/^\/mcp\/?(\?|$)/.test(request.url ?? '')) throw new HttpError(404, 'The MCP endpoint is /mcp.');
  const id = request.headers['mcp-session-id']?.toString();
  if (request.method === 'DELETE') {
    if (!id) throw new HttpError(400, 'Name the session in the Mcp-Session-Id header.');
    await clients.end(clients.get(id));
    return new Response();
  }
  // The server starts no message of its own, so it offers no stream for a GET.
  if (request.method !== 'POST') throw new HttpError(405, 'Send MCP messages with POST.', { allow: 'POST, DELETE' });
  const body = await readJson(request);
  if (response.closed) return new Response();
  const client = id ? clients.get(id) : clients.open(!isInitializeRequest(body));
  return clients.ask(client, toWebRequest(request), body, response);
}

function toResponse(error: unknown): Response {
  if (error instanceof SyntaxError)
    return Response.json(refusal(ErrorCode.ParseError, 'The body is not JSON.'), { status: 400 });
  const { status, headers } = error instanceof HttpError ? error : { status: 500, headers: {} };
  return Response.json(refusal(SERVER_ERROR, messageOf(error)), { status, headers });
}

/** Serves Streamable HTTP at `/mcp`, with a browser for each client. */
export async function serveHttp(options: HttpOptions = {}): Promise<HttpServer> {
  const { port = 0, token, maxClients = 50, idleTimeout = 1_800_000, secrets = new Secrets() } = options;
  const host = options.host?.replace(/^\[(.*)\]$/, '$1') ?? '127.0.0.1';
  if (!token && !isLoopback(host))
    throw new LpError('usage', `Listening on "${host}" lets other machines drive the browser, so it needs a token.`, {
      hint: 'Set LP_MCP_TOKEN or give --token, and have clients send it as a bearer token.',
    });
  const log = loggerOf(options, secrets);
  const clients = new Clients({ ...options, secrets, maxClients, idleTimeout });
  const server = createServer({ keepAliveTimeout: 65_000 }, async (request, response) => {
    let reply: Response;
    try {
      checkAccess(request.headers, host, token);
      reply = await answer(request, response, clients);
    } catch (error) {
      reply = toResponse(error);
      log[reply.status === 500 && !request.destroyed ? 'error' : 'info']('refused', {
        status: reply.status,
        error: messageOf(error),
      });
    }
    response.writeHead(reply.status, Object.fromEntries(reply.headers)).end(await reply.text());
  });
  try {
    await once(server.listen(port, host), 'listening');
  } catch (cause) {
    throw new LpError('usage', `Cannot listen on ${host} port ${port}: ${messageOf(cause)}`, {
      hint: 'Choose another --port or --host.',
      cause,
    });
  }
  return {
    url: `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}/mcp`,
    async close() {
      server.close().closeAllConnections();
      await clients.endAll();
    },
  };
}
