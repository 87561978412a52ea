// What mutations and restyles have made stale since the boxes were last brought up to date.
import type { AnyNode, ChildNode, PageElement, PageRoot } from '@lp/web/read/snapshot';
import { findElement, flatParent, isElement, isShadowRoot, parentElement, rootOf } from '@lp/web/read/walk';
import type { Mutation } from '@lp/web/tree/mutate';

/** What has to be looked at again. Each takes in those before it. */
export enum Stale {
  No,
  /** Only what its mark lists. */
  Below,
  /** The element, and the list of its children. */
  Itself,
  Subtree,
  /** Nothing below is to be kept. */
  All,
}

export interface Mark {
  level: Stale;
  /** Its children that are marked. */
  readonly children: PageElement[];
  /** The first of the children that were added at its end. */
  appended?: ChildNode;
}

const hasSlot = (node: AnyNode): boolean =>
  isElement(node) && (node.name === 'slot' || findElement(node, ({ name }) => name === 'slot') !== undefined);

/** The shadow host whose slots the mutation may have filled differently. */
function slottingHost(mutation: Mutation): PageElement | undefined {
  const { target } = mutation;
  const hostAround = () => (isShadowRoot(rootOf(target)) ? rootOf(target).host : undefined);
  if (mutation.type === 'attributes') {
    if (mutation.name === 'slot') return parentElement(target);
    return mutation.name === 'name' && mutation.target.name === 'slot' ? hostAround() : undefined;
  }
  if (mutation.type !== 'childList') return undefined;
  if (isElement(target) && target.shadow) return target;
  const host = hostAround();
  return host && [...mutation.added, ...mutation.removed].some(hasSlot) ? host : undefined;
}

export class Marks {
  /** Whether any of them concerns what is in the document. */
  hasAny = true;
  private marks = new WeakMap<PageElement, Mark>();

  constructor(private readonly document: PageRoot) {}

  of(element: PageElement): Mark | undefined {
    return this.marks.get(element);
  }

  clear(): void {
    this.marks = new WeakMap();
    this.hasAny = false;
  }

  mutated(mutation: Mutation): void {
    const { target } = mutation;
    const element = isElement(target) ? target : flatParent(target);
    if (mutation.type === 'childList')
      for (const node of mutation.added) if (isElement(node)) this.marks.set(node, { level: Stale.All, children: [] });
    if (target === this.document) this.hasAny = true;
    if (!element || target === this.document) return;
    const host = slottingHost(mutation);
    if (host) this.add(host, Stale.Subtree);
    if (mutation.type === 'childList' && element === target && mutation.removed.length === 0 && !mutation.next)
      this.add(element, Stale.Below).appended ??= mutation.added[0];
    else this.add(element, Stale.Itself);
  }

  add(element: PageElement, level: Stale): Mark {
    const known = this.marks.get(element);
    const own = known ?? { level, children: [] };
    own.level = Math.max(own.level, level);
    if (known) return known;
    this.marks.set(element, own);
    for (let child = element; child.parent !== this.document; ) {
      const parent = flatParent(child);
      const above = parent && this.marks.get(parent);
      above?.children.push(child);
      if (!parent || above) return own;
      this.marks.set(parent, { level: Stale.Below, children: [child] });
      child = parent;
    }
    this.hasAny = true;
    return own;
  }
}
