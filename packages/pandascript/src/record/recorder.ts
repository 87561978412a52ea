import { existsSync } from 'node:fs';
import { encodeText, LpError, PLAIN_FORMAT, toLpError, writeAtomic } from '@lp/core/base';
import type { ToolContext, ToolStep } from '@lp/core/tools';
import { readScript, refuseIfReadOnly } from '../lp/file.js';
import { listen, type Recorded } from './feed.js';
import type { FingerprintKeeper } from './fingerprints.js';
import { appendedTo, formatOf, isLost, NEW_PAGE, printItem, safeComment } from './print.js';

export interface RecorderOptions {
  /** Told when a step ran but could not be written. That is no error of the step, which must not be run again. */
  onWarning?: (text: string) => void;
}

/**
 * Appends each successful step of a context to a script, as `.lp` or by its extension as `.js`.
 * The file is replaced whole for each step, so a kill or a full disk never leaves half a line.
 */
export class Recorder {
  readonly path: string;
  readonly #context: ToolContext;
  readonly #warn: (text: string) => void;
  #stopListening = () => {};
  #keeper: FingerprintKeeper | undefined;
  /** Entries that are not in the file yet. They go with the next write that succeeds. */
  #pending: string[] = [];
  #count = 0;
  #writing: Promise<unknown> = Promise.resolve();

  private constructor(path: string, context: ToolContext, { onWarning = () => {} }: RecorderOptions) {
    this.path = path;
    this.#context = context;
    this.#warn = onWarning;
  }

  /** Creates the file if it is missing, and fails now if it cannot be written. */
  static async start(path: string, context: ToolContext, options: RecorderOptions = {}): Promise<Recorder> {
    const recorder = new Recorder(path, context, options);
    await recorder.#flush();
    if (formatOf(path) === 'lp')
      recorder.#keeper = new (await import('./fingerprints.js')).FingerprintKeeper(path, context);
    recorder.#stopListening = listen(context, (items, source) => recorder.#add(items, source));
    return recorder;
  }

  comment(text: string): Promise<void> {
    return this.#add([{ comment: text }]);
  }

  /** Ends the recording. `lineCount` counts steps and comments, a block as one. Throws if some could not be written. */
  async stop(): Promise<{ path: string; lineCount: number }> {
    this.#stopListening();
    this.#keeper?.stop();
    await this.#writing;
    if (this.#pending.length > 0)
      await this.#flush().catch((cause) => {
        const { code, message, hint } = toLpError(cause);
        throw new LpError(code, [`${message} These steps are not in it:`, ...this.#pending].join('\n'), {
          hint,
          cause,
        });
      });
    return { path: this.path, lineCount: this.#count };
  }

  async #add(items: Recorded[], source?: ToolStep): Promise<void> {
    const format = formatOf(this.path);
    for (const item of items) {
      const text = printItem('comment' in item ? safeComment(item.comment, this.#context.secrets) : item, format);
      if (text !== undefined) this.#pending.push(text);
      if (isLost(item, format))
        this.#warn('This step has no form in .lp, so it is recorded as a comment. A .js script can hold it.');
    }
    this.#writing = this.#writing
      .then(() => this.#flush())
      .then(
        () => source && this.#keeper?.keep(source),
        (error) => this.#warn(`The step ran, but is not recorded yet. ${toLpError(error).message}`),
      )
      .catch((error) => this.#warn(`The step is recorded without a fingerprint. ${toLpError(error).message}`));
    await this.#writing;
  }

  async #flush(): Promise<void> {
    const entries = [...this.#pending];
    const exists = existsSync(this.path);
    if (exists) await refuseIfReadOnly(this.path);
    const { text, format } = exists ? await readScript(this.path) : { text: '', format: PLAIN_FORMAT };
    const lines = formatOf(this.path) === 'js' && entries.length > 0 ? [NEW_PAGE, ...entries] : entries;
    await writeAtomic(this.path, encodeText(appendedTo(text, lines.map((line) => `${line}\n`).join('')), format));
    this.#pending = this.#pending.slice(entries.length);
    this.#count += entries.length;
  }
}
