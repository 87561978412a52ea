import { fork } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type RequestListener, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { LpError } from '@lp/core/base';
import { programPath } from '../paths.js';

export interface Sites {
  /** Such as `http://127.0.0.1:4000`. */
  origin: string;
  /** One for each loopback address that could be bound, from 127.0.0.1 up. macOS has only the first. */
  origins: string[];
  close(): void;
}

/** Serves from this process, on free ports of `hosts` loopback addresses. */
export async function listen(handler: RequestListener, hosts = 1): Promise<Sites> {
  const servers: Server[] = [];
  for (let host = 1; host <= hosts; host++) {
    const server = createServer({ keepAliveTimeout: 60_000 }, handler).listen(0, `127.0.0.${host}`);
    try {
      await once(server, 'listening');
    } catch (error) {
      if (host === 1) throw error;
      break;
    }
    servers.push(server);
  }
  const origins = servers
    .map((server) => server.address() as AddressInfo)
    .map((at) => `http://${at.address}:${at.port}`);
  return {
    origin: origins[0] ?? '',
    origins,
    close() {
      for (const server of servers) server.close().closeAllConnections();
    },
  };
}

/** Starts src/programs/NAME.ts, which calls `serveForParent`, so that serving is not counted as anyone's work. */
export async function startSites(program: string, args: string[] = []): Promise<Sites> {
  const child = fork(programPath(program), args, { execArgv: [], stdio: ['ignore', 'ignore', 'inherit', 'ipc'] });
  const origins = await new Promise<string[]>((resolve, reject) => {
    child.once('message', resolve).once('error', reject);
    child.once('exit', () =>
      reject(new LpError('io', 'The site server did not start.', { hint: 'See its message above.' })),
    );
  });
  return { origin: origins[0] ?? '', origins, close: () => void child.kill() };
}

/** Gives the origins to the process that called `startSites`. This one ends when that closes it or ends. */
export function tellParent(origins: string[]): void {
  process.on('disconnect', () => process.exit());
  process.send?.(origins);
}

export const serveForParent = async (handler: RequestListener, hosts = 1): Promise<void> =>
  tellParent((await listen(handler, hosts)).origins);
