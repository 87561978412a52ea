import { access, constants } from 'node:fs/promises';
import { DEFAULT_LIMITS, type DecodedText, readTextFile, writeError } from '@lp/core/base';

/** Reads a script however it was saved. */
export const readScript = (path: string, maxBytes = DEFAULT_LIMITS.scriptBytes): Promise<DecodedText> =>
  readTextFile(path, { what: 'script', maxBytes });

/** An atomic write is a rename, which would replace a file that its owner has made read-only. */
export const refuseIfReadOnly = (path: string): Promise<void> =>
  access(path, constants.W_OK).catch((cause) => {
    throw writeError(path, cause);
  });

export const fingerprintPath = (script: string): string => `${script}.fingerprints.json`;
