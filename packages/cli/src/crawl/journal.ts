// A crawl's output file, with the journal that lets it go on after `kill -9`.
//
// A row is written first, and then a line of the journal with the size that the output had reached. On resume, both
// files are cut back to the last line that is whole and whose row is whole, so no page is lost and no row repeats.
import { createHash } from 'node:crypto';
import {
  appendFileSync,
  closeSync,
  createReadStream,
  existsSync,
  openSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { LpError, makeFolder, stateDir, writeError } from '@lp/core/base';
import type { Step, Task } from '@lp/core/crawler';
import { addCounts, type Counts, countsOf } from './tally.js';

const VERSION = 1;

interface Entry extends Pick<Step, 'done' | 'found'> {
  counts: Counts;
  /** The size of the output after this step. */
  size: number;
}

/** What an earlier run did. */
export interface Past<Settings> {
  settings: Settings;
  done: string[];
  found: Task[];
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

export class Journal<Settings> {
  past: Past<Settings> | undefined;
  readonly #output: string;
  readonly #path: string;
  readonly #descriptors = new Map<string, number>();
  #outputSize = 0;
  #journalSize = 0;

  /** Claims the output, which only one crawl may write at a time. */
  constructor(output: string, workdir: string | undefined) {
    this.#output = output;
    const name = createHash('sha256').update(resolve(output)).digest('hex').slice(0, 16);
    this.#path = join(stateDir(workdir, 'crawl'), name);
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
    const input = createReadStream(this.#path);
    for await (const line of createInterface({ input })) {
      const end = this.#journalSize + Buffer.byteLength(line) + 1;
      const parsed = end <= journalSize ? parseLine(line) : undefined;
      if (!parsed) break;
      if ('version' in parsed) {
        if (parsed.version > VERSION)
          throw new LpError('bad_file', `A newer lp began the crawl into ${this.#output}.`, {
            hint: 'Resume it with that version.',
          });
        past = { done: [], found: [], counts: {}, ...past, settings: parsed.settings };
      } else if (past) {
        const entry: Entry = parsed;
        if (entry.size > outputSize) break;
        past.done.push(...entry.done);
        for (const task of entry.found) past.found.push(task);
        addCounts(past.counts, entry.counts);
        this.#outputSize = entry.size;
      }
      this.#journalSize = end;
    }
    input.destroy();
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
    const entry: Entry = { done: step.done, found: step.found, counts: countsOf(step), size: this.#outputSize };
    this.#append(this.#path, `${JSON.stringify(entry)}\n`);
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
