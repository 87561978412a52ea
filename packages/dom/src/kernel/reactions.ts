// Turns the mutations of a world's documents into what its bindings must hear of. Most concern nobody.
import { controlChanged } from '@lp/web/forms/changes';
import { closeOthersInGroup, queueToggle } from '@lp/web/input/overlays';
import { eachShadowIncluding, isConnected, isElement, isHtml } from '@lp/web/read/walk';
import { type Mutation, setUserState, type Watcher } from '@lp/web/tree/mutate';
import type { AnyNode, ChildNode, PageElement, PageRoot } from '@lp/web/tree/nodes';
import { DONE, DONE_WITH_REACTIONS, type Reaction } from './contract.js';
import type { World } from './world.js';

/** A step of a scripted fade or slide counts too: it ends with the element shown or hidden, which a read must wait for. */
function changesContent(mutation: Mutation): boolean {
  if (mutation.type === 'state') return mutation.isContent;
  if (mutation.type !== 'attributes') return true;
  if (mutation.name !== 'style') return mutation.name !== 'class';
  return /opacity: 0\.|overflow: hidden/.test(mutation.target.attribs.style ?? '');
}

export class Reactions {
  /** Rises with each change to the nodes, text or attributes of a document, but for style and class. */
  contentVersion = 0;
  /** The names of the custom elements that have been defined. */
  readonly defined = new Set<string>();
  /** The nodes whose wrappers are held only weakly. */
  readonly resting = new Set<number>();
  readonly #world: World;
  /** The HTML elements that the bindings look after. Each name has the attributes of which one must be there, or `''`. */
  readonly #hooks = new Map<string, Set<string>>();
  #observed: WeakSet<AnyNode> | undefined;
  #queue: Reaction[] = [];

  constructor(world: World) {
    this.#world = world;
  }

  hook(name: string, attribute: string): void {
    this.#hooks.set(name, (this.#hooks.get(name) ?? new Set<string>()).add(attribute));
  }

  /** From now on, each mutation of this node or below it is passed on. */
  observe(node: AnyNode): void {
    this.#observed ??= new WeakSet();
    this.#observed.add(node);
  }

  push(reaction: Reaction): void {
    this.#queue.push(reaction);
  }

  get outcome(): number {
    return this.#queue.length > 0 ? DONE_WITH_REACTIONS : DONE;
  }

  take(): Reaction[] {
    const queue = this.#queue;
    this.#queue = [];
    return queue;
  }

  hasDefinition(element: PageElement): boolean {
    return this.defined.size > 0 && this.defined.has(element.rare?.is ?? element.attribs.is ?? element.name);
  }

  #isHooked(element: PageElement, changed?: string): boolean {
    const attributes = this.#hooks.get(element.name);
    if (!attributes || !isHtml(element)) return false;
    for (const name of attributes) if (name === '' || name === changed || name in element.attribs) return true;
    return false;
  }

  readonly watcher: Watcher = (mutation) => {
    const { target } = mutation;
    const connected = isConnected(target);
    if (connected && changesContent(mutation)) this.contentVersion++;
    if (this.#isObserved(target)) this.push(this.#recordOf(mutation));
    if (mutation.type === 'childList') this.#childList(mutation, connected);
    else if (mutation.type === 'characterData') this.#children(target.parent);
    else if (mutation.type === 'attributes') this.#attribute(mutation);
    controlChanged(mutation);
  };

  #isObserved(target: AnyNode): boolean {
    const observed = this.#observed;
    if (observed) for (let at: AnyNode | null = target; at; at = at.parent) if (observed.has(at)) return true;
    return false;
  }

  #recordOf(mutation: Mutation): Reaction {
    const world = this.#world;
    const target = world.numberOf(mutation.target);
    switch (mutation.type) {
      case 'childList': {
        const [added, removed] = [world.numbersOf(mutation.added), world.numbersOf(mutation.removed)];
        return ['childList', target, added, removed, world.numberOf(mutation.previous), world.numberOf(mutation.next)];
      }
      case 'attributes':
        return ['attributes', target, mutation.name, mutation.namespace ?? null, mutation.oldValue ?? null];
      case 'characterData':
        return ['characterData', target, mutation.oldValue];
      case 'state':
        return ['state', target];
    }
  }

  #childList({ target, added, removed }: Extract<Mutation, { type: 'childList' }>, connected: boolean): void {
    if (this.resting.size > 0)
      for (const { number } of [target, ...added]) if (this.resting.delete(number)) this.push(['wake', number]);
    const document = target.owner as PageRoot;
    if (connected) for (const node of removed) this.#crossed('disconnected', node, document);
    this.#children(target);
    if (connected) for (const node of added) this.#crossed('connected', node, document);
  }

  #crossed(type: 'connected' | 'disconnected', root: ChildNode, document: PageRoot): void {
    if (!isElement(root)) return;
    eachShadowIncluding(root, (node) => {
      if (!isElement(node)) return;
      if (node.live?.focused) setUserState(document, 'focused', undefined);
      if (type === 'connected' && node.name === 'details' && 'open' in node.attribs) this.#toggled(node);
      if (this.#isHooked(node) || this.hasDefinition(node))
        this.push([type, this.#world.numberOf(node), this.#world.numberOf(document)]);
    });
  }

  #toggled(details: PageElement): void {
    const world = this.#world;
    this.push(['steps', world.numberOf(details), world.addSteps(queueToggle(details, 'open' in details.attribs))]);
    closeOthersInGroup(details);
  }

  #children(parent: AnyNode | null): void {
    // Only a script does anything with its children.
    if (parent && isElement(parent) && parent.name === 'script') this.push(['children', this.#world.numberOf(parent)]);
  }

  #attribute({ target, name, oldValue, namespace }: Extract<Mutation, { type: 'attributes' }>): void {
    if (target.name === 'details' && name === 'open' && (oldValue === undefined || !(name in target.attribs)))
      this.#toggled(target);
    if (!target.live?.defined && !name.startsWith('on') && !this.#isHooked(target, name)) return;
    const value = target.attribs[name] ?? null;
    this.push(['attribute', this.#world.numberOf(target), name, value, oldValue ?? null, namespace ?? null]);
  }
}
