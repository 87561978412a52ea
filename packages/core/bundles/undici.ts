import type { Options } from 'tsup';

/** undici's client loads two things at each start that most runs never use, at 20 ms of CPU between them. */
export const leanUndici: NonNullable<Options['esbuildPlugins']>[number] = {
  name: 'lean-undici',
  setup(build) {
    const fromClient = (importer: string) => /undici.lib.dispatcher.client(-h[12])?\.js$/.test(importer);
    build.onResolve({ filter: /fetch\/body\.js$|client-h2\.js$/ }, ({ path, importer, resolveDir }) =>
      fromClient(importer) ? { path, namespace: 'lean-undici', pluginData: resolveDir } : undefined,
    );
    // Loading this one would replace the dispatcher of the user's own `fetch`. lp always passes one.
    build.onResolve({ filter: /^\.\.\/\.\.\/global$/ }, ({ path, resolveDir }) =>
      /undici.lib.web/.test(resolveDir) ? { path, namespace: 'lean-undici' } : undefined,
    );
    build.onLoad({ filter: /global/, namespace: 'lean-undici' }, () => ({
      contents: 'exports.getGlobalDispatcher = () => {};',
    }));
    // This encodes FormData, and lp sends bytes.
    build.onLoad({ filter: /body/, namespace: 'lean-undici' }, () => ({ contents: '' }));
    build.onLoad({ filter: /client-h2/, namespace: 'lean-undici' }, ({ path, pluginData }) => ({
      contents: `module.exports = (client, socket) => require('${path.replace('.js', '')}')(client, socket);`,
      resolveDir: pluginData,
    }));
  },
};
