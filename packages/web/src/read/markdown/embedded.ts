// What stands in Markdown for things that are not plain text.
import type { PageElement } from '../snapshot.js';
import { baseUrlOf, resolveUrl } from '../urls.js';
import { closest } from '../walk.js';

/** Icons, spacers and tracking pixels are no larger than this. */
const LARGEST_ICON = 48;
const SMALLEST_PICTURE = 200;

/** Whether an image with no text is still part of what the page says. */
export function isPicture(image: PageElement): boolean {
  const { alt, width = '', height = '' } = image.attribs;
  const sizes = [width, height].filter((size) => /^\d+(?:px)?$/.test(size)).map((size) => Number.parseInt(size, 10));
  if (sizes.some((size) => size <= LARGEST_ICON)) return false;
  return (
    alt === undefined ||
    sizes.some((size) => size >= SMALLEST_PICTURE) ||
    closest(image, ({ name }) => name === 'figure') !== undefined
  );
}

/** An image's absolute URL. Lazy loaders keep the real one aside, and inline data is of no use to a reader. */
export function imageUrlOf(image: PageElement): string | undefined {
  const { src, srcset, 'data-src': lazy } = image.attribs;
  const url = [src, lazy, srcset?.trim().split(/,?\s/)[0]].find(
    (each) => each?.trim() && !/^\s*(?:data|blob):/i.test(each),
  );
  return url && resolveUrl(url, baseUrlOf(image));
}

/** What `::before` or `::after` adds, unless that is an icon, a bullet or some other ornament. */
export function generatedText(content: string | undefined): string | undefined {
  return content && /[\p{L}\p{N}\p{Sc}%]|^[:,] ?$/u.test(content) ? content.replace(/\p{Co}/gu, '') : undefined;
}
