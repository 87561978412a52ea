// What fills a form: typing, keys and choices.
import * as z from 'zod';
import { requireTarget, target, targetOf } from '../fields.js';
import { defineTool } from '../tool.js';
import { act, named } from './act.js';

export const fill = defineTool({
  name: 'fill',
  description: 'Replace the text of a field. Give $LP_NAME for a credential.',
  input: z.object({ ...target, value: z.string() }),
  effect: 'write',
  recorded: true,
  inspects: true,
  secretArgument: 'value',
  step: {
    lines: [{ usage: "TYPE 'selector' 'value'", summary: 'Replace the text of a field; an empty value clears it' }],
    event: 'type_text',
    playwright: ({ value }) => ['fill', value],
  },
  run: (call, args) =>
    act(
      call,
      () => call.page.fill(requireTarget(args), args.value, call.options),
      () => `Filled element ${named(call)} with "${call.typed.value}"`,
      { quiet: true },
    ),
});

export const type = defineTool({
  name: 'type',
  description: 'Add text to a field key by key, for one that reacts to keys. Prefer fill.',
  input: z.object({ ...target, value: z.string() }),
  effect: 'write',
  recorded: true,
  inspects: true,
  secretArgument: 'value',
  step: {
    lines: [{ usage: "TYPE_KEYS 'selector' 'value'", summary: 'Type into a field key by key, keeping what it holds' }],
    event: 'type_text',
    playwright: ({ value }) => ['pressSequentially', value],
  },
  run: (call, args) =>
    act(
      call,
      () => call.page.type(requireTarget(args), args.value, call.options),
      () => `Typed "${call.typed.value}" into element ${named(call)}`,
      { quiet: true },
    ),
});

export const press = defineTool({
  name: 'press',
  description: 'Press a key, such as Enter or Control+a, on an element or the focused one.',
  input: z.object({ key: z.string().min(1), ...target }),
  effect: 'write',
  recorded: true,
  step: {
    lines: [{ usage: "PRESS ['selector'] 'key'", summary: 'Press a key on an element, or on the focused one' }],
    playwright: ({ key, selector }) => [selector ? 'press' : 'keyboard.press', key],
  },
  run: (call, args) =>
    act(
      call,
      () => call.page.press(targetOf(args) ?? null, args.key, call.options),
      () => `Pressed key '${call.typed.key}'`,
    ),
});

export const selectOption = defineTool({
  name: 'selectOption',
  description: 'Choose in a select by value, or else by label.',
  input: z.object({ ...target, value: z.union([z.string(), z.array(z.string())]) }),
  effect: 'write',
  recorded: true,
  inspects: true,
  step: {
    lines: [{ usage: "SELECT 'selector' 'value'", summary: 'Choose an option by its value, or else its label' }],
    event: 'select',
    playwright: ({ value }) => ['selectOption', value],
  },
  run: (call, args) =>
    act(
      call,
      () => call.page.selectOption(requireTarget(args), args.value, call.options),
      ({ selected }) => `Selected option '${selected.join("', '")}' ${named(call)}`,
      { quiet: true },
    ),
});

export const setChecked = defineTool({
  name: 'setChecked',
  description: 'Tick or untick a checkbox or radio button.',
  input: z.object({ ...target, checked: z.boolean().default(true) }),
  effect: 'write',
  recorded: true,
  inspects: true,
  step: {
    lines: [
      {
        usage: "CHECK 'selector' [checked]",
        summary: 'Tick or clear a checkbox, or choose a radio button',
        defaults: { checked: true },
      },
    ],
    event: 'check',
    playwright: ({ checked }) => [checked === false ? 'uncheck' : 'check'],
  },
  run: (call, args) =>
    act(
      call,
      () => call.page.setChecked(requireTarget(args), args.checked, call.options),
      () => `Set element ${named(call)} to ${args.checked ? 'checked' : 'unchecked'}`,
      { quiet: true },
    ),
});
