// A cached run is a `.lp` script. Clauses of the grammar stand in it as they were written, and each clause that a
// model carried out is a section of commands. Only those sections are read back.
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { LpError, readTextFile, stateDir, stateRoot } from '@lp/core/base';
import type { Secrets } from '@lp/core/tools';
import { type Entry, type Plan, parseScript, printComment, printStep, variablesIn } from '@lp/pandascript/internal';
import type { RunFlags } from './flags.js';
import { writeReport } from './result-file.js';

const VERSION = 1;
export const HEADER = '# lp cached run, version ';
const SECTION = /^# \[model step (\d+)\][^\n]*\n(?:# \[only for ([^\]]+) = (\w+)\]\n)?(.*?)^# \[end\]$/gms;
const MAX_BYTES = 4 * 1024 * 1024;

/** A command, with the name of its element as its comment, or else a clause of the grammar as `text`. */
export type CachedLine = Pick<Entry, 'text' | 'step' | 'comment'>;

export interface Section {
  lines: CachedLine[];
  /** Variables that the model read and did not pass on, so that its steps hold only for those values. */
  pin?: { names: string[]; digest: string };
}

const digestOf = (value: unknown): string =>
  createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 16);

export const lineOf = (step: NonNullable<Entry['step']>, comment?: string): CachedLine => ({
  text: printStep(step),
  step,
  comment,
});

export class RunCache {
  readonly path: string;
  readonly #sections = new Map<number, Section>();
  #changed = false;

  constructor(
    private readonly plan: Plan,
    private readonly flags: RunFlags,
    private readonly secrets: Secrets,
  ) {
    const texts = plan.clauses.map(({ text }) => this.#safe(text));
    const words =
      this.#safe(plan.title)
        .toLowerCase()
        .replace(/\S*:\/\/\S*|\S*\{\{\S*/g, '')
        .match(/[a-z\d]+/g) ?? [];
    const name = [...words.slice(0, 6).map((word) => word.slice(0, 12)), digestOf([texts, flags.viewport])].join('-');
    this.path = join(flags.cacheDir ?? join(stateRoot(flags.workdir), 'cache'), `${name}.lp`);
  }

  #safe(text: string): string {
    return this.secrets.mask(this.secrets.toPlaceholders(text, { secretsOnly: true }));
  }

  #digestOfValues(names: string[]): string {
    return digestOf(names.map((name) => this.secrets.get(`{{${name}}}`)?.value));
  }

  async load(): Promise<void> {
    if (this.flags.cache === false || this.flags.refreshCache || !existsSync(this.path)) return;
    const { text } = await readTextFile(this.path, { what: 'cached run', maxBytes: MAX_BYTES });
    const refuse = (problem: string) =>
      new LpError('bad_file', `The cached run ${this.path} ${problem}.`, {
        hint: 'Run with --refresh-cache to replace it.',
      });
    const version = text.startsWith(HEADER) ? Number.parseInt(text.slice(HEADER.length), 10) : Number.NaN;
    if (version > VERSION) throw refuse(`has version ${version}, which needs a newer lp`);
    if (version !== VERSION) throw refuse('does not start with its version');
    for (const [, number, names, digest = '', body = ''] of text.matchAll(SECTION)) {
      try {
        const pin = names ? { names: variablesIn(names), digest } : undefined;
        this.#sections.set(Number(number) - 1, { lines: parseScript(body), pin });
      } catch (error) {
        throw refuse(`has a mistake in model step ${number} (${(error as Error).message})`);
      }
    }
  }

  /** The steps for the clause at `index`. With `early`, a variable that is yet to be stored counts as fitting. */
  linesFor(index: number, { early = false } = {}): CachedLine[] | undefined {
    const { lines, pin } = this.#sections.get(index) ?? {};
    if (!pin || (early && pin.names.some((name) => !this.secrets.get(`{{${name}}}`)))) return lines;
    return pin.digest === this.#digestOfValues(pin.names) ? lines : undefined;
  }

  /** With no lines, the clause is left to the model each time. */
  set(index: number, lines: CachedLine[] | undefined): void {
    this.#changed = this.#sections.delete(index) || this.#changed || lines !== undefined;
    if (!lines) return;
    const used = variablesIn(lines.map(({ text }) => text).join('\n'));
    const names = variablesIn(this.plan.clauses[index]?.text ?? '').filter(
      (name) => !used.includes(name) && !this.secrets.get(`{{${name}}}`)?.secret,
    );
    this.#sections.set(index, {
      lines,
      pin: names.length > 0 ? { names, digest: this.#digestOfValues(names) } : undefined,
    });
  }

  /** Returns whether there was anything new to write. */
  async save(): Promise<boolean> {
    if (this.flags.cache === false || !this.#changed) return false;
    const parts = this.plan.clauses.map((clause, index) => {
      const text = clause.text.replace(/\s*\n\s*/g, ' ');
      const { lines, pin } = this.#sections.get(index) ?? {};
      if (!lines) return clause.verb === 'open' ? printStep({ command: 'GOTO', url: clause.url }) : text;
      return [
        printComment(`[model step ${index + 1}] ${text}`),
        ...(pin ? [`# [only for ${pin.names.map((name) => `{{${name}}}`).join(' ')} = ${pin.digest}]`] : []),
        ...lines.flatMap((line) => (line.comment ? [printComment(line.comment), line.text] : line.text)),
        '# [end]',
      ].join('\n');
    });
    if (!this.flags.cacheDir) stateDir(this.flags.workdir, 'cache');
    await writeReport(this.path, `${HEADER}${VERSION}\n${this.#safe(parts.join('\n'))}\n`);
    return true;
  }
}
