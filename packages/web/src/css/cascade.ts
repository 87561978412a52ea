// Which of the declarations that apply to an element wins.
import type { Block, Setter } from './declarations.js';
import { LONGHANDS, type Longhand, UNMODELLED } from './properties.js';
import { countShared } from './shared.js';

/** Where a declaration comes from, weakest first. */
export const ORIGINS = {
  userAgent: 0,
  hint: 1,
  innerTree: 2,
  ownTree: 3,
  attribute: 4,
  outerTree: 5,
  animation: 6,
} as const;
export type Origin = (typeof ORIGINS)[keyof typeof ORIGINS];

/** Important declarations rank in reverse, but for those of the `style` attribute. */
const IMPORTANT_ORDER: Origin[] = [
  ORIGINS.outerTree,
  ORIGINS.ownTree,
  ORIGINS.attribute,
  ORIGINS.innerTree,
  ORIGINS.userAgent,
];
const LAYERS = 1 << 20;

/** A block with its standing. Specificity and order count only between blocks of the same rank. */
export interface Applied {
  readonly block: Block;
  readonly origin: Origin;
  readonly layer: number;
  readonly rank: number;
  readonly importantRank: number;
}

export const applied = (block: Block, origin: Origin, layer = 0): Applied => ({
  block,
  origin,
  layer,
  rank: origin * LAYERS + layer,
  importantRank: (IMPORTANT_ORDER.indexOf(origin) + 1) * LAYERS - layer,
});

/** What the cascade needs of the style that it works for. */
export interface Resolver {
  readonly direction: string;
  /** The value that a declaration gives its longhand. Undefined if it is invalid. */
  valueFrom(setter: Setter): string | undefined;
}

export interface Winner {
  value: string;
  origin: Origin;
}

/** The blocks that apply to an element. Elements of a document that have the same ones share one of these. */
export class Cascade {
  /** The strongest first. */
  readonly blocks: readonly Applied[];
  private important: readonly Applied[] | undefined;
  private declared: Uint8Array | undefined;
  private longer: WeakMap<Applied, Cascade> | undefined;

  constructor(blocks: readonly Applied[] = []) {
    this.blocks = blocks;
  }

  /** These blocks and a stronger one. */
  with(strongest: Applied): Cascade {
    this.longer ??= new WeakMap();
    let cascade = this.longer.get(strongest);
    if (!cascade) {
      cascade = new Cascade([strongest, ...this.blocks]);
      this.longer.set(strongest, cascade);
      countShared();
    }
    return cascade;
  }

  /** False if no block has the longhand, which is so for most. */
  mayDeclare({ id }: Longhand): boolean {
    if (!this.declared) {
      const declared = new Uint8Array((LONGHANDS.size >> 3) + 1);
      for (const { block } of this.blocks)
        for (const each of block.ids) (declared[each >> 3] as number) |= 1 << (each & 7);
      this.declared = declared;
    }
    return ((this.declared[id >> 3] as number) & (1 << (id & 7))) !== 0;
  }

  /** Undefined if nothing sets the longhand or custom property. */
  winner(name: string, resolver: Resolver): Winner | undefined {
    this.important ??= this.blocks
      .filter(({ block }) => block.hasImportant)
      .sort((a, b) => b.importantRank - a.importantRank);
    // `revert` and `revert-layer` rule out this rank and those above it.
    let reverted = Number.POSITIVE_INFINITY;
    for (let pass = this.important.length > 0 ? 0 : 1; pass < 2; pass++)
      for (const { block, origin, rank } of pass === 0 ? this.important : this.blocks) {
        const setters = block.settersOf(name, resolver);
        if (!setters) continue;
        for (const setter of setters) {
          if (rank >= reverted || setter.important !== (pass === 0)) continue;
          const value = resolver.valueFrom(setter);
          if (value === 'revert') reverted = origin === ORIGINS.userAgent ? 0 : ORIGINS.hint * LAYERS;
          else if (value === 'revert-layer') reverted = rank;
          else if (value !== undefined) return { value, origin };
        }
      }
    return undefined;
  }

  /** The longhands and custom properties that may have another winner in the other cascade. */
  differences(other: Cascade): Set<string> {
    const [mine, theirs] = [new Set(this.blocks), new Set(other.blocks)];
    const [kept, keptThere] = [
      this.blocks.filter((one) => theirs.has(one)),
      other.blocks.filter((one) => mine.has(one)),
    ];
    const isSameOrder = kept.length === keptThere.length && kept.every((one, at) => one === keptThere[at]);
    const changed = [...this.blocks, ...other.blocks].filter(
      (one) => !isSameOrder || !mine.has(one) || !theirs.has(one),
    );
    return new Set(changed.flatMap(({ block }) => block.names()));
  }

  get unmodelled(): string | undefined {
    const text = this.blocks.find(({ block }) => UNMODELLED.test(block.text))?.block.text;
    return text
      ?.split(';')
      .find((declaration) => UNMODELLED.test(declaration))
      ?.trim();
  }
}
