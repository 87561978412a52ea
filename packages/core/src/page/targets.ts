import { LpError } from '@lp/base/errors';
import { checkSelector, flatParent, isElement, isVisible, queryAll } from '@lp/web/read/index';
import type { AnyNode, PageElement, View } from '@lp/web/read/snapshot';
import type { ChromiumTab } from '../engines/browser/types.js';
import { type Driver, lookFor } from './driver.js';
import type { Step } from './journal.js';
import type { Loaded } from './loaded.js';
import { styledSnapshot } from './styles.js';
import { follow, type Trail } from './trail.js';
import type { Target } from './types.js';

/** How long a replay waits for an element that was there the first time. */
const REPLAY_MS = 10_000;

export interface Found {
  loaded: Loaded;
  view: View;
  element: PageElement;
  matches: number;
}

export interface Wanted {
  /** The element to act on in place of the one that was named, such as a label's control. */
  standIn?(element: PageElement): PageElement;
  /** Whether a hidden element will do, when no match is visible. */
  mayBeHidden?(element: PageElement): boolean;
  /** Why the element cannot be used yet. */
  obstacle?(element: PageElement): string | undefined;
}

export const describeTarget = (target: Target): string => (typeof target === 'number' ? `node ${target}` : target);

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
  const all = queryAll(view.snapshot.root, target);
  const found = (view.snapshot.styled && all.find(isVisible)) || all[0];
  if (!found) throw notFound(target, view.snapshot.url);
  return found;
}

/** Waits for the element of an action: the first visible match, once it can be used. */
export async function findTarget(driver: Driver, target: Target, wanted: Wanted, ms: number): Promise<Found> {
  if (typeof target === 'string') checkSelector(target);
  let problem: string | undefined;
  const found = await driver.waitFor(async (loaded) => {
    const view = loaded.ids.view(await styledSnapshot(loaded, driver.tab.state));
    const named = typeof target === 'string' ? queryAll(view.snapshot.root, target) : [elementOf(view.nodeOf(target))];
    const all = named.flatMap((each) => (each ? (wanted.standIn?.(each) ?? each) : []));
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

/** A step that finds an element again on another engine, and gives its handle to `use`. */
export function atSameElement(
  trail: Trail,
  target: Target,
  use: (document: Loaded['document'], handle: number) => Promise<unknown>,
  standIn: Wanted['standIn'] = (element) => element,
): Step {
  return async (document) => {
    const handle = await lookFor(
      document,
      async () => {
        const snapshot = await (document.engine === 'browser'
          ? (document as ChromiumTab).styledSnapshot()
          : document.snapshot());
        const all = typeof target === 'string' ? queryAll(snapshot.root, target).map(standIn) : [];
        const node = follow(snapshot.root, trail);
        // The selector has the last word: the caller named it, and the trail only records what it matched before.
        const byTrail = node && (typeof target === 'number' || all.includes(node as PageElement)) ? node : undefined;
        const found = byTrail ?? (all.length === 1 ? all[0] : snapshot.styled ? all.find(isVisible) : undefined);
        return found && snapshot.handleOf(found);
      },
      REPLAY_MS,
    );
    if (handle !== undefined) return use(document, handle);
    throw new LpError(
      'not_found',
      `The page moved to the ${document.engine} engine, where an earlier step's ${describeTarget(target)} was not found.`,
      { hint: 'Run this flow with --engine browser from the start.', url: document.url },
    );
  };
}
