// A cached run is a `.lp` script. Clauses of the grammar stand in it as they were written, and each clause that a
// model carried out is a section of commands. Only those sections are read back. The file is named by the objective's
// text and a section by its own, so that neither depends on how the grammar splits that text.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { LpError, makeFolder, type Secrets, stateDir, stateRoot, writeAtomic } from '@lp/core/base';
import { type Entry, parseScript } from '../lp/parse.js';
import { printComment, printStep } from '../lp/print.js';
import { type Plan, type PlannedClause, variablesIn } from '../steps/plan.js';
import { digestOf, findVersion1, HEADER, readCache, wordsOf } from './cache-files.js';

const VERSION = 2;
const SECTION = /^# \[model step (\d+)\] ?([^\n]*)\n(?:# \[only for ([^\]]+) = (\w+)\]\n)?(.*?)^# \[end\]$/gms;

export interface CacheOptions {
  /** False neither reads nor writes. */
  cache?: boolean;
  refreshCache?: boolean;
  cacheDir?: string;
  workdir?: string;
  viewport?: { width: number; height: number };
}

/** A command, with the name of its element as its comment, or else a clause of the grammar as `text`. */
export type CachedLine = Pick<Entry, 'text' | 'step' | 'comment'>;

export interface Section {
  lines: CachedLine[];
  /** Variables that the model read and did not pass on, so that its steps hold only for those values. */
  pin?: { names: string[]; digest: string };
}

export const lineOf = (step: NonNullable<Entry['step']>, comment?: string): CachedLine => ({
  text: printStep(step),
  step,
  comment,
});

export class RunCache {
  readonly path: string;
  readonly #sections = new Map<PlannedClause, Section>();
  #changed = false;

  constructor(
    private readonly plan: Plan,
    private readonly options: CacheOptions,
    private readonly secrets: Secrets,
  ) {
    const words =
      this.#safe(plan.title)
        .toLowerCase()
        .replace(/\S*:\/\/\S*|\S*\{\{\S*/g, '')
        .match(/[a-z\d]+/g) ?? [];
    const name = [
      ...words.slice(0, 6).map((word) => word.slice(0, 12)),
      digestOf([this.#safe(plan.source), options.viewport]),
    ].join('-');
    this.path = join(options.cacheDir ?? join(stateRoot(options.workdir), 'cache'), `${name}.lp`);
  }

  get isOff(): boolean {
    return this.options.cache === false;
  }

  #safe(text: string): string {
    return this.secrets.mask(this.secrets.toPlaceholders(text, { secretsOnly: true }));
  }

  #digestOfValues(names: string[]): string {
    return digestOf(names.map((name) => this.secrets.get(`{{${name}}}`)?.value));
  }

  /** Where one section stands for several clauses, the plan gets one clause in their place. */
  async load(): Promise<void> {
    if (this.isOff || this.options.refreshCache) return;
    const safe = this.plan.clauses.map((clause) => ({
      ...clause,
      text: this.#safe(clause.said ?? clause.text),
      ...(clause.verb === 'open' && { url: this.#safe(clause.url) }),
    }));
    const path = existsSync(this.path) ? this.path : await findVersion1(this.path, safe, this.options.viewport);
    if (!path) return;
    const text = await readCache(path);
    const refuse = (problem: string) =>
      new LpError('bad_file', `The cached run ${path} ${problem}.`, {
        hint: 'Run with --refresh-cache to replace it.',
      });
    const version = text.startsWith(HEADER) ? Number.parseInt(text.slice(HEADER.length), 10) : Number.NaN;
    if (version > VERSION) throw refuse(`has version ${version}, which needs a newer lp`);
    if (!(version >= 1)) throw refuse('does not start with its version');
    let next = 0;
    for (const [, number, heading = '', names, digest = '', body = ''] of text.matchAll(SECTION)) {
      const clause = this.#clauseFor(heading, next);
      if (!clause) continue;
      next = this.plan.clauses.indexOf(clause) + 1;
      try {
        const pin = names ? { names: variablesIn(names), digest } : undefined;
        this.#sections.set(clause, { lines: parseScript(body), pin });
      } catch (error) {
        throw refuse(`has a mistake in model step ${number} (${(error as Error).message})`);
      }
    }
  }

  /** The first clause from index `from` on that has these words, made of neighbours if it has to be. */
  #clauseFor(heading: string, from: number): PlannedClause | undefined {
    const { clauses } = this.plan;
    const wanted = wordsOf(heading);
    for (let start = from; start < clauses.length; start++)
      for (let end = start + 1; end <= clauses.length; end++) {
        const text = clauses
          .slice(start, end)
          .map((clause) => clause.said ?? clause.text)
          .join(', ');
        const words = wordsOf(this.#safe(text));
        if (words !== wanted && wanted.startsWith(words)) continue;
        if (words !== wanted) break;
        if (end > start + 1) clauses.splice(start, end - start, { verb: 'task', text, place: clauses[start]?.place });
        return clauses[start];
      }
    return undefined;
  }

  /** The steps for a clause. With `early`, a variable that is yet to be stored counts as fitting. */
  linesFor(clause: PlannedClause, { early = false } = {}): CachedLine[] | undefined {
    const { lines, pin } = this.#sections.get(clause) ?? {};
    if (!pin || (early && pin.names.some((name) => !this.secrets.get(`{{${name}}}`)))) return lines;
    return pin.digest === this.#digestOfValues(pin.names) ? lines : undefined;
  }

  /** With no lines, the clause is left to the model each time. */
  set(clause: PlannedClause, lines: CachedLine[] | undefined): void {
    this.#changed = this.#sections.delete(clause) || this.#changed || lines !== undefined;
    if (!lines) return;
    const used = variablesIn(lines.map(({ text }) => text).join('\n'));
    const names = variablesIn(clause.text).filter(
      (name) => !used.includes(name) && !this.secrets.get(`{{${name}}}`)?.secret,
    );
    this.#sections.set(clause, {
      lines,
      pin: names.length > 0 ? { names, digest: this.#digestOfValues(names) } : undefined,
    });
  }

  /** Returns whether there was anything new to write. */
  async save(): Promise<boolean> {
    if (this.isOff || !this.#changed) return false;
    const parts = this.plan.clauses.map((clause, index) => {
      const text = (clause.said ?? clause.text).replace(/\s*\n\s*/g, ' ');
      const { lines, pin } = this.#sections.get(clause) ?? {};
      if (!lines) return clause.verb === 'open' ? printStep({ command: 'GOTO', url: clause.url }) : text;
      return [
        printComment(`[model step ${index + 1}] ${text}`),
        ...(pin ? [`# [only for ${pin.names.map((name) => `{{${name}}}`).join(' ')} = ${pin.digest}]`] : []),
        ...lines.flatMap((line) => (line.comment ? [printComment(line.comment), line.text] : line.text)),
        '# [end]',
      ].join('\n');
    });
    if (!this.options.cacheDir) stateDir(this.options.workdir, 'cache');
    makeFolder(dirname(this.path));
    await writeAtomic(this.path, `${HEADER}${VERSION}\n${this.#safe(parts.join('\n'))}\n`);
    return true;
  }
}
