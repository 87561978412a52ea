// The kernel: each document's tree and the rules of the web that work on it. It lives in the page process's lasting
// context, so its code stays compiled from page to page, and it is the code that the static engine runs.
//
// Every service takes the caller's world and primitives, and returns a primitive. None calls a page's code.
import { createContext, Script } from 'node:vm';
import { aiming } from './aim.js';
import { changing } from './changing.js';
import { controls } from './controls.js';
import { css } from './css.js';
import { drawings } from './drawings.js';
import { geometry } from './geometry.js';
import { input } from './input.js';
import { lists } from './lists.js';
import { parsing } from './parser.js';
import { ranges } from './ranges.js';
import { reading } from './reading.js';
import type { World } from './world.js';

let ownQueue: object | undefined;

const housekeeping = {
  takeReactions: (world: World) => JSON.stringify(world.reactions.take()),
  /** With an `attribute`, only the elements that have it count. */
  hook: (world: World, name: string, attribute: string) => world.reactions.hook(name, attribute),
  observe: (world: World, node: number) => world.reactions.observe(world.node(node)),
  contentVersion: (world: World) => world.reactions.contentVersion,

  /** Frees the numbers in `dead`, and lists the trees that no window shows. Both are JSON. */
  sweep(world: World, dead: string): string {
    for (const number of JSON.parse(dead) as number[]) world.release(number);
    const trees = world.detachedTrees();
    world.reactions.resting.clear();
    for (const tree of trees) for (const number of tree) world.reactions.resting.add(number);
    return JSON.stringify(trees);
  },
  /** V8 keeps what a WeakRef was given until a microtask checkpoint. One of an empty queue does, and runs nothing. */
  loosenWeakRefs(_world: World): void {
    ownQueue ??= createContext({}, { microtaskMode: 'afterEvaluate' });
    new Script('').runInContext(ownQueue);
  },
};

export const KERNEL = {
  ...reading,
  ...changing,
  ...lists,
  ...controls,
  ...parsing,
  ...ranges,
  ...geometry,
  ...drawings,
  ...aiming,
  ...css,
  ...input,
  ...housekeeping,
};
