// Shows the signals which code of a page is calling, so that they can tell a value that is used from one that is not.
import { runInNewContext } from 'node:vm';
import type { Source } from './sources.js';

/** The name of lp's own code in stack traces. */
export const OWN_FILE = 'lp';

const BEFORE = 200;
const AFTER = 300;

interface Known {
  source: Source;
  url: string | undefined;
  isOpaque: boolean;
  /** The length of what was put before the text to compile it. */
  offset: number;
}

let callSites: (() => NodeJS.CallSite[]) | undefined;

/** The process's own `Error` is frozen, so the stack is taken in a context made for that. */
const TAKE_STACK = `Error.stackTraceLimit = 16; Error.prepareStackTrace = (_, sites) => sites; () => new Error().stack`;

const hashes = new WeakMap<Source, string>();

function hashOf(source: Source): string {
  const { createHash } = process.getBuiltinModule('node:crypto');
  const hash = hashes.get(source) ?? createHash('sha256').update(source.text).digest('hex');
  hashes.set(source, hash);
  return hash;
}

/** The scripts that one document has run. */
export class RunSources {
  readonly #known: Known[] = [];

  add(source: Source, url: string | undefined, isOpaque: boolean, offset = 0): void {
    if (this.#known.push({ source, url, isOpaque, offset }) > 2000) this.#known.shift();
  }

  aroundCaller(): string {
    callSites ??= runInNewContext(TAKE_STACK, {}, OWN_FILE) as () => NodeJS.CallSite[];
    const site = callSites().find((each) => each.isEval() || (each.getFileName() ?? OWN_FILE) !== OWN_FILE);
    if (!site || site.isEval()) return '';
    const named = this.#known.filter(({ url }) => (url ?? '<anonymous>') === site.getFileName());
    // Inline scripts share a name.
    const known = named.length > 1 ? named.find(({ source }) => hashOf(source) === site.getScriptHash()) : named[0];
    // A page could listen in, and must not read a script of another origin.
    if (!known || known.isOpaque) return '';
    const { text } = known.source;
    const at = site.getPosition() - known.offset;
    return `${text.slice(Math.max(0, at - BEFORE), at)}\0${text.slice(at, at + AFTER)}`;
  }
}
