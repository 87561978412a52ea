// Runs the steps of input for the bindings, one at a time: they dispatch each event, and say whether it was cancelled.
import { chooseFiles, fill, pressOn, selectOptions, typeKeys } from '@lp/web/input/actions';
import { type Click, click, dispatchClick } from '@lp/web/input/activation';
import { blur, focus } from '@lp/web/input/focus';
import { closeDialog, requestClose, revealFragment, setPopover, showDialog } from '@lp/web/input/overlays';
import { isInert, stateAround } from '@lp/web/input/page';
import { clickWithMouse, doubleClick, drop, enter, grab, hover, type Landing, rightClick } from '@lp/web/input/pointer';
import type { Step, Steps } from '@lp/web/input/steps';
import { requestSubmit, reset, submit, validate } from '@lp/web/input/submission';
import { documentOf, isElement } from '@lp/web/read/walk';
import { type AnyNode, PageData, PageElement, PageRoot, type ParentNode, rareOf } from '@lp/web/tree/nodes';
import type { Place } from './aim.js';
import { layoutOf } from './layout.js';
import type { World } from './world.js';

const landingAt = (place: Place, world: World): Landing => ({ ...place, element: world.element(place.element) });

/** Takes the steps, and then scrolls to whatever they gave the focus. */
function* revealingFocus(node: ParentNode, steps: Steps): Steps {
  const before = stateAround(node).focused;
  yield* steps;
  const { focused } = stateAround(node);
  if (focused && focused !== before)
    layoutOf(focused)?.scrollLater(focused, { block: 'if-needed', inline: 'if-needed' });
}

/** Each takes an element, what the bindings said beside it, and the world. */
const STARTS = {
  focus: (element: PageElement, preventsScroll: boolean | undefined) =>
    preventsScroll ? focus(element) : revealingFocus(element, focus(element)),
  blur,
  click: (element: PageElement) => click(element, true),
  pageClick: (element: PageElement, how: Click) => dispatchClick(element, { type: 'pageClick' }, how),
  validate,
  submit: (form: PageElement) => submit(form),
  requestSubmit: (form: PageElement, submitter: number, world: World) =>
    requestSubmit(form, submitter === 0 ? undefined : world.element(submitter)),
  reset,
  showDialog,
  closeDialog: (dialog: PageElement, result: string | null) => closeDialog(dialog, result ?? undefined),
  requestClose: (dialog: PageElement, result: string | null) => requestClose(dialog, result ?? undefined),
  setPopover: (popover: PageElement, opens: boolean) => setPopover(popover, opens),
  hover: (_target: PageElement, place: Place, world: World) => hover(landingAt(place, world)),
  passUnderPointer: (_root: PageElement, place: Place, world: World) => enter(landingAt(place, world)),
  clickWithMouse: (_target: PageElement, place: Place, world: World) => clickWithMouse(landingAt(place, world)),
  fill: (field: PageElement, value: string) => revealingFocus(field, fill(field, value)),
  typeKeys: (field: PageElement, text: string) => revealingFocus(field, typeKeys(field, text)),
  doubleClick: (_target: PageElement, place: Place, world: World) => doubleClick(landingAt(place, world)),
  rightClick: (_target: PageElement, place: Place, world: World) => rightClick(landingAt(place, world)),
  grab: (_target: PageElement, place: Place, world: World) => grab(landingAt(place, world)),
  drop: (_target: PageElement, place: Place, world: World) => drop(landingAt(place, world)),
  selectOptions,
  chooseFiles,
  /** On the document, the key goes to whatever has the focus. */
  press: (target: ParentNode, chord: string) =>
    revealingFocus(target, pressOn(documentOf(target), isElement(target) ? target : undefined, chord)),
};

export type StartName = keyof typeof STARTS;
export type DetailOf<Name extends StartName> = Parameters<(typeof STARTS)[Name]>[1];

/** As it crosses: an element is its number, also among an event's members, and a task's steps are theirs. */
export type WireStep =
  | { [Type in Step['type']]: Numbered<Extract<Step, { type: Type }>> }[Step['type']]
  | { type: 'done'; result?: boolean };

type Numbered<Part> = { [Key in keyof Part]: NonNullable<Part[Key]> extends ParentNode | Steps ? number : Part[Key] };

const isNode = (value: unknown): value is AnyNode =>
  value instanceof PageElement || value instanceof PageRoot || value instanceof PageData;

export const input = {
  /** `detail` is JSON. Returns a number for `nextStep`. */
  startSteps(world: World, name: StartName, target: number, detail: string): number {
    const start = Object.hasOwn(STARTS, name) && (STARTS[name] as (...args: unknown[]) => Steps<unknown>);
    const node = name === 'press' ? world.parent(target) : world.element(target);
    return start ? world.addSteps(start(node, JSON.parse(detail), world)) : 0;
  },
  /** Returns a `WireStep`. The bindings take the reactions before they carry it out. */
  nextStep(world: World, id: number, isAllowed: boolean): string {
    const next = world.steps.get(id)?.next(isAllowed) ?? { done: true, value: undefined };
    if (next.done || next.value.type === 'error') world.steps.delete(id);
    if (next.done) return JSON.stringify({ type: 'done', result: next.value });
    const step = next.value;
    if (step.type === 'task') return JSON.stringify({ type: 'task', steps: world.addSteps(step.steps) });
    return JSON.stringify(step, (_key, value) => (isNode(value) ? world.numberOf(value) : value));
  },

  isInert: (world: World, element: number) => isInert(world.element(element)),
  isRaised: (world: World, overlay: number) => world.element(overlay).live?.topLayer === true,
  returnValue: (world: World, dialog: number) => world.element(dialog).rare?.returnValue ?? '',
  setReturnValue(world: World, dialog: number, value: string): void {
    rareOf(world.element(dialog)).returnValue = `${value}`;
  },
  revealFragment(world: World, document: number): number {
    revealFragment(world.root(document));
    return world.reactions.outcome;
  },
};
