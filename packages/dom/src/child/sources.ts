import type { Script } from 'node:vm';

/** A script or stylesheet. What was compiled from it serves every page that loads the same bytes. */
export interface Source {
  text: string;
  script?: Script;
  /** A module that imports and exports nothing, as a script; null for any other module. */
  moduleAsScript?: Script | null;
  moduleCache?: Buffer;
}

/** By the key that lp gave each. lp also says when to drop one. */
export const sources = new Map<number, Source>();

const INLINE_CHARACTERS = 2 << 20;
const inline = new Map<string, Source>();
let inlineCharacters = 0;

/** Pages of one site repeat their inline scripts. */
export function inlineSource(text: string): Source {
  let source = inline.get(text);
  if (source) return source;
  source = { text };
  // V8 hashes a long string by its length alone, which would make the map slow.
  if (text.length > 16_000) return source;
  inlineCharacters += text.length + 2000;
  if (inlineCharacters > INLINE_CHARACTERS) {
    inline.clear();
    inlineCharacters = 0;
  }
  inline.set(text, source);
  return source;
}
