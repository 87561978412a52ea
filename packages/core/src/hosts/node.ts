import { readFile } from 'node:fs/promises';
import { createNodeNetwork } from '@lp/net/node/network';
import type { Host } from './host.js';
import { NodeReaderThreads } from './node-threads.js';

/** The oldest that is known to work. On 2.8 a module that awaits `import()` never goes on. */
const FIRST_GOOD_DENO = '2.9.6';

/** On an older Deno, scripted pages go to Chromium. */
const canRunPages =
  !process.versions.deno || process.versions.deno.localeCompare(FIRST_GOOD_DENO, 'en', { numeric: true }) >= 0;

/** Node and Deno. An engine's code is loaded when a page first needs it. */
export const nodeHost: Host = {
  createNetwork: createNodeNetwork,
  createDomEngine: canRunPages ? async (limits) => (await import('@lp/dom/index')).createDomEngine(limits) : undefined,
  createChromiumEngine: async (settings) =>
    (await import('../engines/browser/index.js')).createChromiumEngine(settings),
  createReaderThreads: () => new NodeReaderThreads(),
  readFile: (path) => readFile(path),
};
