// All that a document's context holds of the process: two functions that take and return primitives.
import type { KernelServices } from '../kernel/contract.js';
import { KERNEL } from '../kernel/index.js';
import { NoSuchNode } from '../kernel/world.js';
import type { Bridge, Services } from '../services.js';
import type { Realm } from './realm.js';
import { documentServices } from './services.js';
import { utilities } from './utilities.js';

type Service = (...args: unknown[]) => unknown;

const KERNEL_FAULT = { strength: 'certain', reason: 'a script failed inside the dom engine' } as const;

const isPrimitive = (value: unknown): boolean =>
  value === null || (typeof value !== 'object' && typeof value !== 'function' && typeof value !== 'symbol');

export class Tether {
  realm: Realm | undefined;
  #services: Services | undefined;

  constructor(realm: Realm) {
    this.realm = realm;
    this.#services = Object.assign(documentServices(realm), utilities);
  }

  readonly bridge: Bridge = (name, a, b, c, d) => {
    if (!(isPrimitive(a) && isPrimitive(b) && isPrimitive(c) && isPrimitive(d))) throw new TypeError('Not primitive');
    if (!this.#services) throw new TypeError('The page is closed');
    return (this.#services[name] as Service)(a, b, c, d);
  };

  /** The kernel's services are the same functions for every document, so that V8 keeps them optimised. */
  readonly kernel: Bridge<keyof KernelServices> = (name, a, b, c, d) => {
    if (!(isPrimitive(a) && isPrimitive(b) && isPrimitive(c) && isPrimitive(d))) throw new TypeError('Not primitive');
    const { realm } = this;
    if (!realm) throw new TypeError('The page is closed');
    try {
      const result = (KERNEL[name] as Service)(realm.world, a, b, c, d);
      return isPrimitive(result) ? result : undefined;
    } catch (error) {
      // Running out of stack counts too, since Chromium's own code would not have.
      if (!(error instanceof NoSuchNode))
        realm.page.send({ type: 'event', event: { type: 'signal', signal: KERNEL_FAULT } });
      throw error;
    }
  };

  /** V8 frees a context only in a full collection. This lets the page's nodes and boxes go in a quick one. */
  cut(): void {
    this.realm = undefined;
    this.#services = undefined;
  }
}
