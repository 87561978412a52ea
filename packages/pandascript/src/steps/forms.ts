// The clauses that fill and send forms, where the tool to call depends on the element.
import { LpError } from '@lp/core/base';
import {
  closest,
  controlsOf,
  foldText,
  formOwnerOf,
  inputType,
  isVisible,
  optionsOf,
  type PageElement,
} from '@lp/core/readers';
import { logIn } from '../macros/index.js';
import { hasPlaceholder } from '../run/check.js';
import { expectsStatus, isCheck, type Of } from './clause.js';
import { type Found, Unresolved } from './finder.js';
import type { Hands } from './hands.js';
import { IS_KIND } from './kinds.js';
import { describeElement, locate } from './locate.js';

async function pick(hands: Hands, found: Found, value: string): Promise<void> {
  const { element, backendNodeId } = found;
  if (element.name !== 'select') {
    if (element.attribs.role !== 'listbox') await hands.call('click', { backendNodeId }, found);
    await hands.act('click', { name: value, kind: 'option' }, 'click');
    return;
  }
  const wanted = hands.context.secrets.expand(value, { keepUnknown: true });
  const all = optionsOf(element);
  // A person means the label, where one option's label is another's value.
  const option = all.find(({ text }) => text === wanted) ?? all.find(({ text }) => foldText(text) === foldText(wanted));
  // A page's own text must not be taken for a variable.
  const isUsable =
    option && !hasPlaceholder(option.value) && all.filter((each) => each.value === option.value).length === 1;
  await hands.call('selectOption', { backendNodeId, value: isUsable ? option.value : value }, found);
  hands.finder.lastField = backendNodeId;
}

/** "Select 'Express' for Shipping" may be about a group of radio buttons. */
export async function select({ element, value }: Of<'type' | 'select' | 'set'>, hands: Hands): Promise<string> {
  const inGroup = { name: value, kind: 'radio', within: { ...element, kind: 'section' } } as const;
  const found = await hands.find(
    element.kind || element.css || element.or ? element : { ...element, or: inGroup },
    'select',
  );
  if (IS_KIND.radio(found.element)) await hands.call('setChecked', { backendNodeId: found.backendNodeId }, found);
  else await pick(hands, found, value);
  return `Selected '${value}' in ${describeElement(element)}`;
}

export async function type(
  { element, value, isKeyByKey }: Of<'type' | 'select' | 'set'>,
  hands: Hands,
): Promise<string> {
  return `Typed '${value}' into ${await hands.act(isKeyByKey ? 'type' : 'fill', element, 'type', { value })}`;
}

export async function set(clause: Of<'type' | 'select' | 'set'>, hands: Hands): Promise<string> {
  const { element } = await hands.find(clause.element, 'set');
  return IS_KIND.field(element) ? type(clause, hands) : select(clause, hands);
}

/** A radio button, a checkbox, a tab, or an option of whichever dropdown has it. */
export async function choose({ element: ref }: Of<'choose'>, hands: Hands): Promise<string> {
  const found = await hands.find(ref, 'choose');
  const { element, view, backendNodeId } = found;
  const list = element.name === 'option' && closest(element, ({ name }) => name === 'select');
  const label = list && optionsOf(list).find((option) => option.element === element)?.text;
  if (list && label && !hasPlaceholder(label))
    await pick(hands, { element: list, view, backendNodeId: view.idOf(list) }, label);
  else
    await hands.call(
      IS_KIND.radio(element) || IS_KIND.checkbox(element) ? 'setChecked' : 'click',
      { backendNodeId },
      found,
    );
  return `Chose ${describeElement(ref)}`;
}

export async function search({ value }: Of<'search'>, hands: Hands): Promise<string> {
  const box = { name: 'search', loose: true, kind: 'field', or: { name: 'q', kind: 'field' } } as const;
  const { element, view } = await hands.find(box, 'type');
  await hands.act('fill', box, 'type', { value });
  const button = { name: 'Search', kind: 'button' } as const;
  // Enter sends only a form.
  if (!formOwnerOf(element) && locate(view.snapshot.root, button, 'click').length === 1)
    await hands.act('click', button, 'click');
  else await hands.act('press', box, 'type', { key: 'Enter' });
  return `Searched for '${value}'`;
}

const isSubmitButton = (control: PageElement): boolean =>
  isVisible(control) &&
  /^(?:submit|image)$/i.test(
    inputType(control) ?? (control.name === 'button' ? (control.attribs.type ?? 'submit') : ''),
  );

export async function submit({ element: ref }: Of<'submit'>, hands: Hands): Promise<string> {
  const found = await hands.find(ref, 'see');
  const [button, ...others] = controlsOf(found.element).filter(isSubmitButton);
  if (!button || others.length > 0)
    throw new Unresolved(
      'not_found',
      `${describeElement(ref)} has ${button ? 'several buttons that send it' : 'no button that sends it'}.`,
      {
        hint: "Say how to send it, as in Click 'Save' or Press Enter.",
      },
    );
  await hands.call('click', { backendNodeId: found.view.idOf(button) }, found);
  return `Submitted ${describeElement(ref)}`;
}

export async function login(
  { username, password }: Of<'login'>,
  { context, next, options: { signal } }: Hands,
): Promise<string> {
  try {
    await logIn(context, { signal, caller: 'script', username, password });
  } catch (error) {
    if (!(error instanceof LpError)) throw error;
    if (error.code === 'not_found') throw new Unresolved(error.code, error.message, error);
    const isRefusal = error.code === 'verification_failed' || error.code === 'http_status';
    if (isRefusal && isCheck(next) && expectsStatus(next, (await (await context.page()).info({ signal })).status))
      return error.message;
    throw error;
  }
  return `Logged in as ${context.secrets.expand(username)}`;
}
