// Carries out the steps that the kernel takes for a click, a key, a change of focus and the like.
import type { DetailOf, StartName, WireStep } from '../../kernel/input.js';
import type { DataTransfer } from '../apis/data-transfer.js';
import { ask, parseJson, plainJson } from '../bridge.js';
import { scrollByPages } from '../layout/scrolling.js';
import { signal } from '../report.js';
import { askStyled } from './css/published.js';
import { followLink } from './elements/links.js';
import { dispatchEvent, inTask } from './events/dispatch.js';
import { Event } from './events/event.js';
import { eventType } from './events/event-types.js';
import { domError, lazy } from './idl.js';
import type { Element } from './nodes/element.js';
import type { Node } from './nodes/node.js';
import { react } from './nodes/reactions.js';
import { nodeAt } from './nodes/wrappers.js';
import { NUMBER, OWNER, STATE } from './slots.js';

const submission = lazy(() => require('./forms/submission.js') as typeof import('./forms/submission.js'));

const transfers = lazy(() => require('../apis/data-transfer.js') as typeof import('../apis/data-transfer.js'));

const ELEMENT_MEMBERS = ['relatedTarget', 'submitter', 'source'];

const elementAt = (number: number) => nodeAt(number) as Element;

let transfer: DataTransfer | undefined;

/** The events of one drag share their data. */
function transferFor(eventName: string): DataTransfer | undefined {
  if (eventName === 'dragstart')
    transfer = Object.assign(new (transfers().DataTransfer)(), { effectAllowed: 'uninitialized' });
  return transfer;
}

/** The file input that last opened the file chooser. */
export const chooser: { input?: Element } = {};

function send({
  target: number,
  name,
  kind,
  members,
  targetRange,
  isSynthetic,
}: Extract<WireStep, { type: 'event' }>): boolean {
  const target = nodeAt(number) as Node;
  const init: Record<string, unknown> = { ...members, view: target[OWNER].defaultView };
  for (const key of ELEMENT_MEMBERS) if (typeof init[key] === 'number') init[key] = nodeAt(init[key]);
  if (kind === 'DragEvent') init.dataTransfer = transferFor(name);
  const event = new (kind ? eventType(kind) : Event)(name, init);
  if (targetRange) {
    const [start, end] = targetRange;
    const [startContainer, endContainer] = [nodeAt(Number(start.node)), nodeAt(Number(end.node))];
    const collapsed = startContainer === endContainer && start.offset === end.offset;
    event[STATE].members.targetRanges = [
      { startContainer, startOffset: start.offset, endContainer, endOffset: end.offset, collapsed },
    ];
  }
  event[STATE].trusted = !isSynthetic;
  return dispatchEvent(target, event);
}

function carryOut(step: Exclude<WireStep, { type: 'done' | 'event' | 'pageClick' }>): void {
  if (step.type === 'task') inTask(() => drive(step.steps));
  else if (step.type === 'follow') followLink(elementAt(step.target), step.href, step.inNewTab);
  else if (step.type === 'submit') submission().send(elementAt(step.target), nodeAt(step.submitter ?? 0), step);
  else if (step.type === 'chooser') chooser.input = elementAt(step.target);
  else if (step.type === 'reset') submission().resetControl(elementAt(step.target));
  else if (step.type === 'scrollPage') scrollByPages(step.pages);
  else if (step.type === 'signal') signal('certain', step.reason);
  else if (step.type === 'error') throw domError(step.name, step.message);
}

/** `pageClick` dispatches the event that a script made. */
export function drive(steps: number, pageClick?: () => boolean): boolean {
  for (let isAllowed = true; ; ) {
    const step: WireStep = parseJson(askStyled('nextStep', steps, isAllowed));
    react();
    if (step.type === 'done') return step.result ?? true;
    if (step.type === 'event') isAllowed = send(step);
    else if (step.type === 'pageClick') isAllowed = pageClick?.() ?? true;
    else carryOut(step);
  }
}

export function perform<Name extends StartName>(
  name: Name,
  target: Node,
  detail?: DetailOf<Name>,
  pageClick?: () => boolean,
): boolean {
  return drive(ask('startSteps', name, target[NUMBER], plainJson(detail)), pageClick);
}
