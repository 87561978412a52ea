// The size of an image, from as little of its file as it takes. The page process never sees the pixels.
import { type NaturalSize, svgSize } from '@lp/layout/tree/svg-size';
import { parseMimeType } from '@lp/net/mime';
import type { NetResponse } from '@lp/net/types';

/** A JPEG file may put a thumbnail and a colour profile before its size. */
const MOST_HEADER_BYTES = 2 * 1024 * 1024;
/** EXIF orientations from this one on turn the picture by a quarter. */
const FIRST_TURNED = 5;

function sizeOfSvg(bytes: Uint8Array): NaturalSize | undefined {
  const tag = /<svg(\s[^>]*)?>/.exec(new TextDecoder().decode(bytes));
  if (!tag) return undefined;
  const attributes = [...(tag[1] ?? '').matchAll(/\s([\w:-]+)\s*=\s*(["'])(.*?)\2/gs)];
  return svgSize(Object.fromEntries(attributes.map(([, name, , value]) => [name, value])));
}

async function sizeOfRaster(bytes: Uint8Array): Promise<NaturalSize | undefined> {
  const { imageMeta } = await import('image-meta');
  try {
    const meta = imageMeta(bytes);
    const [width, height] =
      (meta.orientation ?? 1) >= FIRST_TURNED ? [meta.height, meta.width] : [meta.width, meta.height];
    return meta.type !== 'svg' && width > 0 && height > 0 ? { width, height, ratio: width / height } : undefined;
  } catch {
    return undefined;
  }
}

/** Undefined for a response that is no image. */
export async function imageSizeOf(response: NetResponse): Promise<NaturalSize | undefined> {
  if (response.status >= 400) {
    response.cancel();
    return undefined;
  }
  const isSvg = parseMimeType(response.headers['content-type']).essence === 'image/svg+xml';
  let bytes = Buffer.alloc(0);
  for await (const chunk of response.chunks()) {
    bytes = Buffer.concat([bytes, chunk]);
    const size = isSvg ? sizeOfSvg(bytes) : await sizeOfRaster(bytes);
    if (size || bytes.length > MOST_HEADER_BYTES) return size;
  }
  return undefined;
}
