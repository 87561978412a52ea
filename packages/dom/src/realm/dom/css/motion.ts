// CSS transitions and animations, for whose end pages wait before they hide or remove something.
import type { Started } from '../../../kernel/motion.js';
import { Animation, current, KeyframeEffect } from '../../apis/animations.js';
import { parseJson } from '../../bridge.js';
import { afterTask, schedule } from '../../tasks.js';
import { asBrowser, fire } from '../events/dispatch.js';
import type { EventTarget } from '../events/event-target.js';
import { interfaces, memo } from '../idl.js';
import { pageDocument } from '../nodes/document.js';
import type { Element } from '../nodes/element.js';
import type { Node } from '../nodes/node.js';
import { contains } from '../nodes/walk.js';
import { nodeAt } from '../nodes/wrappers.js';
import { NUMBER } from '../slots.js';
import { askStyled } from './published.js';
import { isRendered } from './rendering.js';

export class CSSTransition extends Animation {
  transitionProperty = '';
}
export class CSSAnimation extends Animation {
  animationName = '';
}
interfaces({ CSSTransition, CSSAnimation });

const runningOn = (element: Element) => memo(element, 'motion', () => new Map<string, Animation>());

function start(element: Element, { kind, name, delay, duration, iterations }: Started): void {
  const effect = new KeyframeEffect(element, null, {
    delay,
    duration,
    iterations: iterations ?? Number.POSITIVE_INFINITY,
  });
  const isTransition = kind === 'transition';
  const animation = isTransition
    ? Object.assign(new CSSTransition(effect), { transitionProperty: name })
    : Object.assign(new CSSAnimation(effect), { animationName: name });
  const send = (phase: string, elapsed = 0) => {
    const init = {
      bubbles: true,
      elapsedTime: elapsed / 1000,
      [isTransition ? 'propertyName' : 'animationName']: name,
    };
    asBrowser(() => fire(element, kind + phase, init, isTransition ? 'TransitionEvent' : 'AnimationEvent'));
  };
  const running = runningOn(element);
  running.get(kind + name)?.cancel();
  running.set(kind + name, animation);
  animation.addEventListener('cancel', () => send('cancel'));
  animation.addEventListener('finish', () => send(isRendered(element) ? 'end' : 'cancel', duration * iterations));
  if (isTransition) schedule(() => send('run'), 0, 'task');
  schedule(() => animation.playState === 'idle' || send('start'), Math.max(delay, 0), 'timer');
  animation.play();
}

/** Starts what the latest changes of style have set off. */
function updateMotion(): void {
  const movements: [number, Started[], string[]][] = parseJson(askStyled('takeMotion', pageDocument[NUMBER]));
  for (const [number, started, stopped] of movements) {
    const element = nodeAt(number) as Element;
    for (const name of stopped) runningOn(element).get(`animation${name}`)?.cancel();
    for (const each of started) start(element, each);
  }
}

export function watchMotion(target: EventTarget): void {
  askStyled('watchMotion', (target as Node)[NUMBER] ?? pageDocument[NUMBER]);
}

export function animationsIn(root: Node, withSubtree = false): Animation[] {
  watchMotion(root);
  updateMotion();
  return [...current].filter(({ effect }) =>
    withSubtree ? contains(root, effect?.target ?? null) : effect?.target === root,
  );
}

afterTask(updateMotion);
