import { bundles, requireBanner } from '../../scripts/bundle.js';

// A client waits for the server to start, so the SDK and zod are bundled, with only the parts that are used.
export default bundles({
  entry: { index: 'src/index.ts', internal: 'src/internal.ts', bin: 'src/bin.ts' },
  dts: { entry: 'src/index.ts' },
  banner: requireBanner,
  noExternal: ['zod'],
  esbuildPlugins: [
    {
      // The SDK's server loads Ajv only to check answers to elicitation, which lp never asks for.
      name: 'no-ajv',
      setup(build) {
        build.onResolve({ filter: /^@modelcontextprotocol\/server\/_shims$/ }, ({ path }) => ({
          path,
          namespace: 'no-ajv',
        }));
        build.onLoad({ filter: /./, namespace: 'no-ajv' }, () => ({
          contents: 'export class DefaultJsonSchemaValidator {} export const { process } = globalThis;',
        }));
      },
    },
  ],
});
