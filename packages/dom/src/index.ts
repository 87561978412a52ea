// The `dom` engine: runs a page's scripts in a process that can reach nothing but lp.
import type { Limits } from '@lp/base/limits';
import { loadSites, siteOf } from '@lp/net/site';
import type { LightEngine } from '@lp/web/engine/contract';
import { DomDocument } from './document.js';
import { Pool } from './pool.js';

/** Starts the first page process at once. */
export async function createDomEngine(limits: Limits): Promise<LightEngine> {
  const pool = new Pool(limits);
  return {
    async open(source, host) {
      const { protocol, hostname } = new URL(source.url);
      await loadSites(hostname);
      return pool.place(protocol + siteOf(hostname), (process) => new DomDocument(process, source, host));
    },
    close: () => pool.close(),
  };
}
