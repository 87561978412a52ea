import { bundles, requireBanner } from '../../scripts/bundle.js';
import { mergeChunks } from '../../scripts/merge-chunks.js';

const entry = {
  index: 'src/index.ts',
  internal: 'src/internal.ts',
  thread: 'src/js/thread.ts',
  workflow: 'src/workflow/index.ts',
};

export default bundles({
  entry,
  onSuccess: () => mergeChunks(Object.keys(entry), ['thread', 'workflow', 'internal']),
  banner: requireBanner,
  // Every script that runs needs it, and unbundled it is a hundred files to load.
  noExternal: ['zod/mini'],
  dts: { entry: { index: 'src/index.ts', workflow: 'src/workflow/index.ts' } },
});
