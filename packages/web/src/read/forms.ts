import { withoutBlanks } from './collections.js';
import { controlsOf, inputType, isDisabled, optionsOf, shownValue } from './controls.js';
import type { PageElement, View } from './snapshot.js';
import type { Form, FormField, SelectOption } from './types.js';
import { findDeep, hasAttribute, isHtml } from './walk.js';

const NOT_FILLED_IN = new Set(['hidden', 'submit', 'button', 'image', 'reset']);

export function selectOptionsOf(element: PageElement): SelectOption[] | undefined {
  if (element.name !== 'select') return undefined;
  return optionsOf(element).map(({ value, text, selected }) => ({ value, text, ...(selected && { selected }) }));
}

const isFilledIn = (control: PageElement) =>
  control.name === 'input'
    ? !NOT_FILLED_IN.has(inputType(control) ?? '')
    : control.name === 'select' || control.name === 'textarea';

function fieldOf(view: View, control: PageElement): FormField {
  return withoutBlanks({
    backendNodeId: view.idOf(control),
    tagName: control.name,
    name: control.attribs.name,
    inputType: inputType(control),
    required: hasAttribute(control, 'required'),
    disabled: isDisabled(control),
    value: shownValue(control),
    placeholder: control.attribs.placeholder,
    options: selectOptionsOf(control),
  });
}

/** Every form with the fields that a person fills in. */
export function formsOf(view: View): Form[] {
  const forms: Form[] = [];
  findDeep(view.snapshot.root, (element) => {
    if (element.name !== 'form' || !isHtml(element)) return;
    const method = element.attribs.method?.toLowerCase();
    forms.push(
      withoutBlanks({
        backendNodeId: view.idOf(element),
        action: element.attribs.action,
        method: method === 'post' || method === 'dialog' ? method : 'get',
        fields: controlsOf(element)
          .filter(isFilledIn)
          .map((control) => fieldOf(view, control)),
      }),
    );
  });
  return forms;
}
