// What stands in Markdown for things that are not plain text.
import type { PageElement } from '../snapshot.js';
import { normalizeSpaces, textOf } from '../text.js';
import { baseUrlOf, resolveUrl } from '../urls.js';
import { closest, findElement, firstChildNamed, parentElement } from '../walk.js';

const LANGUAGE_CLASS =
  /(?:^|\s)(?:lang(?:uage)?-|highlight-(?:source-|text-)?|brush:\s*|sourceCode\s+|mw-highlight-lang-)([\w+#.-]+)/;
const NO_LANGUAGE = /^(?:none|default|plain|plaintext|text|txt|nohighlight|undefined|auto)$/i;
const FORMULA_CLASS = /(?:^|[\s-])(?:math|latex|tex)(?:$|[\s-])/;
/** Icons, spacers and tracking pixels are no larger than this. */
const LARGEST_ICON = 48;
const SMALLEST_PICTURE = 200;

/** The language of a code block, as highlighters mark it on the block, in it or around it. */
export function languageOf(block: PageElement): string {
  const wrapper = parentElement(block);
  for (const element of [firstChildNamed(block, 'code'), block, wrapper, wrapper && parentElement(wrapper)]) {
    if (!element || element.name === 'body' || element.name === 'html') continue;
    const { attribs } = element;
    const name = attribs['data-language'] ?? attribs['data-lang'] ?? LANGUAGE_CLASS.exec(attribs.class ?? '')?.[1];
    if (name && /^[\w+#.-]+$/.test(name)) return NO_LANGUAGE.test(name) ? '' : name;
  }
  return '';
}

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

/** The TeX that a formula, in MathML or as an image, was made from. */
export function texOf(math: PageElement): string | undefined {
  if (math.name === 'img')
    return FORMULA_CLASS.test(math.attribs.class ?? '') ? normalizeSpaces(math.attribs.alt ?? '') : undefined;
  const source = findElement(
    math,
    ({ name, attribs }) => name === 'annotation' && attribs.encoding === 'application/x-tex',
  );
  return normalizeSpaces(source ? textOf(source) : (math.attribs.alttext ?? ''));
}
