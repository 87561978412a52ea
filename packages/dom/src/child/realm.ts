// One document: a fresh context that the bundle has turned into a window. Nothing of it outlives the document.
//
// The rule of this file: no object of the process goes in, and nothing that comes out is trusted. A page shares its
// context with the bundle, so it can make any entry throw or return anything.
import { type Context, constants, createContext, type Module, Script, type ScriptOptions } from 'node:vm';
import { fontUnits } from '@lp/layout/text/fonts';
import type { PageRoot } from '@lp/web/tree/nodes';
import { type DocumentLayout, showLayout } from '../kernel/layout.js';
import { type DocumentStyles, showStyles } from '../kernel/styles.js';
import type { World } from '../kernel/world.js';
import type { Claim, Failure } from '../protocol.js';
import type { DocumentSettings, RealmEntry } from '../services.js';
import type { Frame } from './frame.js';
import { Images } from './images.js';
import { Modules } from './modules.js';
import type { Page } from './page.js';
import type { Chain } from './scheduler.js';
import { Policies } from './script-policy.js';
import { Sheets } from './sheets.js';
import type { Source } from './sources.js';
import { Tether } from './tether.js';

/** `using` declarations, import phases, and modifiers or named groups in regular expressions. */
const NEW_SYNTAX = /\busing\s+[\w$]+\s*=|\bimport[\s.]+(defer|source)\b|\(\?(-?[ims]+[-:]|<\w+>)/;

const realmsByPromisePrototype = new WeakMap<object, Tether>();
let current: Realm | undefined;
let bundle: Script;

/** Compiled scripts are shared by pages, so an `import()` in one is for whichever document is running. */
export const importer =
  (base?: string) =>
  (specifier: string, _referrer: unknown, attributes: Record<string, unknown>): Promise<Module> =>
    current?.modules.import(specifier, base, attributes.type) ?? new Promise(() => {});

export const compile = (code: string, url?: string): Script =>
  new Script(code, { filename: url ?? '<anonymous>', importModuleDynamically: importer(url) });

/** From the loader in launch.ts. */
declare function compileNextProgram(options: ScriptOptions): Script;

export function loadBundle(): void {
  bundle = compileNextProgram({ importModuleDynamically: importer() });
}

export class Realm {
  readonly page: Page;
  readonly frame: Frame;
  readonly settings: DocumentSettings;
  readonly policies: Policies;
  readonly world: World;
  readonly document: PageRoot;
  readonly scope: number;
  /** Unlike `settings.origin`, it is unique for a document with no origin. */
  readonly origin: string;
  /** The context's global object, which is the window. */
  readonly context: Context;
  readonly tether: Tether;
  readonly entry: RealmEntry;
  /** The commands that it may still reply to. */
  readonly commands = new Set<number>();
  readonly sheets = new Sheets(this);
  readonly styles: DocumentStyles;
  readonly images = new Images(this);
  readonly layout: DocumentLayout;
  url: string;
  isClosed = false;
  #modules: Modules | undefined;
  #changes = 0;

  constructor(frame: Frame, settings: Omit<DocumentSettings, 'document'>, scope: number, origin: string) {
    this.page = frame.page;
    this.frame = frame;
    const isLocal = /^(about|blob|data):/.test(settings.url);
    this.policies = new Policies(settings.origin, settings.securityPolicy, isLocal ? frame.owner?.policies : undefined);
    this.world = this.page.worldOf(origin);
    this.document = this.world.createDocument('text/html');
    this.document.url = settings.url;
    this.world.shown.add(this.document);
    this.settings = { ...settings, document: this.world.numberOf(this.document) };
    this.styles = showStyles(this.document, {
      viewport: settings.viewport,
      fontUnits,
      sheets: this.sheets.texts,
      loadSheets: (urls) => this.sheets.load(urls),
    });
    this.layout = showLayout(this.document, this.styles, this.images);
    this.url = settings.url;
    this.scope = scope;
    this.origin = origin;
    this.context = createContext(constants.DONT_CONTEXTIFY, { importModuleDynamically: importer() });
    this.tether = new Tether(this);
    this.context.lpBridge = this.tether.bridge;
    this.context.lpKernel = this.tether.kernel;
    this.context.lpWrappers = this.world.wrappers;
    realmsByPromisePrototype.set(this.context.Promise.prototype, this.tether);
    bundle.runInContext(this.context);
    this.entry = { ...this.context.lpEntry };
    delete this.context.lpEntry;
    this.world.wrappers = this.entry.wrappers;
    this.page.realms.add(this);
  }

  static of(promise: Promise<unknown>): Realm | undefined {
    const prototype = Object.getPrototypeOf(promise);
    return prototype ? realmsByPromisePrototype.get(prototype)?.realm : undefined;
  }

  get modules(): Modules {
    this.#modules ??= new Modules(this);
    return this.#modules;
  }

  claim(): Claim {
    return { scope: this.scope, url: this.url };
  }

  queue(run: () => void, chain?: Chain): void {
    if (!this.isClosed) this.page.scheduler.queue(this, run, chain);
  }

  /** Calls into the document, which stays the current one for the microtasks that follow. */
  enter<Result>(run: () => Result): Result | undefined {
    current = this;
    try {
      return run();
    } catch {
      // Entries report what pages throw. This is a page that has broken the reporting too.
      return undefined;
    }
  }

  /** What may be handed to the page in place of `error`. An error of the process becomes one of the page's own. */
  own(error: unknown): unknown {
    return error instanceof Error ? this.entry.makeError(error.name, error.message) : error;
  }

  /** The runtime's V8 may be older than Chromium's, which would have run what this one refuses. */
  compiling<Compiled>({ text }: Source, make: () => Compiled): Compiled {
    try {
      return make();
    } catch (error) {
      const signal = {
        strength: 'certain',
        reason: 'the page has JavaScript that is newer than this runtime',
      } as const;
      if (NEW_SYNTAX.test(text)) this.page.send({ type: 'event', event: { type: 'signal', signal } });
      throw error;
    }
  }

  /** With `displayErrors`, Node would read the error's stack, and so hand `prepareStackTrace` its own array. */
  run(script: Script): unknown {
    return script.runInContext(this.context, { displayErrors: false });
  }

  report(error: unknown, filename: string): void {
    this.enter(() => this.entry.reportError(this.own(error), filename));
  }

  rejected(promise: Promise<unknown>, reason: unknown): void {
    this.queue(() => this.entry.reportRejection(promise, this.own(reason)));
  }

  reply(id: number, answer: { value?: unknown; failure?: Failure }): void {
    if (this.commands.delete(id)) this.page.replies.push({ type: 'reply', id, ...answer });
  }

  /** Says whether content has changed since the last call. */
  endTask(): boolean {
    const before = this.#changes;
    const changes = this.enter(this.entry.endTask);
    this.styles.motion.endTask();
    if (typeof changes === 'number') this.#changes = changes;
    return this.#changes !== before;
  }

  close(): void {
    this.isClosed = true;
    if (current === this) current = undefined;
    this.page.realms.delete(this);
    this.world.shown.delete(this.document);
    this.page.scheduler.cancelAll(this);
    this.page.requests.abortAll(this);
    for (const id of this.commands) this.reply(id, {});
    for (const frame of this.page.frames.values()) if (frame.owner === this) frame.close();
  }
}
