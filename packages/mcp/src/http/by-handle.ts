// Revision 2026-07-28 has no sessions of its own. A tool's result names its browser, and later calls pass that name back.
import { LpError } from '@lp/core/base';
import { Refusal } from '@lp/core/server';
import type { Tool } from '@modelcontextprotocol/server';
import type { Backend } from '../server.js';
import type { Client, Clients } from './clients.js';

const SESSION = { type: 'string', description: 'From an earlier result. Without it, the call gets a new browser.' };

const END: Tool = {
  name: 'session_end',
  description: "Close a session's browser.",
  inputSchema: { type: 'object', properties: { session: { type: 'string' } }, required: ['session'] },
  annotations: { readOnlyHint: false, destructiveHint: false },
};

const withSession = ({ inputSchema, ...tool }: Tool): Tool => ({
  ...tool,
  inputSchema: { ...inputSchema, properties: { ...inputSchema.properties, session: SESSION } },
});

function clientFor(clients: Clients, handle: unknown): Client {
  try {
    if (!handle) return clients.open({ isSpare: true });
  } catch (error) {
    throw error instanceof Refusal ? new LpError('busy', error.message, error) : error;
  }
  const client = clients.get(String(handle));
  if (!client)
    throw new LpError('session', 'This session has ended or expired.', {
      hint: 'Leave session out, to get a new browser.',
    });
  client.isSpare = false;
  return client;
}

export const backendByHandle = (clients: Clients): Backend => ({
  noPageHint: 'Give this call a url, or the session from an earlier result.',
  offer: (tools) => [...tools.map(withSession), END],
  async call(name, given, options) {
    const { session: handle, ...args } = Object(given) as Record<string, unknown>;
    const client = clientFor(clients, handle);
    if (name === END.name) {
      await clients.end(client);
      return { text: 'The session has ended.', notes: [], warnings: [] };
    }
    const calling = clients.hold(client, client.session.call(name, args, options));
    if (handle) return calling;
    // A failure does not name the browser, so no one could come back to it.
    const result = await calling.catch((error) => clients.end(client).then(() => Promise.reject(error)));
    const minutes = Math.ceil(clients.options.idleTimeout / 60_000);
    const note = `To stay in this browser, give later calls "session": "${client.id}". It closes after ${minutes} idle minutes.`;
    return { ...result, notes: [...result.notes, note] };
  },
});
