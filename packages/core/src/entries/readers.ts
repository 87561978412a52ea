// `@lp/core/readers`: the tree of a page, and what can be read from it.

export { snapshotFromWire } from '@lp/web/engine/from-wire';
export type { WireNode } from '@lp/web/engine/wire';
export * from '@lp/web/read/index';
export type * from '@lp/web/read/snapshot';
export type * from '@lp/web/read/types';
