import { withoutFragment } from '@lp/net/url';
import * as z from 'zod';
import type { ActionResult } from '../page/types.js';
import { describeChanges, describePage } from './changes.js';
import { requireTarget, target, targetOf } from './fields.js';
import { defineTool, type ToolCall, type ToolOutput } from './tool.js';

export const named = ({ typed }: ToolCall): string =>
  typed.selector ? `(selector: ${typed.selector})` : `(backendNodeId: ${typed.backendNodeId})`;

/**
 * Runs an action and words its answer. A model is also told what changed, which saves it a read of the page.
 * A `quiet` action has said how its own element changed, so only other changes are news.
 */
export async function act<Result extends ActionResult>(
  call: ToolCall,
  action: () => Promise<Result>,
  summary: (result: Result) => string,
  { quiet = false } = {},
): Promise<ToolOutput> {
  const { page, caller, context, options, element } = call;
  const readTree = async () => context.secrets.mask(await page.tree({ signal: options.signal }));
  const before = caller === 'model' ? await readTree() : undefined;
  const from = withoutFragment(page.url);
  const result = await action();
  const lines = [`${summary(result)}. ${describePage(result)}`];
  if (result.matches > 1) lines.push(`${result.matches} elements matched; the first visible one was used.`);
  if (result.note) lines.push(result.note);
  let changes: string | undefined;
  // At another address everything is new, and the URL and title say so.
  if (before !== undefined && withoutFragment(result.url) === from && !page.closed) {
    // The action has happened, so a failed read must not make the caller repeat it.
    const after = await readTree().catch(() => undefined);
    if (after !== undefined && quiet) changes = describeChanges(before, after, element?.backendNodeId);
    else if (after !== undefined) changes = describeChanges(before, after) ?? 'Nothing on the page changed.';
  }
  return { text: [...lines, ...(changes ? [changes] : [])].join('\n'), data: { ...result, changes } };
}

export const actionTools = [
  defineTool({
    name: 'click',
    description: 'Click an element.',
    input: z.object(target),
    effect: 'write',
    recorded: true,
    run(call, args) {
      const element = requireTarget(args);
      return act(
        call,
        () => call.page.click(element, call.options),
        () => `Clicked element ${named(call)}`,
      );
    },
  }),
  defineTool({
    name: 'fill',
    description: 'Replace the text of a field. Give $LP_NAME for a credential.',
    input: z.object({ ...target, value: z.string() }),
    effect: 'write',
    recorded: true,
    inspects: true,
    secretArgument: 'value',
    run(call, args) {
      const element = requireTarget(args);
      return act(
        call,
        () => call.page.fill(element, args.value, call.options),
        () => `Filled element ${named(call)} with "${call.typed.value}"`,
        { quiet: true },
      );
    },
  }),
  defineTool({
    name: 'press',
    description: 'Press a key, such as Enter or Control+a, on an element or the focused one.',
    input: z.object({ key: z.string().min(1), ...target }),
    effect: 'write',
    recorded: true,
    run: (call, args) =>
      act(
        call,
        () => call.page.press(targetOf(args) ?? null, args.key, call.options),
        () => `Pressed key '${call.typed.key}'`,
      ),
  }),
  defineTool({
    name: 'selectOption',
    description: 'Choose in a select by value, or else by label.',
    input: z.object({ ...target, value: z.union([z.string(), z.array(z.string())]) }),
    effect: 'write',
    recorded: true,
    inspects: true,
    run(call, args) {
      const element = requireTarget(args);
      return act(
        call,
        () => call.page.selectOption(element, args.value, call.options),
        ({ selected }) => `Selected option '${selected.join("', '")}' ${named(call)}`,
        { quiet: true },
      );
    },
  }),
  defineTool({
    name: 'setChecked',
    description: 'Tick or untick a checkbox or radio button.',
    input: z.object({ ...target, checked: z.boolean().default(true) }),
    effect: 'write',
    recorded: true,
    inspects: true,
    run(call, args) {
      const element = requireTarget(args);
      return act(
        call,
        () => call.page.setChecked(element, args.checked, call.options),
        () => `Set element ${named(call)} to ${args.checked ? 'checked' : 'unchecked'}`,
        { quiet: true },
      );
    },
  }),
  defineTool({
    name: 'hover',
    description: 'Move the pointer onto an element.',
    input: z.object(target),
    effect: 'browse',
    recorded: true,
    run(call, args) {
      const element = requireTarget(args);
      return act(
        call,
        () => call.page.hover(element, call.options),
        () => `Hovered element ${named(call)}`,
      );
    },
  }),
  defineTool({
    name: 'scroll',
    description: 'Scroll the page or an element to a position in pixels.',
    input: z.object({ x: z.number().optional(), y: z.number().optional(), ...target }),
    effect: 'browse',
    recorded: true,
    run: (call, { x, y, ...args }) =>
      act(
        call,
        () => call.page.scroll({ x, y, target: targetOf(args) }, call.options),
        () => `Scrolled to x: ${x ?? 0}, y: ${y ?? 0}`,
      ),
  }),
  defineTool({
    name: 'dialog',
    description: 'Set how later alert, confirm and prompt dialogs are answered. They are accepted by default.',
    input: z.object({ accept: z.boolean(), text: z.string().optional() }),
    effect: 'browse',
    run({ page }, answer) {
      page.answerDialogs(answer);
      return { text: `Dialogs will be ${answer.accept ? 'accepted' : 'dismissed'}.` };
    },
  }),
];
