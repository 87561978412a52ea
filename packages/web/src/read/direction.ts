// What an element inherits from its markup: its direction and its language.
import { controlValue, isTextField } from './controls.js';
import type { PageElement } from './snapshot.js';
import { textOf } from './text.js';
import { isElement, parentOrHost } from './walk.js';

const STARTS_RIGHT_TO_LEFT = /^\P{L}*[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}]/u;

/** The element itself or its nearest ancestor that passes the test, through shadow hosts. */
export function nearest(element: PageElement, test: (element: PageElement) => unknown): PageElement | undefined {
  for (let at: ReturnType<typeof parentOrHost> = element; at; at = parentOrHost(at))
    if (isElement(at) && test(at)) return at;
  return undefined;
}

export function directionOf(element: PageElement): string {
  const source = nearest(element, ({ attribs }) => /^(?:ltr|rtl|auto)$/i.test(attribs.dir ?? ''));
  const direction = source?.attribs.dir?.toLowerCase() ?? 'ltr';
  if (!source || direction !== 'auto') return direction;
  return STARTS_RIGHT_TO_LEFT.test(isTextField(source) ? controlValue(source) : textOf(source)) ? 'rtl' : 'ltr';
}
