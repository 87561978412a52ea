import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findPeer, lpPath, programPath } from '../paths.js';
import type { Job } from './job.js';

export interface Setup {
  chrome?: string;
  cdpEndpoint?: string;
  /** Where the optional peers are installed. */
  peers?: string;
  /** A folder of saved pages, which may name outside hosts. */
  pages?: string;
  /** More flags for lp, to try a setting. */
  lpFlags?: string[];
}

export interface Contender {
  title: string;
  runsScripts: boolean;
  /** It needs no help to read a real site, and is safe to run on one. */
  readsAnySite?: true;
  /** Its browser is not its child, so its CPU and memory are unknown. */
  remote?: boolean;
  /** What it needs and lacks, if anything. */
  lacks(setup: Setup): string | undefined;
  /** Writes its input into `folder`, and gives the script to run with its arguments. */
  prepare(job: Job, setup: Setup, folder: string): [script: string, ...args: string[]];
}

function program(
  name: string,
  needs: { chrome?: true; endpoint?: true; peer?: string },
): Pick<Contender, 'lacks' | 'prepare'> {
  return {
    lacks({ chrome, cdpEndpoint, peers }) {
      if (needs.peer && !findPeer(needs.peer, peers)) return `${needs.peer} is not installed`;
      if (needs.chrome && !chrome) return 'no Chromium was found';
      return needs.endpoint && !cdpEndpoint ? 'no --cdp-endpoint was given' : undefined;
    },
    prepare(job, { chrome, cdpEndpoint, peers }, folder) {
      const path = join(folder, 'job.json');
      const peer = needs.peer && findPeer(needs.peer, peers);
      writeFileSync(path, JSON.stringify({ ...job, chrome, peer, cdpEndpoint: needs.endpoint && cdpEndpoint }));
      return [programPath(`contender-${name}`), path];
    },
  };
}

export const BASELINE = 'chromium';

export const CONTENDERS = {
  lp: {
    title: 'lp',
    readsAnySite: true,
    runsScripts: true,
    lacks: () => undefined,
    prepare({ urls, schema, ready, source }, { pages, lpFlags = [] }, folder) {
      const path = join(folder, 'urls.txt');
      writeFileSync(path, `${urls.join('\n')}\n`);
      const isFenced = source === 'folder' || (source === 'own' && pages && !ready);
      const fence = isFenced ? ['--allow-hosts', '127.0.0.1'] : [];
      const wait = ready && source !== 'own' && source !== 'far' ? ['--wait-selector', ready] : [];
      return [
        lpPath(),
        'fetch',
        '--input',
        path,
        '--extract',
        JSON.stringify(schema),
        '--json',
        ...fence,
        ...wait,
        ...(source === 'far' ? ['--insecure'] : []),
        ...lpFlags,
      ];
    },
  },
  chromium: { title: 'Chromium', readsAnySite: true, runsScripts: true, ...program('chromium', { chrome: true }) },
  cheerio: { title: 'undici + cheerio', runsScripts: false, ...program('cheerio', {}) },
  jsdom: { title: 'jsdom', runsScripts: true, ...program('jsdom', { peer: 'jsdom' }) },
  crawlee: {
    title: 'Crawlee adaptive',
    runsScripts: true,
    ...program('crawlee', { chrome: true, peer: '@crawlee/playwright' }),
  },
  cdp: {
    title: 'CDP endpoint',
    readsAnySite: true,
    runsScripts: true,
    remote: true,
    ...program('chromium', { endpoint: true }),
  },
} satisfies Record<string, Contender>;

export type ContenderName = keyof typeof CONTENDERS;
