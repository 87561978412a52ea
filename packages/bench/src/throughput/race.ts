import { join } from 'node:path';
import { figure, median, progress } from '../measure/report.js';
import { type Run, runMeasured } from '../measure/run.js';
import { type Digests, differences, digestOf, readAnswers } from './answers.js';
import { BASELINE, CONTENDERS, type Contender, type ContenderName, type Setup } from './contenders.js';
import type { Course } from './courses.js';

export interface Result {
  contender: ContenderName;
  /** Of each timed run. */
  seconds: number[];
  pagesPerSecond: number;
  cpuMsPerPage?: number;
  peakBytes?: number;
  /** Its speed over the baseline's. */
  speedup?: number;
  /** Its peak memory over the baseline's. */
  memoryShare?: number;
  /** The pages with a missing or different answer, in its worst run. */
  wrong: string[];
  /** Set when its process failed. */
  failure?: string;
  /** lp's pages, by the engine that answered. */
  engines?: Record<string, number>;
}

export interface Race {
  workload: Course['workload'];
  title: string;
  pages: number;
  /** Whose answers count as right: the site's own data, or a contender's. */
  oracle: 'site' | ContenderName;
  results: Result[];
}

export interface RaceOptions {
  contenders: ContenderName[];
  setup: Setup;
  runs: number;
  /** False leaves out the first run, which warms caches and measures memory. */
  memory: boolean;
  /** For input and output files. */
  folder: string;
  signal: AbortSignal;
}

type Attempt = Run & { wrong: string[]; engines: Record<string, number> };

function summarize(contender: ContenderName, attempts: Attempt[], timed: Attempt[], pages: number): Result {
  const { remote }: Contender = CONTENDERS[contender];
  const failed = attempts.find(({ code }) => code !== 0);
  const cpu = timed.flatMap(({ cpuMs }) => (remote ? [] : (cpuMs ?? [])));
  const lines = failed?.stderr.trim().split('\n') ?? [];
  return {
    contender,
    seconds: timed.map(({ ms }) => ms / 1000),
    pagesPerSecond: (pages * 1000) / median(timed.map(({ ms }) => ms)),
    cpuMsPerPage: cpu.length ? median(cpu) / pages : undefined,
    peakBytes: remote ? undefined : attempts[0]?.peakBytes,
    wrong: attempts.map(({ wrong }) => wrong).sort((a, b) => b.length - a.length)[0] ?? [],
    failure: failed && `exit code ${failed.code}: ${lines.find((line) => /error:/i.test(line)) ?? lines[0]}`,
    engines: contender === 'lp' ? attempts.at(-1)?.engines : undefined,
  };
}

/** Runs one workload. Contenders take turns within each round, so that a slow spell of the machine hits them alike. */
export async function race(course: Course, options: RaceOptions): Promise<Race> {
  const { setup, runs, memory, folder, signal } = options;
  const { workload, title, urls, schema, ready, source, expected } = course;
  const pages = urls.length;
  const entrants = options.contenders.filter((name) => {
    const { runsScripts, readsAnySite }: Contender = CONTENDERS[name];
    return source === 'own' ? !ready || runsScripts : readsAnySite;
  });
  // The first to run gives the answers that the others are held to.
  const order = entrants.toSorted((a, b) => Number(b === BASELINE) - Number(a === BASELINE));
  let right: Digests | undefined = expected && new Map(urls.map((url) => [url, digestOf(expected(new URL(url)))]));

  const attempts = new Map(entrants.map((contender) => [contender, [] as Attempt[]]));
  for (let round = memory ? 0 : 1; round <= runs; round++) {
    for (const contender of order) {
      const [script, ...args] = CONTENDERS[contender].prepare({ urls, schema, ready, source }, setup, folder);
      const stdoutFile = join(folder, 'answers.ndjson');
      const run = await runMeasured(script, args, { cwd: folder, stdoutFile, memory: round === 0, signal });
      const { digests, engines } = await readAnswers(stdoutFile);
      right ??= digests;
      attempts.get(contender)?.push({ ...run, engines, wrong: differences(urls, right, digests) });
      progress(
        `${title}, ${contender}, ${round ? `run ${round} of ${runs}` : 'memory run'}: ${figure(run.ms / 1000)} s`,
      );
    }
  }
  const results = [...attempts].map(([contender, all]) => summarize(contender, all, all.slice(-runs), pages));
  const baseline = results.find(({ contender, failure }) => contender === BASELINE && !failure);
  for (const result of results) {
    result.speedup = baseline && result.pagesPerSecond / baseline.pagesPerSecond;
    result.memoryShare = baseline?.peakBytes && result.peakBytes && result.peakBytes / baseline.peakBytes;
  }
  return {
    workload,
    title,
    pages,
    oracle: expected ? 'site' : (order[0] ?? 'site'),
    results,
  };
}

export const isSound = ({ wrong, failure }: Result): boolean => !failure && !wrong.length;
