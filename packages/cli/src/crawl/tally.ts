import { addCounts, type Counts, countsOf, type Step } from '@lp/core/crawler';
import { createLogger, type LogFlags } from '@lp/core/frontend';

const REDRAW_MS = 200;

const group = (counts: Counts, prefix: string) =>
  Object.entries(counts)
    .filter(([name]) => name.startsWith(prefix))
    .sort(([, a], [, b]) => b - a)
    .map(([name, count]) => `${name.slice(prefix.length)} ${count}`)
    .join(', ');

const pages = (count = 0) => `${count} ${count === 1 ? 'page' : 'pages'}`;

/** Counts a crawl, for a progress line on a terminal and a summary at the end. */
export class Tally {
  readonly counts: Counts;
  readonly #earlier: number;
  readonly #queued: () => number;
  readonly #flags: LogFlags;
  readonly #started = performance.now();
  readonly #timer: NodeJS.Timeout | undefined;

  /** `counts` are those from before a resume. */
  constructor(counts: Counts, queued: () => number, flags: LogFlags) {
    this.counts = counts;
    this.#earlier = counts.rows ?? 0;
    this.#queued = queued;
    this.#flags = flags;
    if (process.stderr.isTTY) this.#timer = setInterval(() => this.#draw(), REDRAW_MS);
  }

  get #seconds(): number {
    return (performance.now() - this.#started) / 1000;
  }

  add(step: Step): void {
    addCounts(this.counts, countsOf(step));
  }

  /** Makes room for other output. */
  clearLine(): void {
    if (this.#timer) process.stderr.write('\r\x1b[K');
  }

  end(lateDoubts: number): void {
    clearInterval(this.#timer);
    this.clearLine();
    addCounts(this.counts, { doubted: lateDoubts });
    const { rows = 0, failed, warned, same, learned, doubted } = this.counts;
    const head = `Crawled ${pages(rows - this.#earlier)} in ${this.#seconds.toFixed(1)} s${this.#earlier ? `, ${rows} in all` : ''}.`;
    const { logFormat = 'pretty', logLevel } = this.#flags;
    if (logLevel === 'error' || logLevel === 'fatal') return;
    if (logFormat !== 'pretty') {
      createLogger({ logFormat, logLevel: 'info' }).info(head, { ...this.counts, queued: this.#queued() });
      return;
    }
    const lines = {
      Engines: group(this.counts, 'engine:'),
      Learned: learned && `${pages(learned)} read without running scripts`,
      'In doubt': doubted && `${pages(doubted)}; read them again without --learn`,
      Failed: failed,
      'With warnings': warned,
      'Same as another page': same,
      Skipped: group(this.counts, 'skipped:'),
      'Left in the queue': this.#queued(),
    };
    process.stderr.write(
      [head, ...Object.entries(lines).flatMap(([label, text]) => (text ? `${label}: ${text}` : [])), ''].join('\n'),
    );
  }

  #draw(): void {
    const { rows = 0, failed } = this.counts;
    const rate = `${((rows - this.#earlier) / this.#seconds).toFixed(1)}/s`;
    const parts = [
      pages(rows),
      `${this.#queued()} queued`,
      rate,
      group(this.counts, 'engine:'),
      failed && `${failed} failed`,
    ];
    process.stderr.write(
      `\r\x1b[K${parts
        .filter(Boolean)
        .join(', ')
        .slice(0, (process.stderr.columns || 80) - 1)}`,
    );
  }
}
