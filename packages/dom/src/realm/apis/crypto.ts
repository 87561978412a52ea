import { call, fromBinary } from '../bridge.js';
import { domError, interfaces, lazy } from '../dom/idl.js';
import { unsupported } from '../signals/unsupported.js';
import { drawn } from '../window/draws.js';
import { copyBytes } from './bytes.js';

const sha1 = lazy(() => require('@noble/hashes/legacy') as typeof import('@noble/hashes/legacy'));
const sha2 = lazy(() => require('@noble/hashes/sha2') as typeof import('@noble/hashes/sha2'));

const randomBytes = (length: number) => fromBinary(drawn(`bytes ${length}`, call('randomBytes', length)));

const HASHES: Record<string, (() => (bytes: Uint8Array) => Uint8Array) | undefined> = {
  'SHA-1': () => sha1().sha1,
  'SHA-256': () => sha2().sha256,
  'SHA-384': () => sha2().sha384,
  'SHA-512': () => sha2().sha512,
};

export class SubtleCrypto {
  async digest(algorithm: string | { name: string }, data: unknown) {
    const [hash, bytes] = [
      HASHES[(typeof algorithm === 'string' ? algorithm : algorithm.name).toUpperCase()],
      copyBytes(data),
    ];
    if (!hash) throw domError('NotSupportedError', 'Algorithm: Unrecognized name');
    if (!bytes) throw new TypeError("The provided value is not of type '(ArrayBuffer or ArrayBufferView)'.");
    return hash()(bytes).slice().buffer;
  }
}
for (const name of 'decrypt deriveBits deriveKey encrypt exportKey generateKey importKey sign unwrapKey verify wrapKey'.split(
  ' ',
))
  Object.assign(SubtleCrypto.prototype, { [name]: unsupported('Web Crypto keys') });

export class Crypto {
  readonly subtle = new SubtleCrypto();

  getRandomValues<View extends ArrayBufferView>(view: View) {
    if (view.byteLength > 65_536)
      throw domError('QuotaExceededError', 'The byte length exceeds the number of bytes of entropy available (65536).');
    new Uint8Array(view.buffer, view.byteOffset, view.byteLength).set(randomBytes(view.byteLength));
    return view;
  }

  randomUUID() {
    return drawn('uuid', call('randomUuid'));
  }
}
interfaces({ Crypto, SubtleCrypto });

export const crypto = new Crypto();
