import { readdirSync } from 'node:fs';
import { parse } from 'node:path';
import { bundles, requireBanner } from '../../scripts/bundle.js';
import { domBundles } from '../dom/bundles/dom.js';
import { leanUndici } from './bundles/undici.js';
import { workerBundles } from './bundles/worker.js';

const publicEntries = { index: 'src/index.ts', tools: 'src/tools/index.ts', worker: 'src/worker/index.ts' };
/** For lp's other packages, which depend on this exact version. They have no types, and change without notice. */
const entriesForLp = Object.fromEntries(
  readdirSync('src/entries').map((file) => [parse(file).name, `src/entries/${file}`]),
);

export default bundles(
  {
    entry: {
      ...publicEntries,
      ...entriesForLp,
      frontend: 'src/frontend/index.ts',
      'reader-thread': 'src/hosts/reader-thread.ts',
    },
    dts: { entry: publicEntries },
    banner: requireBanner,
    esbuildPlugins: [leanUndici],
    // Unbundled, zod is a hundred files to load at each start. It stays a dependency for its types.
    noExternal: ['zod'],
  },
  ...domBundles,
  ...workerBundles,
);
