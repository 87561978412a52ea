import { figure, markdownTable, megabytes } from '../measure/report.js';
import { CONTENDERS } from './contenders.js';
import { isSound, type Race, type Result } from './race.js';

export interface Report {
  version: 1;
  machine: string;
  runs: number;
  /** Where the static pages came from. */
  staticPages: 'generated' | 'folder';
  races: Race[];
  /** What was left out, and why. */
  skipped: string[];
}

function verdictOf({ oracle, pages }: Race, { contender, failure, wrong }: Result): string {
  if (failure) return 'failed';
  if (wrong.length) return `${wrong.length} of ${pages} differ`;
  return contender === oracle ? 'the reference' : 'equal';
}

function rowOf(race: Race, result: Result, index: number): string[] {
  const { contender, pagesPerSecond, speedup, cpuMsPerPage, peakBytes, memoryShare, failure, engines = {} } = result;
  const figures = [
    figure(pagesPerSecond),
    speedup ? `${figure(speedup)}x` : '-',
    figure(cpuMsPerPage),
    megabytes(peakBytes),
    memoryShare ? `${Math.round(memoryShare * 100)}%` : '-',
  ];
  return [
    index ? '' : race.title,
    CONTENDERS[contender].title,
    ...figures.map((text) => (failure ? '-' : text)),
    Object.entries(engines)
      .map(([engine, pages]) => `${pages} on ${engine}`)
      .join(', '),
    verdictOf(race, result),
  ];
}

function notesOf({ title, results }: Race): string[] {
  return results
    .filter((result) => !isSound(result))
    .map(
      ({ contender, failure, wrong }) =>
        `${title}, ${CONTENDERS[contender].title}: ${failure ?? `the first difference is at ${wrong[0]}`}`,
    );
}

export function renderTable({ machine, runs, staticPages, races, skipped }: Report): string {
  const heading = [
    'Work',
    'Contender',
    'Pages a second',
    'Against Chromium',
    'CPU ms a page',
    'Peak MB',
    "Of Chromium's",
    'Engines',
    'Answers',
  ];
  const rows = races.flatMap((race) => race.results.map((result, index) => rowOf(race, result, index)));
  const notes = [
    `Whole processes, median of ${runs}, on ${machine}. Static pages are ${staticPages === 'folder' ? 'saved ones' : 'generated'}.`,
    ...races.flatMap(notesOf),
    ...skipped.map((why) => `Left out: ${why}.`),
  ];
  return `${markdownTable(heading, rows)}\n${notes.map((note) => `- ${note}\n`).join('')}`;
}
