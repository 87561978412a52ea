import { LpError } from '@lp/base/errors';
import { flatParent, isElement, isVisible } from '@lp/web/read/index';
import type { AnyNode, PageElement, View } from '@lp/web/read/snapshot';
import type { Driver } from './driver.js';
import type { Loaded } from './loaded.js';
import { labelled } from './steps.js';
import { styledSnapshot } from './styles.js';
import { describeTarget, matchesOf } from './target-kinds.js';
import type { Target } from './types.js';

export interface Found {
  loaded: Loaded;
  view: View;
  element: PageElement;
  matches: number;
}

export interface Wanted {
  /** A label that is named stands for its control. */
  throughLabel?: boolean;
  /** Whether a hidden element will do, when no match is visible. */
  mayBeHidden?(element: PageElement): boolean;
  /** Why the element cannot be used yet. */
  obstacle?(element: PageElement): string | undefined;
}

/** A text node stands for the element that shows it. */
const elementOf = (node: AnyNode): PageElement | undefined => (isElement(node) ? node : flatParent(node));

export function notFound(selector: string, url: string): LpError {
  return new LpError('not_found', `Nothing matches ${selector} on ${url}.`, {
    hint: 'Read the page with tree, and check the selector.',
    url,
  });
}

/** The node that a read is limited to: the first visible match, or else the first. */
export function scopeOf(view: View, target: Target): AnyNode {
  if (typeof target === 'number') return view.nodeOf(target);
  const all = matchesOf(view.snapshot.root, target);
  const found = (view.snapshot.styled && all.find(isVisible)) || all[0];
  if (!found) throw notFound(describeTarget(target), view.snapshot.url);
  return found;
}

/** Waits for the element of an action: the first visible match, once it can be used. */
export async function findTarget(driver: Driver, target: Target, wanted: Wanted, ms: number): Promise<Found> {
  let problem: string | undefined;
  const found = await driver.waitFor(async (loaded) => {
    const view = loaded.ids.view(await styledSnapshot(loaded, driver.tab.state));
    const named = typeof target === 'number' ? [elementOf(view.nodeOf(target))] : matchesOf(view.snapshot.root, target);
    const all = named.flatMap((each) => each ?? []).map((each) => (wanted.throughLabel ? labelled(each) : each));
    const element = all.find(isVisible) ?? all.find((each) => wanted.mayBeHidden?.(each));
    problem = element ? wanted.obstacle?.(element) : all.length ? 'is hidden' : undefined;
    return element && !problem ? { loaded, view, element, matches: all.length } : undefined;
  }, ms);
  if (found) return found;
  const { url } = (await driver.current()).document;
  if (!problem) throw notFound(describeTarget(target), url);
  throw new LpError('not_actionable', `${describeTarget(target)} ${problem}.`, {
    hint: 'First do what makes the page offer it, such as opening a menu or filling a field.',
    url,
  });
}
