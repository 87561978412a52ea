// esbuild makes a chunk for each set of entries that shares some code, and Node takes over a millisecond to load each.
import { rmSync } from 'node:fs';
import { isAbsolute, parse, resolve } from 'node:path';
import { type GetModuleInfo, rollup } from 'rollup';

const isSharedChunk = (file: string): boolean => parse(file).name.startsWith('chunk-');

/** The shared chunks that load with a file. */
function chunksOf(file: string, infoOf: GetModuleInfo): string[] {
  const loaded = new Set([file]);
  for (const each of loaded) for (const imported of infoOf(each)?.importedIds ?? []) loaded.add(imported);
  return [...loaded].filter(isSharedChunk);
}

/** Gives each entry of `layers` one chunk, with the shared code that it loads and no earlier one does. */
export async function mergeChunks(entries: string[], layers: string[]): Promise<void> {
  const fileOf = (entry: string) => resolve('dist', `${entry}.js`);
  const build = await rollup({
    input: entries.map(fileOf),
    external: (path) => !path.startsWith('.') && !isAbsolute(path),
    treeshake: false,
    logLevel: 'silent',
  });
  for (const file of build.watchFiles) rmSync(file);
  let chunks: Map<string, string> | undefined;
  await build.write({
    dir: 'dist',
    hoistTransitiveImports: false,
    manualChunks(file, { getModuleInfo }) {
      chunks ??= new Map(
        layers
          .toReversed()
          .flatMap((layer) => chunksOf(fileOf(layer), getModuleInfo).map((chunk) => [chunk, `${layer}-shared`])),
      );
      return chunks.get(file);
    },
  });
}
