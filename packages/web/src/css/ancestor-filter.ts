const SLOTS = 1 << 13;

export function hashOf(word: string): number {
  let hash = 0;
  for (let at = 0; at < word.length; at++) hash = Math.imul(hash ^ word.charCodeAt(at), 0x01000193);
  return (hash ^ (hash >>> 15)) & (SLOTS - 1);
}

export interface Ancestor {
  readonly parent: Ancestor | undefined;
  readonly depth: number;
  /** Its tag, id, classes and attribute names. */
  readonly words: readonly { hash: number }[];
}

/** Counts the words of an element's ancestors, which rules out most descendant selectors without a walk up the tree. */
export class AncestorFilter {
  private readonly counts = new Uint32Array(SLOTS);
  /** From the root down, each with the words that were counted for it. */
  private readonly path: { ancestor: Ancestor; words: readonly { hash: number }[] }[] = [];

  private count(words: readonly { hash: number }[], change: number): void {
    for (const { hash } of words) (this.counts[hash] as number) += change;
  }

  /** Makes it count this element and its ancestors. Going through a tree in order costs one step for each element. */
  moveTo(parent: Ancestor | undefined): void {
    const { path } = this;
    if (path[path.length - 1]?.ancestor === parent) return;
    const missing: Ancestor[] = [];
    let shared = parent;
    for (; shared && path[shared.depth]?.ancestor !== shared; shared = shared.parent) missing.push(shared);
    this.leave(shared ? shared.depth + 1 : 0);
    for (const ancestor of missing.reverse()) this.enter(ancestor);
  }

  private enter(ancestor: Ancestor): void {
    this.path.push({ ancestor, words: ancestor.words });
    this.count(ancestor.words, 1);
  }

  /** Stops counting the ancestors at this depth and below. */
  leave(depth: number): void {
    while (this.path.length > depth) this.count(this.path.pop()?.words ?? [], -1);
  }

  mayHave(hashes: readonly number[]): boolean {
    for (const hash of hashes) if (this.counts[hash] === 0) return false;
    return true;
  }
}
