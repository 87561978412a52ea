import type { Limits } from '@lp/base/limits';
import type { Network, NetworkOptions } from '@lp/net/types';
import type { LightEngine } from '@lp/web/engine/contract';
import type { ChromiumEngine, ChromiumSettings } from '../engines/browser/types.js';
import type { ReaderThreads } from '../fetch/thread-types.js';

/** What a runtime gives lp. Where a part is absent, pages that need it get a warning. */
export interface Host {
  createNetwork(options: NetworkOptions, limits: Limits): Network;
  createDomEngine?(limits: Limits): Promise<LightEngine>;
  createChromiumEngine?(settings: ChromiumSettings): Promise<ChromiumEngine>;
  createReaderThreads?(): ReaderThreads;
  readFile?(path: string): Promise<Uint8Array>;
}
