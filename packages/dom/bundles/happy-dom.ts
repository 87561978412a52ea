// Fits the parts of happy-dom that the `dom` engine uses onto lp's own nodes.
import { existsSync, readFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import type { Options } from 'tsup';

const REPLACEMENTS = resolve('../dom/src/realm/dom/replaced');

export const happyDomParts: NonNullable<Options['esbuildPlugins']>[number] = {
  name: 'happy-dom-parts',
  setup(build) {
    build.onResolve({ filter: /\.js$/ }, ({ path, importer }) => {
      const replacement = resolve(REPLACEMENTS, `${basename(path, '.js')}.ts`);
      return /node_modules.happy-dom/.test(importer) && existsSync(replacement) ? { path: replacement } : undefined;
    });
    // Same-origin frames share nodes, so they must share the keys too. Unused keys are dropped.
    build.onLoad({ filter: /happy-dom.lib.PropertySymbol\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replaceAll('Symbol(', '/* @__PURE__ */ Symbol.for('),
    }));
  },
};
