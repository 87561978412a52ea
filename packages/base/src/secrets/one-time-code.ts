import { TOTP, URI } from 'otpauth/bare';
import { LpError } from '../errors.js';

/** Most runs need no code, so node:crypto is loaded only here. */
const hmac = (algorithm: string, key: Uint8Array, message: Uint8Array): Uint8Array =>
  process.getBuiltinModule('node:crypto').createHmac(algorithm, key).update(message).digest();

/** The current code for the seed in the variable `name`, which is a Base32 key or an `otpauth://totp/` address. */
export function oneTimeCode(seed: string, name: string): string {
  try {
    const isAddress = /^otpauth:\/\/totp\//i.test(seed);
    return (isAddress ? URI.parse(seed, { hmac }) : new TOTP({ secret: seed.replace(/[\s-]/g, ''), hmac })).generate();
  } catch {
    throw new LpError('usage', `${name} is not the key of an authenticator app.`, {
      hint: 'Use the Base32 key that the site shows beside its QR code, or the otpauth://totp/ address in that code.',
    });
  }
}
