// What a caller does to a document, as data that any engine can do again.
import { LpError } from '@lp/base/errors';
import type { Action, EngineDocument } from '@lp/web/engine/contract';
import { controlOf, isVisible, showsWords } from '@lp/web/read/index';
import type { PageElement } from '@lp/web/read/snapshot';
import type { ChromiumTab } from '../engines/browser/types.js';
import { describeTarget, matchesOf } from './target-kinds.js';
import { follow, type Trail } from './trail.js';
import type { Target } from './types.js';

/** The longest that a wait sleeps between two looks. */
export const LOOK_MS = 250;

export type WithoutHandle<A> = A extends unknown ? Omit<A, 'handle'> : never;

/** How to find an action's element again. */
export interface Place {
  target: Target;
  trail: Trail;
  /** A label that the target matched stood for its control. */
  throughLabel: boolean;
}

export type Step =
  | { type: 'act'; action: WithoutHandle<Action>; place?: Place }
  | { type: 'evaluate'; expression: string }
  | { type: 'traverse'; delta: -1 | 1 }
  /** A wait that succeeded is a step too: the steps after it rely on what it waited for. */
  | {
      type: 'wait';
      until: { selector: Exclude<Target, number> } | { expression: string } | { text: string; gone: boolean };
    };

export const labelled = (element: PageElement): PageElement =>
  (element.name === 'label' && controlOf(element)) || element;

/** `handle` is the element of a step that has a place. */
export async function doStep(document: EngineDocument, step: Step, handle?: number): Promise<unknown> {
  if (step.type === 'act') return document.act({ ...step.action, handle } as Action);
  if (step.type === 'evaluate') return (await document.evaluate(step.expression)).value;
  return step.type === 'traverse' ? document.traverse(step.delta) : undefined;
}

/** Names and text depend on styles. */
const snapshotFor = (document: EngineDocument, target: Target) =>
  typeof target === 'object' && document.engine === 'browser'
    ? (document as ChromiumTab).styledSnapshot()
    : document.snapshot();

async function handleAt(document: EngineDocument, { target, trail, throughLabel }: Place): Promise<number | undefined> {
  const snapshot = await snapshotFor(document, target);
  const matches = typeof target === 'number' ? [] : matchesOf(snapshot.root, target);
  const all = throughLabel ? matches.map(labelled) : matches;
  const node = follow(snapshot.root, trail);
  // The selector has the last word: the caller named it, and the trail only records what it matched before.
  if (node && (typeof target === 'number' || all.includes(node as PageElement))) return snapshot.handleOf(node);
  if (all.length === 1) return snapshot.handleOf(all[0] as PageElement);
  if (typeof target === 'number' || all.length === 0 || document.engine !== 'browser') return undefined;
  const styled = await (document as ChromiumTab).styledSnapshot();
  const visible = matchesOf(styled.root, target).find(isVisible);
  return visible && styled.handleOf(throughLabel ? labelled(visible) : visible);
}

/** One look, on the engine that does a step again, for what it needs. Undefined means that it is not there yet. */
export async function prepare(document: EngineDocument, step: Step): Promise<{ handle?: number } | undefined> {
  if (step.type === 'act' && step.place) {
    const handle = await handleAt(document, step.place);
    return handle === undefined ? undefined : { handle };
  }
  if (step.type !== 'wait') return {};
  if ('text' in step.until) {
    const { root } = await snapshotFor(document, { text: step.until.text });
    return showsWords(root, step.until.text) === step.until.gone ? undefined : {};
  }
  const isOver =
    'selector' in step.until
      ? matchesOf((await snapshotFor(document, step.until.selector)).root, step.until.selector)[0]
      : (await document.evaluate(step.until.expression).catch(() => undefined))?.value;
  return isOver ? {} : undefined;
}

export const lostElement = ({ engine, url }: EngineDocument, { target }: Place): LpError =>
  new LpError(
    'not_found',
    `The page moved to the ${engine} engine, where an earlier step's ${describeTarget(target)} was not found.`,
    { hint: 'Run this flow with --engine browser from the start.', url },
  );
