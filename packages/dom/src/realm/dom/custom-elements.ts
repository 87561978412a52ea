import { ask } from '../bridge.js';
import { construction } from './elements/create.js';
import { callPage } from './events/dispatch.js';
import { asInterface, type Deferred, deferred, domError, peek } from './idl.js';
import { type AttributeName, localNameOf } from './nodes/attributes.js';
import { pageDocument } from './nodes/document.js';
import type { Element } from './nodes/element.js';
import type { Node } from './nodes/node.js';
import { attr, tagOf } from './nodes/walk.js';
import { nodesAt } from './nodes/wrappers.js';
import { ATTRS, CONNECTED, DEFINITION, NUMBER, OWNER, STATE } from './slots.js';

type ElementClass = (new () => Element) & { observedAttributes?: Iterable<string>; formAssociated?: boolean };

const CALLBACKS = [
  'connectedCallback',
  'disconnectedCallback',
  'attributeChangedCallback',
  'formAssociatedCallback',
  'formResetCallback',
] as const;
const RESERVED = /^(annotation-xml|color-profile|font-face(-src|-uri|-format|-name)?|missing-glyph)$/;

export class Definition {
  readonly isFormAssociated: boolean;
  readonly #callbacks: Record<string, ((...args: unknown[]) => void) | undefined>;
  readonly #observed: Set<string>;

  constructor(
    readonly name: string,
    readonly localName: string,
    readonly Class: ElementClass,
  ) {
    this.#callbacks = Object.fromEntries(CALLBACKS.map((callback) => [callback, Class.prototype[callback]]));
    this.#observed = new Set(this.#callbacks.attributeChangedCallback && Class.observedAttributes);
    this.isFormAssociated = !!Class.formAssociated;
  }

  applyTo(element: Element): void {
    element[DEFINITION] = this;
    ask('markDefined', element[NUMBER], this.name, this.isFormAssociated);
  }

  react(element: Element, name: (typeof CALLBACKS)[number], ...args: unknown[]): void {
    const callback = this.#callbacks[name];
    if (callback) callPage(() => callback.apply(element, args));
  }

  attributeChanged(element: Element, attribute: AttributeName, old: string | null, value: string | null): void {
    const name = localNameOf(attribute);
    if (this.#observed.has(name))
      this.react(element, 'attributeChangedCallback', name, old, value, attribute.namespace ?? null);
  }
}

/** The definitions of the page's document, and how elements take them on. */
export class Registry {
  readonly byName = new Map<string, Definition>();
  readonly byClass = new Map<unknown, Definition>();

  definitionFor(element: Element): Definition | undefined {
    const tag = tagOf(element);
    const definition = this.byName.get(
      tag.includes('-') ? tag : (peek<string>(element, 'is') ?? attr(element, 'is') ?? ''),
    );
    return definition?.localName === tag ? definition : undefined;
  }

  upgrade(element: Element): void {
    const definition =
      element[DEFINITION] === undefined && element[OWNER] === pageDocument && this.definitionFor(element);
    if (!definition) return;
    const [attributes, wasConnected] = [element[ATTRS], element[CONNECTED]];
    // Until its constructor returns, the element gets no callbacks and is not upgraded again.
    element[DEFINITION] = null;
    callPage(() => {
      construction.upgrading.push({ element, Class: definition.Class });
      try {
        new definition.Class();
      } finally {
        construction.upgrading.pop();
      }
      definition.applyTo(element);
      for (const attribute of attributes) definition.attributeChanged(element, attribute, null, attribute.value);
      if (wasConnected) definition.react(element, 'connectedCallback');
    });
  }

  awaitingUpgrade(root: Node): Element[] {
    return nodesAt(ask('awaitingUpgrade', root[NUMBER]));
  }

  upgradeAll(root: Node): void {
    for (const element of this.awaitingUpgrade(root)) this.upgrade(element);
  }
}

const registry = new Registry();
const promised = new Map<string, Deferred<unknown>>();

function checkName(name: string): void {
  if (!/^[a-z][^A-Z\s/>]*$/.test(name) || !name.includes('-') || RESERVED.test(name))
    throw domError('SyntaxError', `"${name}" is not a valid custom element name`);
}

export class CustomElementRegistry {
  define(name: string, Class: ElementClass, options?: { extends?: string }) {
    if (typeof Class !== 'function')
      throw new TypeError("Failed to execute 'define' on 'CustomElementRegistry': parameter 2 is not a constructor.");
    checkName(name);
    if (registry.byName.has(name))
      throw domError('NotSupportedError', `the name "${name}" has already been used with this registry`);
    if (registry.byClass.has(Class))
      throw domError('NotSupportedError', 'this constructor has already been used with this registry');
    const definition = new Definition(name, options?.extends ?? name, Class);
    registry.byName.set(name, definition);
    registry.byClass.set(Class, definition);
    pageDocument[STATE].registry = registry;
    ask('defineElement', `${name}`);
    // Elements of other definitions may be waiting their turn, when a constructor defines what it depends on.
    for (const element of registry.awaitingUpgrade(pageDocument))
      if (registry.definitionFor(element) === definition) registry.upgrade(element);
    promised.get(name)?.resolve(Class);
  }

  get(name: string) {
    return registry.byName.get(name)?.Class;
  }
  getName(Class: unknown) {
    return registry.byClass.get(Class)?.name ?? null;
  }
  upgrade(root: Node) {
    registry.upgradeAll(root);
  }

  async whenDefined(name: string) {
    checkName(name);
    if (!promised.has(name)) promised.set(name, deferred());
    return this.get(name) ?? (await promised.get(name)?.promise);
  }
}
asInterface('CustomElementRegistry', CustomElementRegistry);

export const customElements = new CustomElementRegistry();
