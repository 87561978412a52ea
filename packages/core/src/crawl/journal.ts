// The journal that lets a crawl go on after `kill -9`, and the output file that it keeps in step with.
//
// A row is written first, and then a line of the journal with the size that the output had reached. On resume, both
// files are cut back to the last line that is whole and whose row is whole, so no page is lost and no row repeats.
// A page is named in the journal before its first write leaves, so that no write repeats either.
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
import { dirname } from 'node:path';
import { createInterface } from 'node:readline';
import { LpError } from '@lp/base/errors';
import { writeError } from '@lp/base/files/atomic';
import { makeFolder } from '@lp/base/files/folder';
import { addCounts, type Counts, countsOf } from './counts.js';
import type { History } from './crawler.js';
import type { Step } from './types.js';

const VERSION = 2;

interface Entry extends Omit<Step, 'row'> {
  counts: Counts;
  /** The size of the output after this step. */
  size: number;
}

/** What an earlier run did. */
export interface Past<Settings> extends History {
  settings: Settings;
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
    const parsed = JSON.parse(line);
    return typeof parsed === 'object' ? parsed : undefined;
  } catch {
    return undefined;
  }
}

const sizeOf = (path: string | undefined) => (path && statSync(path, { throwIfNoEntry: false })?.size) || 0;

export class Journal<Settings> {
  past: Past<Settings> | undefined;
  readonly #output: string | undefined;
  readonly #path: string;
  readonly #descriptors = new Map<string, number>();
  #outputSize = 0;
  #journalSize = 0;
  /** Named in the part of the journal that `open` cuts off. */
  #cutWriters: string[] = [];

  /** Claims the files, which only one crawl may write at a time. */
  constructor(path: string, output?: string) {
    this.#output = output;
    this.#path = path;
    makeFolder(dirname(path));
    const lock = `${this.#path}.pid`;
    const owner = existsSync(lock) ? Number(readFileSync(lock, 'utf8')) : 0;
    if (isRunning(owner))
      throw new LpError('busy', `Another crawl (process ${owner}) is writing ${output ?? path}.`, {
        hint: `Wait for it, or choose another file. If that process is no crawl, delete ${lock}.`,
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
      if (parsed.version > VERSION)
        throw new LpError('bad_file', `A newer lp began the crawl into ${this.#output ?? this.#path}.`, {
          hint: 'Resume it with that version.',
        });
      if ('version' in parsed && 'settings' in parsed) {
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
    if (!past && journalSize > 0 && this.#output === undefined)
      throw new LpError('bad_file', `${this.#path} is not the journal of a crawl.`, {
        hint: 'Name a new file, or delete this one.',
      });
    this.past = past;
    return past;
  }

  open(settings: Settings, seeds: Step, head = ''): void {
    rmSync(`${this.#path}.done`, { force: true });
    // The journal is cut first: a journal that ran ahead of its output could later be taken to match it.
    for (const [path, size] of [
      [this.#path, this.#journalSize],
      [this.#output, this.#outputSize],
    ] as const) {
      if (path === undefined) continue;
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
    this.record(seeds);
    if (this.#outputSize === 0) this.record({ done: [], found: [] }, head);
  }

  record(step: Step, text = ''): void {
    if (this.#output !== undefined) this.#appendRow(this.#output, text);
    const { row: _row, ...rest } = step;
    const entry: Entry = { ...rest, counts: countsOf(step), size: this.#outputSize };
    this.#append(this.#path, `${JSON.stringify(entry)}\n`);
  }

  recordWriter(key: string): void {
    this.#append(this.#path, `${JSON.stringify({ writer: key })}\n`);
  }

  /** Puts the closed output, with its journal, in the place of another. */
  replace(other: Journal<Settings>): void {
    const path = other.#path;
    // The old journal goes first, as it must never be taken to describe the new rows.
    rmSync(path, { force: true });
    if (this.#output && other.#output) renameSync(this.#output, other.#output);
    renameSync(`${this.#path}.done`, `${path}.done`);
    renameSync(this.#path, path);
  }

  discard(): void {
    for (const path of [this.#output, this.#path, `${this.#path}.done`]) if (path) rmSync(path, { force: true });
  }

  close(finished: boolean): void {
    for (const descriptor of this.#descriptors.values()) closeSync(descriptor);
    if (finished && this.#output) writeFileSync(`${this.#path}.done`, '');
    rmSync(`${this.#path}.pid`, { force: true });
  }

  #appendRow(output: string, text: string): void {
    try {
      this.#append(output, text);
    } catch (error) {
      // A full disk must not leave half a row.
      truncateSync(output, this.#outputSize);
      throw error;
    }
    this.#outputSize += Buffer.byteLength(text);
  }

  #append(path: string, text: string): void {
    try {
      appendFileSync(this.#descriptors.get(path) as number, text);
    } catch (error) {
      throw writeError(path, error);
    }
  }
}
