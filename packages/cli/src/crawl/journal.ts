// A crawl's output file, with the journal that lets it go on after `kill -9`.
//
// A row is written first, and then a line of the journal with the size that the output had reached. On resume, both
// files are cut back to the last line that is whole and whose row is whole, so no page is lost and no row repeats.
// A page is named in the journal before its first write leaves, so that no write repeats either.
import { createHash } from 'node:crypto';
import {
  appendFileSync,
  closeSync,
  createReadStream,
  existsSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { LpError, makeFolder, stateDir, writeError } from '@lp/core/base';
import type { History, Step } from '@lp/core/crawler';
import { addCounts, type Counts, countsOf } from './tally.js';

const VERSION = 2;

interface Entry extends Omit<Step, 'row'> {
  counts: Counts;
  /** The size of the output after this step. */
  size: number;
}

/** What an earlier run did. */
export interface Past<Settings> extends Omit<History, 'rows'> {
  settings: Settings;
  counts: Counts;
}

function isRunning(pid: number): boolean {
  try {
    if (!(pid > 0) || pid === process.pid) return false;
    process.kill(pid, 0);
    // A killed process stays in the table until its parent has waited for it, which some containers never do.
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'latin1'));
  } catch {
    return false;
  }
}

function parseLine(line: string) {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

const sizeOf = (path: string) => statSync(path, { throwIfNoEntry: false })?.size ?? 0;

const pathOf = (output: string, workdir: string | undefined) =>
  join(stateDir(workdir, 'crawl'), createHash('sha256').update(resolve(output)).digest('hex').slice(0, 16));

export class Journal<Settings> {
  past: Past<Settings> | undefined;
  readonly #output: string;
  readonly #workdir: string | undefined;
  readonly #path: string;
  readonly #descriptors = new Map<string, number>();
  #outputSize = 0;
  #journalSize = 0;
  /** Named in the part of the journal that `open` cuts off. */
  #cutWriters: string[] = [];

  /** Claims the output, which only one crawl may write at a time. */
  constructor(output: string, workdir: string | undefined) {
    this.#output = output;
    this.#workdir = workdir;
    this.#path = pathOf(output, workdir);
    const lock = `${this.#path}.pid`;
    const owner = existsSync(lock) ? Number(readFileSync(lock, 'utf8')) : 0;
    if (isRunning(owner))
      throw new LpError('busy', `Another crawl (process ${owner}) is writing ${output}.`, {
        hint: `Wait for it, or choose another --output. If that process is no crawl, delete ${lock}.`,
      });
    writeFileSync(lock, String(process.pid));
  }

  get hasRows(): boolean {
    return sizeOf(this.#output) > 0;
  }

  get isUnfinished(): boolean {
    return this.hasRows && existsSync(this.#path) && !existsSync(`${this.#path}.done`);
  }

  /** Undefined when there is no earlier run. After it, `open` continues that run. */
  async read(): Promise<Past<Settings> | undefined> {
    if (!existsSync(this.#path)) return undefined;
    const [outputSize, journalSize] = [sizeOf(this.#output), sizeOf(this.#path)];
    let past: Past<Settings> | undefined;
    const writers = new Set<string>();
    const kept = new Set<string>();
    let isCut = false;
    const input = createReadStream(this.#path);
    for await (const line of createInterface({ input })) {
      const end = this.#journalSize + Buffer.byteLength(line) + 1;
      const parsed = end <= journalSize ? parseLine(line) : undefined;
      if (parsed?.writer) writers.add(parsed.writer);
      isCut ||= !parsed || parsed.size > outputSize;
      if (isCut) continue;
      if ('version' in parsed) {
        if (parsed.version > VERSION)
          throw new LpError('bad_file', `A newer lp began the crawl into ${this.#output}.`, {
            hint: 'Resume it with that version.',
          });
        past = { steps: [], writers, counts: {}, ...past, settings: parsed.settings };
      } else if (past && 'size' in parsed) {
        const entry: Entry = parsed;
        past.steps.push(entry);
        addCounts(past.counts, entry.counts);
        this.#outputSize = entry.size;
      }
      this.#journalSize = end;
      if (parsed.writer) kept.add(parsed.writer);
    }
    this.#cutWriters = [...writers].filter((key) => !kept.has(key));
    this.past = past;
    return past;
  }

  open(settings: Settings, seeds: Step, head: string): void {
    rmSync(`${this.#path}.done`, { force: true });
    // The journal is cut first: a journal that ran ahead of its output could later be taken to match it.
    for (const [path, size] of [
      [this.#path, this.#journalSize],
      [this.#output, this.#outputSize],
    ] as const) {
      try {
        makeFolder(dirname(path));
        const descriptor = openSync(path, 'a');
        this.#descriptors.set(path, descriptor);
        if (sizeOf(path) > size) truncateSync(path, size);
      } catch (error) {
        throw writeError(path, error);
      }
    }
    this.#append(this.#path, `${JSON.stringify({ version: VERSION, settings })}\n`);
    for (const key of this.#cutWriters) this.recordWriter(key);
    this.record(seeds, '');
    if (this.#outputSize === 0) this.record({ done: [], found: [] }, head);
  }

  record(step: Step, text: string): void {
    try {
      this.#append(this.#output, text);
    } catch (error) {
      // A full disk must not leave half a row.
      truncateSync(this.#output, this.#outputSize);
      throw error;
    }
    this.#outputSize += Buffer.byteLength(text);
    const { row: _row, ...rest } = step;
    const entry: Entry = { ...rest, counts: countsOf(step), size: this.#outputSize };
    this.#append(this.#path, `${JSON.stringify(entry)}\n`);
  }

  recordWriter(key: string): void {
    this.#append(this.#path, `${JSON.stringify({ writer: key })}\n`);
  }

  /** Puts the closed output, with its journal, in the place of another. */
  moveTo(output: string): void {
    const path = pathOf(output, this.#workdir);
    // The old journal goes first, as it must never be taken to describe the new rows.
    rmSync(path, { force: true });
    renameSync(this.#output, output);
    renameSync(`${this.#path}.done`, `${path}.done`);
    renameSync(this.#path, path);
  }

  discard(): void {
    for (const path of [this.#output, this.#path, `${this.#path}.done`]) rmSync(path, { force: true });
  }

  close(finished: boolean): void {
    for (const descriptor of this.#descriptors.values()) closeSync(descriptor);
    if (finished) writeFileSync(`${this.#path}.done`, '');
    rmSync(`${this.#path}.pid`, { force: true });
  }

  #append(path: string, text: string): void {
    try {
      appendFileSync(this.#descriptors.get(path) as number, text);
    } catch (error) {
      throw writeError(path, error);
    }
  }
}
