import type { LightEngine } from '@lp/web/engine/contract';
import type { Connection } from '../engines/browser/launch.js';
import type { Host } from '../hosts/host.js';
import { nodeHost } from '../hosts/node.js';
import type { HandlerHost } from './handler.js';

const CHROMIUM_IDLE_MS = 60_000;

function canSpawn(): boolean {
  const { Deno, process } = globalThis as {
    Deno?: { permissions: { querySync?(what: { name: string }): { state: string } } };
    process?: { permission?: { has(scope: string): boolean } };
  };
  return Deno
    ? Deno.permissions.querySync?.({ name: 'run' }).state === 'granted'
    : (process?.permission?.has('child') ?? true);
}

/** Node and Deno, with page processes and Chromium kept running between the short-lived browsers of a server. */
export function warmHost({ isRemote }: { isRemote: boolean }): HandlerHost {
  const { createNetwork, createDomEngine, createChromiumEngine } = nodeHost;
  const spawns = canSpawn();
  let dom: Promise<LightEngine> | undefined;
  let held: Connection | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;

  async function hold(connection: Connection | undefined): Promise<void> {
    const previous = held;
    held = connection;
    clearTimeout(timer);
    if (connection) timer = setTimeout(() => hold(undefined), CHROMIUM_IDLE_MS);
    await previous?.release().catch(() => {});
  }

  const host: Host = { createNetwork };
  if (spawns && createDomEngine)
    host.createDomEngine = async (limits) => {
      dom ??= createDomEngine(limits);
      const engine = await dom;
      return { open: (source, documentHost) => engine.open(source, documentHost), close: async () => {} };
    };
  if (isRemote) host.createChromiumEngine = createChromiumEngine;
  else if (spawns && createChromiumEngine)
    host.createChromiumEngine = async (settings) => {
      await hold(await (await import('../engines/browser/launch.js')).connect(settings));
      return createChromiumEngine(settings);
    };

  return {
    ...host,
    async close() {
      await Promise.allSettled([dom?.then((engine) => engine.close()), hold(undefined)]);
    },
  };
}
