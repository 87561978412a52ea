import { call, toBinary } from './bridge.js';
import { BYTES } from './dom/slots.js';
import { blobOfUrl } from './urls.js';

export function bytesOfUrl(url: string): Uint8Array | undefined {
  const blob = blobOfUrl(url) as Record<symbol, Uint8Array> | undefined;
  return blob?.[BYTES];
}

export function textOfUrl(url: string): string | undefined {
  const bytes = bytesOfUrl(url);
  return bytes && call('decode', toBinary(bytes), 'utf-8', false, false);
}
