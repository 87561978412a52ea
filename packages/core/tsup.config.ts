import { readdirSync } from 'node:fs';
import { parse } from 'node:path';
import { bundles, requireBanner } from '../../scripts/bundle.js';
import { mergeChunks } from '../../scripts/merge-chunks.js';
import { domBundles } from '../dom/bundles/dom.js';
import { leanUndici } from './bundles/undici.js';
import { webBundles } from './bundles/web.js';

const publicEntries = { index: 'src/index.ts', tools: 'src/tools/index.ts', worker: 'src/worker/index.ts' };
/** For lp's other packages, which depend on this exact version. They have no types, and change without notice. */
const entriesForLp = Object.fromEntries(
  readdirSync('src/entries').map((file) => [parse(file).name, `src/entries/${file}`]),
);

const entry = {
  ...publicEntries,
  ...entriesForLp,
  frontend: 'src/frontend/index.ts',
  'reader-thread': 'src/hosts/reader-thread.ts',
};

export default bundles(
  {
    entry,
    onSuccess: () => mergeChunks(Object.keys(entry), ['base', 'frontend', 'reader-thread', 'index', 'tools']),
    dts: { entry: publicEntries },
    banner: requireBanner,
    esbuildPlugins: [leanUndici],
    external: [/^#dist\//],
    // Unbundled, each is a hundred files to load. They stay dependencies for their types.
    noExternal: ['zod', /^cheerio/],
  },
  ...domBundles,
  ...webBundles,
);
