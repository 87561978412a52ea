// Which file an image shows, and its size. A file is fetched only when something depends on it.
import type { ImageSize } from '@lp/layout/layout';
import type { NaturalSize } from '@lp/layout/tree/svg-size';
import { matchesMedia } from '@lp/web/css/conditions';
import type { Viewport } from '@lp/web/css/values/numbers';
import { baseUrlOf, resolveUrl } from '@lp/web/read/urls';
import { childElements, parentElement } from '@lp/web/read/walk';
import type { PageElement } from '@lp/web/tree/nodes';

export interface ImageHost {
  /** The files that have come, each with its size unless it is no image. */
  readonly images: ReadonlyMap<string, NaturalSize | undefined>;
  /** Fetches these at once, and waits for them all. */
  loadImages(urls: string[]): void;
}

interface Candidate {
  readonly url: string;
  /** Pixels of the file for each CSS pixel. */
  readonly density: number;
}

const SHOWN_TYPES = /^\s*image\/(?:a?png|jpe?g|gif|webp|avif|bmp|svg\+xml|x-icon)\b/i;
const CANDIDATE = /[\s,]*(\S*[^\s,])(?:,+(?=\s|$)|\s+([^,]*)|$)/g;
const SIZE = /^\s*(.*?)\s*([\d.]+)(px|vw|r?em)\s*$/s;
const ROOT_FONT_SIZE = 16;

/** The width that `sizes` says the image will have. */
function sourceSize(sizes: string | undefined, viewport: Viewport): number {
  for (const entry of sizes?.split(',') ?? []) {
    const [, condition = '', amount, unit] = SIZE.exec(entry) ?? [];
    if (amount === undefined || !matchesMedia(condition, viewport)) continue;
    return Number(amount) * (unit === 'px' ? 1 : unit === 'vw' ? viewport.width / 100 : ROOT_FONT_SIZE);
  }
  return viewport.width;
}

function candidatesOf({ attribs }: PageElement, viewport: Viewport): Candidate[] {
  return [...(attribs.srcset ?? '').matchAll(CANDIDATE)].map(([, url = '', descriptor = '']) => {
    const amount = Number.parseFloat(descriptor) || 1;
    return { url, density: /\dw/.test(descriptor) ? amount / sourceSize(attribs.sizes, viewport) : amount };
  });
}

/** HTML's "select an image source", for a screen with one pixel to each CSS pixel. */
export function sourceOf(image: PageElement, viewport: Viewport): Candidate | undefined {
  const picture = parentElement(image);
  const siblings = picture?.name === 'picture' ? childElements(picture) : [image];
  const source = siblings
    .slice(0, siblings.indexOf(image))
    .find(
      ({ name, attribs: { srcset, media = '', type } }) =>
        name === 'source' && srcset && (!type || SHOWN_TYPES.test(type)) && matchesMedia(media, viewport),
    );
  const candidates = candidatesOf(source ?? image, viewport);
  const { src, srcset = '' } = image.attribs;
  if (!source && src && !/\dw\s*(?:,|$)/.test(srcset)) candidates.push({ url: src, density: 1 });
  candidates.sort((a, b) => a.density - b.density);
  const chosen = candidates.find(({ density }) => density >= 1) ?? candidates.at(-1);
  const url = chosen && resolveUrl(chosen.url, baseUrlOf(image));
  return chosen && url ? { url, density: chosen.density } : undefined;
}

export function imageSizeOf(image: PageElement, viewport: Viewport, { images }: ImageHost): ImageSize {
  const source = sourceOf(image, viewport);
  if (source && !images.has(source.url)) return 'pending';
  const size = source && images.get(source.url);
  if (!size) return 'broken';
  const scaled = (length: number | undefined) => length && length / source.density;
  return { width: scaled(size.width), height: scaled(size.height), ratio: size.ratio };
}
