// One document's ES modules. V8 links and runs them; this file fetches them.
import { type Module, type Script, SourceTextModule, type SourceTextModuleOptions, SyntheticModule } from 'node:vm';
import type { SourceType } from '../protocol.js';
import { ImportMap } from './import-map.js';
import { compile, type Realm } from './realm.js';
import type { LoadedSource } from './requests.js';
import { inlineSource, type Source } from './sources.js';
import { attempt } from './utilities.js';

class FetchError extends TypeError {}

interface Unit {
  url: string;
  module: Module;
  imports: string[];
}

/** Node gives a module's import attributes only while it links, which is too late to fetch by. */
const importType = (source: Source, specifier: string): string | undefined =>
  new RegExp(`${specifier.replace(/\W/g, '\\$&')}['"]\\s*with\\s*\\{\\s*['"]?type['"]?\\s*:\\s*['"](\\w+)`).exec(
    source.text,
  )?.[1];

/** Shorter modules compile faster than their cached code is read. */
const CACHED_LENGTH = 4000;

const AS_SCRIPT = '(function(){"use strict";';

export class Modules {
  readonly #realm: Realm;
  readonly #map = new ImportMap();
  readonly #units = new Map<string, Promise<Unit>>();
  readonly #preloads = new Map<string, Promise<Pick<LoadedSource, 'source' | 'url'> | undefined>>();
  readonly #dependencies = new Map<Module, Map<string, Module>>();
  /** The type that each URL was imported as. */
  readonly #types = new Map<string, unknown>();
  readonly #loaded = new Map<number, () => Promise<unknown>>();
  /** Node cannot link two graphs that share a module at once. */
  #linking: Promise<unknown> = Promise.resolve();
  #credentials: 'include' | 'same-origin' = 'same-origin';

  constructor(realm: Realm) {
    this.#realm = realm;
  }

  addImportMap(json: string, base: string): void {
    try {
      this.#map.add(json, base);
    } catch (error) {
      this.#realm.report(error, base);
    }
  }

  resolve(specifier: string, base: string): string | undefined {
    return this.#map.resolve(specifier, base);
  }

  #resolve(specifier: string, base: string): string {
    const url = this.resolve(specifier, base);
    if (url === undefined) throw new TypeError(`Failed to resolve module specifier "${specifier}"`);
    return url;
  }

  /** For a `script` element. Only a failed fetch fails the load; any other error is thrown when it runs. */
  load(id: number, url: string, code: string | undefined, withCredentials: boolean): void {
    if (withCredentials) this.#credentials = 'include';
    const realm = this.#realm;
    const done = (result: string) => realm.queue(() => realm.entry.run(id, result));
    const root = code === undefined ? this.#fetch(url) : (async () => this.#create(inlineSource(code), url))();
    root
      .then((unit) => this.#fetchGraph(unit))
      .then(
        (module) => {
          this.#loaded.set(id, () => this.#evaluate(module));
          done('ok');
        },
        (error) => {
          this.#loaded.set(id, () => Promise.reject(error));
          done(error instanceof FetchError ? '' : 'ok');
        },
      );
  }

  /** For `modulepreload`. The text is compiled only if something imports it. */
  preload(url: string): void {
    if (!this.#units.has(url) && !this.#preloads.has(url)) this.#preloads.set(url, this.#fetchSource(url, 'module'));
  }

  run(id: number): void {
    this.#loaded
      .get(id)?.()
      .catch((error) => this.#realm.report(error, this.#realm.url));
    this.#loaded.delete(id);
  }

  async import(specifier: string, base: string | undefined, type: unknown): Promise<Module> {
    try {
      const from = base ?? this.#realm.entry.baseUrl();
      const url = this.#resolve(specifier, typeof from === 'string' ? from : this.#realm.url);
      this.#types.set(url, type);
      const module = await this.#fetchGraph(await this.#fetchImport(url, base));
      await this.#evaluate(module);
      return module;
    } catch (error) {
      throw this.#realm.own(error);
    }
  }

  async #fetchImport(url: string, importer: string | undefined): Promise<Unit> {
    if (!this.#realm.policies.allowsImport(url, importer))
      throw new FetchError(`Failed to fetch dynamically imported module: ${url}`);
    return this.#fetch(url);
  }

  #fetch(url: string): Promise<Unit> {
    let unit = this.#units.get(url);
    if (!unit) {
      const type = this.#types.get(url);
      const as = type === 'json' || type === 'css' ? type : 'module';
      unit = ((as === 'module' && this.#preloads.get(url)) || this.#fetchSource(url, as)).then((loaded) => {
        if (!loaded) throw new FetchError(`Failed to fetch dynamically imported module: ${url}`);
        return as === 'module' ? this.#create(loaded.source, loaded.url) : this.#createData(loaded.source, url, as);
      });
      this.#units.set(url, unit);
    }
    return unit;
  }

  #fetchSource(url: string, as: SourceType): Promise<Pick<LoadedSource, 'source' | 'url'> | undefined> {
    const realm = this.#realm;
    return new Promise((resolve) => {
      if (url.startsWith('blob:')) {
        const text = realm.entry.blobText(url);
        return resolve(typeof text === 'string' ? { source: inlineSource(text), url } : undefined);
      }
      const init = { url, kind: 'script', mode: 'cors', credentials: this.#credentials } as const;
      if (!realm.isClosed) realm.page.requests.loadSource(realm, init, as, resolve);
    });
  }

  #createData({ text }: Source, url: string, as: 'json' | 'css'): Unit {
    const { entry } = this.#realm;
    const value = as === 'json' ? entry.parseJson(text) : entry.makeSheet(text);
    const module = new SyntheticModule(['default'], () => module.setExport('default', value), {
      context: this.#realm.context,
    });
    return { url, module, imports: [] };
  }

  #create(source: Source, url: string): Unit {
    const { context, entry } = this.#realm;
    const script = asScript(source, url);
    if (script)
      return { url, imports: [], module: new SyntheticModule([], () => void this.#realm.run(script), { context }) };

    const options: SourceTextModuleOptions = {
      context,
      identifier: url,
      cachedData: source.moduleCache,
      initializeImportMeta: (meta) => entry.fillImportMeta(meta, url),
      importModuleDynamically: (specifier, _, { type }) => this.import(specifier, url, type),
    };
    const module = this.#realm.compiling(source, () => new SourceTextModule(source.text, options));
    if (source.text.length > CACHED_LENGTH)
      source.moduleCache ??= (module as { createCachedData?(): Buffer }).createCachedData?.();
    const imports = [...module.dependencySpecifiers];
    if (/\bwith\s*\{/.test(source.text))
      for (const specifier of imports) this.#types.set(this.#resolve(specifier, url), importType(source, specifier));
    return { url, module, imports };
  }

  async #fetchGraph(root: Unit): Promise<Module> {
    const seen = new Set<Unit>();
    const visit = async (unit: Unit): Promise<void> => {
      if (seen.has(unit) || unit.module.status !== 'unlinked') return;
      seen.add(unit);
      const found = this.#dependencies.get(unit.module) ?? new Map<string, Module>();
      this.#dependencies.set(unit.module, found);
      await Promise.all(
        unit.imports.map(async (specifier) => {
          const dependency = await this.#fetchImport(this.#resolve(specifier, unit.url), unit.url);
          found.set(specifier, dependency.module);
          await visit(dependency);
        }),
      );
    };
    await visit(root);
    return root.module;
  }

  async #evaluate(module: Module): Promise<void> {
    const linked = this.#linking.then(() => {
      if (module.status === 'unlinked')
        return module.link((specifier, from) => this.#dependencies.get(from)?.get(specifier) as Module);
    });
    this.#linking = linked.catch(() => {});
    await linked;
    await module.evaluate();
  }
}

/**
 * V8 compiles a module anew for each context, but shares the code of a script. An app's bundle often imports and
 * exports nothing, and then a strict function does the same. If it does either, this does not compile.
 */
function asScript(source: Source, url: string): Script | undefined {
  if (source.moduleAsScript === undefined) {
    const { text } = source;
    const isLikely = text.length > CACHED_LENGTH && !/\bexport\s*\{|\bimport\.meta\b/.test(text);
    const compiled = isLikely && attempt(() => compile(`${AS_SCRIPT}${text}\n})()`, url));
    // A top-level `await (x)` compiles too, as a call.
    source.moduleAsScript = compiled && !hasTopLevelAwait(text) ? compiled : null;
  }
  return source.moduleAsScript ?? undefined;
}

/** For code that compiles as a function's body. In a static block, `await` is not allowed even as a name. */
const hasTopLevelAwait = (text: string): boolean =>
  /\bawait\s*[([`+\-/]/.test(text) && !attempt(() => compile(`(class{static{${text}\n}})`));
