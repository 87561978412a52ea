import { bundles, requireBanner } from '../../scripts/bundle.js';

export default bundles({
  entry: {
    index: 'src/index.ts',
    internal: 'src/internal.ts',
    thread: 'src/js/thread.ts',
    workflow: 'src/workflow/index.ts',
  },
  banner: requireBanner,
  // Every script that runs needs it, and unbundled it is a hundred files to load.
  noExternal: ['zod/mini'],
  dts: { entry: { index: 'src/index.ts', workflow: 'src/workflow/index.ts' } },
});
