// Unique, stable selectors for the element of an action, however the action was made.
import type { Page } from '@lp/core';
import { viewOf } from '@lp/core/internal';
import {
  documentOf,
  isElement,
  type PageElement,
  queryAll,
  snapshotFromWire,
  uniqueSelector,
  type WireNode,
} from '@lp/core/readers';
import type { ToolStep } from '@lp/core/tools';
import type { Frame } from 'playwright-core';
import { type Sketch, sketch } from './in-page.js';

export interface Located {
  /** For lp's tools, whose selectors reach into frames. */
  selector: string;
  /** For Playwright, which enters one frame at a time. */
  locator?: string[];
}

/** Selectors with no pseudo-class but a position mean the same to Playwright as to lp. */
const isPortable = (selector: string) => !/:(?!nth-|first-|last-)/.test(selector.replace(/"[^"]*"|'[^']*'/g, ''));

/** Playwright's child combinator enters a shadow root by itself. */
const forPlaywright = (selector: string) => selector.replaceAll(':host > ', ' > ');

export function selectorIn({ nodes, target }: Sketch): string | undefined {
  const wire = nodes.map(
    ([parent, name, pairs], index) => [parent, index, name, name.startsWith('#') ? {} : pairs] as WireNode,
  );
  const snapshot = snapshotFromWire(wire);
  const element = snapshot.nodeOf(target);
  return element && isElement(element) ? uniqueSelector(element, snapshot) : undefined;
}

/** A selector for each frame element on the way to `frame`. */
export async function framePath(frame: Frame): Promise<string[]> {
  const parent = frame.parentFrame();
  if (!parent) return [];
  const owner = await frame.frameElement();
  const [outer, sketched] = await Promise.all([framePath(parent), owner.evaluate(sketch as (node: Node) => Sketch)]);
  void owner.dispose().catch(() => {});
  return [...outer, selectorIn(sketched) ?? 'iframe'];
}

export const located = (frames: readonly string[], selector: string): Located => ({
  selector: [...frames, selector].join(' '),
  locator: [...frames, selector].map(forPlaywright),
});

/** For a tool's step, before it acts. The selector stays as it was typed where that names one element. */
export async function locateStep({
  tool,
  args,
  element,
  page,
}: ToolStep & { page: Page }): Promise<Located | undefined> {
  const view = await viewOf(page);
  const node = element && view.nodeOf(element.backendNodeId);
  if (!node || !isElement(node)) return undefined;
  const typed = String(args.selector);
  const isFramed = documentOf(node).host !== undefined;
  if (!isFramed && isPortable(typed)) {
    // A wait is for any match, and a selector with a placeholder is meant to vary.
    if (tool === 'waitForSelector' || /\{\{|\$\{?LP_/.test(typed)) return { selector: typed };
    if (queryAll(view.snapshot.root, typed, 2).length === 1) return { selector: typed, locator: [typed] };
  }
  const path: string[] = [];
  for (let at: PageElement | undefined = node; at; at = documentOf(at).host)
    path.unshift(forPlaywright(uniqueSelector(at, { root: documentOf(at) })));
  return { selector: uniqueSelector(node, view.snapshot), locator: path };
}
