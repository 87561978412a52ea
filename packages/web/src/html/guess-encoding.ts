import { encodingNamed } from './encoding.js';

const SAMPLE_BYTES = 16 * 1024;
/** chardet's scale ends at 100. Below this it is as often wrong as right. */
const LEAST_CONFIDENCE = 20;

function isUtf8(bytes: Uint8Array): boolean {
  try {
    new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    return true;
  } catch {
    return false;
  }
}

/** The runs of text that hold a byte past ASCII. Markup would drown out the few that tell encodings apart. */
function sampleOf(bytes: Uint8Array): Uint8Array {
  const sample: number[] = [];
  let start = 0;
  let telling = false;
  for (let at = 0; at <= bytes.length && sample.length < SAMPLE_BYTES; at++) {
    const byte = bytes[at] ?? 0;
    telling ||= byte > 0x7f;
    if (byte !== 0x3c && byte !== 0x3e && byte !== 0) continue;
    if (telling) sample.push(...bytes.subarray(start, Math.min(at, start + SAMPLE_BYTES)), 0x20);
    start = at + 1;
    telling = false;
  }
  return Uint8Array.from(sample);
}

/**
 * The encoding of text that declares none. Chromium guesses legacy encodings from the bytes, but takes UTF-8 from the
 * web for windows-1252 on purpose, so that sites go on declaring it.
 */
export async function guessEncoding(bytes: Uint8Array, url: string): Promise<string> {
  if (isUtf8(bytes)) return url.startsWith('file:') ? 'UTF-8' : 'windows-1252';
  const { analyse } = await import('chardet');
  const [best] = analyse(sampleOf(bytes)).filter(({ name }) => !name.startsWith('UTF'));
  const label = best && best.confidence >= LEAST_CONFIDENCE ? best.name.replace('GB18030', 'GBK') : undefined;
  return (await encodingNamed(label)) ?? 'windows-1252';
}
