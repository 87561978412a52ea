// Takes the pointer to an element: scrolls to it, and waits for as long as something is in the way.
import type { Aim, Place } from '../../kernel/aim.js';
import { call, parseJson } from '../bridge.js';
import { askStyled } from '../dom/css/published.js';
import { asBrowser } from '../dom/events/dispatch.js';
import { pageDocument } from '../dom/nodes/document.js';
import type { Element } from '../dom/nodes/element.js';
import { CONNECTED, NUMBER } from '../dom/slots.js';
import { perform } from '../dom/steps.js';
import { schedule } from '../tasks.js';
import { measure } from './measure.js';
import { afterScrolling, renderingSteps } from './rendering-step.js';

/** The waits between tries, of which the last repeats. */
const RETRY_MS = [0, 20, 100, 100, 500];

export interface Approach {
  readonly element: Element;
  readonly clicks: boolean;
  /** How long the element may stay covered. */
  readonly patienceMs: number;
  /** With no place for a checkbox that no pointer can reach. */
  arrive(place: Place | undefined): void;
  /** With no problem if the element has left the page. */
  giveUp(problem: string | undefined): void;
}

/** The pointer stays where it is, and what is drawn under it later hears of it. */
function restAt({ x, y }: Place): void {
  renderingSteps.set('hover', () => {
    const place = askStyled('placeUnder', pageDocument[NUMBER], x, y);
    if (place) perform('passUnderPointer', pageDocument.documentElement as Element, parseJson(place));
  });
}

export function approach(errand: Approach, tries = 0, deadline = call('now') + errand.patienceMs): void {
  const { element } = errand;
  measure('scrollForPointer', element[NUMBER], tries);
  afterScrolling(() => {
    if (!element[CONNECTED]) return errand.giveUp(undefined);
    const aim: Aim = parseJson(measure('aim', element[NUMBER], errand.clicks));
    if (aim.type === 'landing') restAt(aim.place);
    if (aim.type !== 'blocked') return asBrowser(() => errand.arrive(aim.type === 'landing' ? aim.place : undefined));
    if (call('now') >= deadline) return errand.giveUp(aim.problem);
    schedule(
      () => approach(errand, tries + 1, deadline),
      RETRY_MS[Math.min(tries, RETRY_MS.length - 1)] as number,
      'timer',
    );
  });
}
