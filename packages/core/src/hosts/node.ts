import { readFile } from 'node:fs/promises';
import nodeModule from 'node:module';
import { createNodeNetwork } from '@lp/net/node/network';
import type { Host } from './host.js';
import { NodeReaderThreads } from './node-threads.js';

/** On a Deno without module hooks, a page could reach the module loader. Scripted pages then go to Chromium. */
const canConfinePages = !('Deno' in globalThis) || 'registerHooks' in nodeModule;

/** Node and Deno. An engine's code is loaded when a page first needs it. */
export const nodeHost: Host = {
  createNetwork: createNodeNetwork,
  createDomEngine: canConfinePages
    ? async (limits) => (await import('@lp/dom/index')).createDomEngine(limits)
    : undefined,
  createChromiumEngine: async (settings) =>
    (await import('../engines/browser/index.js')).createChromiumEngine(settings),
  createReaderThreads: () => new NodeReaderThreads(),
  readFile: (path) => readFile(path),
};
