// Turns a journal into the script that a rebuilt page runs before its own.
import { withoutFragment } from '@lp/net/url';
import { READINESS } from '@lp/web/engine/readiness';
import { type DrawSource, TRACED_TIMER_MS } from '@lp/web/engine/trace';
import type { Replay } from '../engines/browser/types.js';
import { createPlayer, type Tape } from './in-page-player.js';
import type { Journal } from './journal.js';

const KEY = "Symbol.for('lp.player')";

/** An expression for this frame's `Player`, if it has one. */
export const PLAYER = `window[${KEY}]`;

/** By the URL of a frame, and under the empty one for the top document. */
function tapesOf({ entries }: Journal): Map<string, Tape> {
  const tapes = new Map<number, Tape & { url: string }>();
  let step = -1;
  for (const [index, entry] of entries.entries()) {
    if (entry.type === 'step') step = index;
    if (entry.type !== 'task') continue;
    const { frame, timer, draws } = entry.trace;
    const tape = tapes.get(frame?.number ?? 0) ?? {
      url: frame ? withoutFragment(frame.url) : '',
      steps: {},
      timers: [],
    };
    tapes.set(frame?.number ?? 0, tape);
    if (timer !== undefined) {
      tape.timers.push({ index, at: entry.at, delay: timer, draws });
      continue;
    }
    const sinceStep = tape.steps[step] ?? {};
    tape.steps[step] = sinceStep;
    for (const [source, values = []] of Object.entries(draws) as [DrawSource, (number | string)[]][])
      if (sinceStep[source]) sinceStep[source].push(...values);
      else sinceStep[source] = [...values];
  }
  // Two frames of one URL cannot be told apart, and must not draw the same values.
  const all = [...tapes.values()];
  const isAlone = ({ url }: { url: string }): boolean => all.filter((other) => other.url === url).length === 1;
  return new Map(all.filter((tape) => isAlone(tape) && !tape.url.startsWith('about:')).map((tape) => [tape.url, tape]));
}

/** Undefined for a page that has taken nothing from the clock, chance or its tab, and has had no step. */
export function preludeOf(journal: Journal, url: string): Replay['prelude'] {
  const tapes = tapesOf(journal);
  if (tapes.size === 0 && !journal.hasSteps && !journal.windowName) return undefined;
  const rule = { startedAt: journal.startedAt, tracedMs: TRACED_TIMER_MS, shortMs: READINESS.shortTimerMs };
  /** Plays the tape for a document's own URL, so that a page which leaves at once does not pass it on. */
  const script = (byUrl: [string, Tape][], isTop: boolean): string => `((tape) => {
    if (!tape || (window === top) !== ${isTop}) return;
    if (${isTop}) window.name = ${JSON.stringify(journal.windowName)};
    Object.defineProperty(window, ${KEY}, { value: (${createPlayer})(tape, ${JSON.stringify(rule)}) });
  })(new Map(JSON.parse(${JSON.stringify(JSON.stringify(byUrl))})).get(location.href.split('#')[0]))`;
  const ofFrames = [...tapes].filter(([frameUrl]) => frameUrl !== '');
  return {
    top: script([[withoutFragment(url), tapes.get('') ?? { steps: {}, timers: [] }]], true),
    frames: ofFrames.length > 0 ? script(ofFrames, false) : undefined,
  };
}
