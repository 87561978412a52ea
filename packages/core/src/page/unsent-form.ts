// Tells, on an engine that runs scripts, that the browser refused to send a form because a field is not valid.
import type { EngineDocument } from '@lp/web/engine/contract';
import { closest, controlsOf, formOwnerOf, hasAttribute, inputType, isVisible } from '@lp/web/read/index';
import type { PageElement } from '@lp/web/read/snapshot';
import { problemWith, willValidate } from '@lp/web/read/validity';

/** True where the focused field has a problem that the page's script gave it, which no snapshot shows. */
const HAS_CUSTOM_ERROR = `(() => {
  let at = document.activeElement;
  for (let inner = at; inner; inner = at.shadowRoot?.activeElement ?? at.contentDocument?.activeElement) at = inner;
  return at?.validity?.customError === true;
})()`;

const isSubmitButton = (element: PageElement): boolean =>
  element.name === 'button'
    ? !/^(?:button|reset)$/i.test(element.attribs.type ?? '')
    : ['submit', 'image'].includes(inputType(element) ?? '');

/** The fields that the browser validates when `element` is clicked, or gets Enter. */
export function fieldsValidatedBy(element: PageElement, by: 'click' | 'enter'): PageElement[] {
  const sender = closest(element, isSubmitButton) ?? (by === 'enter' && element.name === 'input' ? element : undefined);
  const form = sender && formOwnerOf(sender);
  if (!form || hasAttribute(form, 'novalidate') || hasAttribute(sender, 'formnovalidate')) return [];
  return controlsOf(form).filter((control) => willValidate(control) && isVisible(control));
}

/**
 * A browser that refuses a form puts the focus on the field at fault. So may a script, on a form that it has sent and
 * emptied, and so the field must have been at fault before as well.
 */
export async function whyUnsent(
  document: EngineDocument,
  focused: { before: PageElement; after: PageElement },
): Promise<string | undefined> {
  let problem = problemWith(focused.before) && problemWith(focused.after);
  if (!problem && (await document.evaluate(HAS_CUSTOM_ERROR)).value) problem = 'is not valid';
  if (!problem) return undefined;
  const { describeField } = await import('@lp/web/input/submission');
  return `The form was not sent: ${describeField(focused.after)} ${problem}.`;
}
