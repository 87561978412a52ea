// Does what the kernel has left for the bindings after a change: tells observers, and runs hooks and custom elements.
import { DONE, DONE_WITH_REACTIONS, REFUSALS, type Reaction } from '../../../kernel/contract.js';
import { ask, parseJson } from '../../bridge.js';
import { handlerAttributeChanged } from '../events/handlers.js';
import { domError, lazy } from '../idl.js';
import { CONNECTED, DEFINITION, STATE } from '../slots.js';
import type { Document } from './document.js';
import type { Element } from './element.js';
import { hooksOf } from './hooks.js';
import { recordMutation } from './mutations.js';
import { nodeAt, nodesAt } from './wrappers.js';

export const steps = lazy(() => require('../steps.js') as typeof import('../steps.js'));

/** What each open parser does with the scripts that it makes. */
export const scriptHandlers = new Map<number, (script: Element) => void>();

function connected(element: Element, document: Document): void {
  if (element[CONNECTED]) for (const hook of hooksOf(element, document)) hook.connected?.(element);
  if (element[DEFINITION]) element[DEFINITION].react(element, 'connectedCallback');
  else document[STATE].registry?.upgrade(element);
}

function disconnected(element: Element, document: Document): void {
  for (const hook of hooksOf(element, document)) hook.disconnected?.(element);
  element[DEFINITION]?.react(element, 'disconnectedCallback');
}

function attributeChanged(element: Element, [, , name, value, old, namespace]: Extract<Reaction, { 0: 'attribute' }>) {
  if (name.startsWith('on')) handlerAttributeChanged(element, name.slice('on'.length), value);
  for (const hook of hooksOf(element)) hook.attribute?.(element, name, value, old);
  element[DEFINITION]?.attributeChanged(element, { name, namespace: namespace ?? undefined }, old, value);
}

/** Does at once what runs no code of the page's, and returns the rest. */
function prepare(reaction: Reaction): (() => void) | undefined {
  const target = nodeAt(reaction[1]) as Element;
  switch (reaction[0]) {
    case 'childList': {
      const [, , added, removed, previous, next] = reaction;
      const siblings = { previous: nodeAt(previous), next: nodeAt(next) };
      return void recordMutation({
        type: 'childList',
        target,
        added: nodesAt(added),
        removed: nodesAt(removed),
        ...siblings,
      });
    }
    case 'attributes': {
      const [type, , qualifiedName, namespace, oldValue] = reaction;
      const name = namespace ? qualifiedName.slice(qualifiedName.indexOf(':') + 1) : qualifiedName;
      return void recordMutation({ type, target, name, namespace: namespace ?? undefined, oldValue });
    }
    case 'characterData':
      return void recordMutation({ type: 'characterData', target, oldValue: reaction[2] });
    case 'state':
      return void recordMutation({ type: 'state', target });
    case 'parsed':
      return void scriptHandlers.get(reaction[2])?.(target);
    case 'cloned':
      for (const hook of hooksOf(target)) hook.cloned?.(target, nodeAt(reaction[2]) as Element);
      return undefined;
    case 'connected': {
      const [document, wasDefined] = [nodeAt(reaction[2]) as Document, !!target[DEFINITION]];
      // One that an earlier reaction upgrades has had its `connectedCallback`.
      return () => (wasDefined || !target[DEFINITION]) && connected(target, document);
    }
    case 'disconnected': {
      const document = nodeAt(reaction[2]) as Document;
      return () => disconnected(target, document);
    }
    case 'children':
      return () => {
        for (const hook of hooksOf(target)) hook.children?.(target);
      };
    case 'attribute':
      return () => attributeChanged(target, reaction);
    case 'steps':
      return () => steps().drive(reaction[2]);
    case 'wake':
      return undefined;
  }
}

export function react(): void {
  const reactions: Reaction[] = parseJson(ask('takeReactions'));
  const later: unknown[] = reactions;
  for (let index = 0; index < reactions.length; index++) later[index] = prepare(reactions[index] as Reaction);
  for (let index = 0; index < later.length; index++) (later[index] as (() => void) | undefined)?.();
}

/** Takes the outcome of a change. If the kernel refused, it throws in the name of `method`. */
export function settle(outcome: number, method = ''): void {
  if (outcome === DONE) return;
  if (outcome === DONE_WITH_REACTIONS) react();
  else {
    const [name, why] = REFUSALS[outcome] as (typeof REFUSALS)[number];
    throw domError(name, `${method && `Failed to execute '${method}' on 'Node': `}${why}.`);
  }
}
