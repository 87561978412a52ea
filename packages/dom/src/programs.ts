// The two programs of a page process, as they go down its pipe: the text, and V8's compiled code for it.
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';

export const LENGTH_BYTES = 4;

const TEXTS = {
  'dom-process': () => import('#dist/dom-process.js'),
  'dom-realm': () => import('#dist/dom-realm.js'),
};

/** Compiled code serves only the V8 that made it. */
export const compiledFileOf = (name: string): string => `${name}.${process.versions.v8}.bin`;

/** Each part comes after its length. */
export function packProgram(text: string, code: Buffer = Buffer.alloc(0)): Buffer {
  return Buffer.concat(
    [Buffer.from(text), code].flatMap((part) => {
      const length = Buffer.alloc(LENGTH_BYTES);
      length.writeUInt32LE(part.length);
      return [length, part];
    }),
  );
}

export async function loadProgram(name: keyof typeof TEXTS): Promise<Buffer> {
  try {
    return await readFile(createRequire(import.meta.url).resolve(`#dist/${compiledFileOf(name)}`));
  } catch {
    // Another runtime than the one that built lp, or a user's bundle, compiles the text itself.
    return packProgram((await TEXTS[name]()).default);
  }
}
