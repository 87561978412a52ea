const SLOTS = 1 << 13;

export function hashOf(word: string): number {
  let hash = 0;
  for (let at = 0; at < word.length; at++) hash = Math.imul(hash ^ word.charCodeAt(at), 0x01000193);
  return (hash ^ (hash >>> 15)) & (SLOTS - 1);
}

export interface Ancestor {
  readonly parent: Ancestor | undefined;
  readonly depth: number;
  /** Of its tag, id, classes and attribute names. */
  readonly hashes: readonly number[];
}

/** Counts the words of an element's ancestors, which rules out most descendant selectors without a walk up the tree. */
export class AncestorFilter {
  private readonly counts = new Uint32Array(SLOTS);
  /** From the root down. */
  private readonly path: Ancestor[] = [];

  private count({ hashes }: Ancestor, change: number): void {
    for (const hash of hashes) (this.counts[hash] as number) += change;
  }

  /** Makes it count this element and its ancestors. Going through a tree in order costs one step for each element. */
  moveTo(parent: Ancestor | undefined): void {
    const { path } = this;
    const missing: Ancestor[] = [];
    let common = parent;
    for (; common && path[common.depth] !== common; common = common.parent) missing.push(common);
    for (const left of path.splice(common ? common.depth + 1 : 0)) this.count(left, -1);
    for (const ancestor of missing.reverse()) {
      path.push(ancestor);
      this.count(ancestor, 1);
    }
  }

  mayHave(hashes: readonly number[]): boolean {
    for (const hash of hashes) if (this.counts[hash] === 0) return false;
    return true;
  }
}
