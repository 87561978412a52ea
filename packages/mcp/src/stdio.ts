import { addAbortSignal, type Readable, type Writable } from 'node:stream';
import { isSpecType, type JSONRPCMessage, ProtocolErrorCode, type Transport } from '@modelcontextprotocol/server';
import { serveStdio as serveConnection } from '@modelcontextprotocol/server/stdio';
import type { ServerOptions } from './options.js';
import { MESSAGE_BYTES, refusal } from './protocol.js';
import { serverOf } from './server.js';
import { Session } from './session.js';

/** After its input ends, the server waits this long for each answer that it still owes. */
const DRAIN_MS = 35_000;

export interface StdioOptions extends ServerOptions {
  input?: Readable;
  output?: Writable;
  /** Ends the server at once. */
  signal?: AbortSignal;
}

/** Each line, the last one too, or undefined for a line over the limit. */
async function* linesOf(input: Readable): AsyncGenerator<string | undefined> {
  let line: string | undefined = '';
  for await (const chunk of input.setEncoding('utf8')) {
    for (const [index, part] of (chunk as string).split('\n').entries()) {
      if (index > 0) {
        yield line;
        line = '';
      }
      line = line === undefined || line.length + part.length > MESSAGE_BYTES ? undefined : line + part;
    }
  }
  yield line;
}

/**
 * One JSON message a line. Unlike the SDK's transport it answers a line that is not a message,
 * and knows which requests are still unanswered, so that requests piped from a file all get their replies.
 */
class LineTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;
  onanswer?: () => void;
  readonly owed = new Set<unknown>();
  readonly #output: Writable;

  constructor(output: Writable) {
    this.#output = output;
  }

  async start(): Promise<void> {}

  async close(): Promise<void> {
    this.onclose?.();
  }

  #write(message: object): void {
    this.#output.write(`${JSON.stringify(message)}\n`);
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.#write(message);
    if ('id' in message && !('method' in message) && this.owed.delete(message.id)) this.onanswer?.();
  }

  receive(line: string | undefined): void {
    const message = this.#parse(line?.trim());
    if (!message) return;
    // A subscription is answered only when it ends.
    if ('method' in message && 'id' in message && message.method !== 'subscriptions/listen') this.owed.add(message.id);
    // A cancelled request gets no answer.
    if ('method' in message && message.method === 'notifications/cancelled')
      this.owed.delete(message.params?.requestId);
    this.onmessage?.(message);
  }

  #parse(line: string | undefined): JSONRPCMessage | undefined {
    if (line === undefined)
      this.#write(refusal(ProtocolErrorCode.InvalidRequest, `A message may have at most ${MESSAGE_BYTES} bytes.`));
    if (!line) return undefined;
    try {
      const json = JSON.parse(line);
      if (isSpecType.JSONRPCMessage(json)) return json as JSONRPCMessage;
      this.#write({
        ...refusal(ProtocolErrorCode.InvalidRequest, 'This is not a JSON-RPC 2.0 message.'),
        id: json?.id ?? null,
      });
      return undefined;
    } catch {
      this.#write(refusal(ProtocolErrorCode.ParseError, 'This line is not JSON.'));
      return undefined;
    }
  }
}

function drained(transport: LineTransport, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve) => {
    const done = () => {
      clearTimeout(timer);
      resolve();
    };
    const timer = setTimeout(done, DRAIN_MS);
    signal?.addEventListener('abort', done, { once: true });
    transport.onanswer = () => (transport.owed.size ? timer.refresh() : done());
    transport.onanswer();
  });
}

/** Serves one client on stdin and stdout. Resolves once the input has ended and the browser is closed. */
export async function serveStdio(options: StdioOptions = {}): Promise<void> {
  const { input = process.stdin, output = process.stdout, signal } = options;
  const transport = new LineTransport(output);
  const session = new Session(options);
  const onerror = (error: Error) => session.log.info('protocol error', { error: error.message });
  const connection = serveConnection(() => serverOf(session, options), { transport, onerror });
  try {
    for await (const line of linesOf(signal ? addAbortSignal(signal, input) : input)) transport.receive(line);
    await drained(transport, signal);
  } catch (error) {
    if (!signal?.aborted) throw error;
  } finally {
    await Promise.all([connection.close(), session.close()]);
  }
}
