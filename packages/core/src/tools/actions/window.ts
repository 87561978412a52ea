// What is done to the window, and not to an element in it.
import * as z from 'zod';
import { defineTool } from '../tool.js';
import { act } from './act.js';

const LARGEST_SIDE = 10_000;
const side = z.int().min(1).max(LARGEST_SIDE);

export const resize = defineTool({
  name: 'resize',
  description: 'Set the size of the window in pixels.',
  input: z.object({ width: side, height: side }),
  effect: 'browse',
  recorded: true,
  step: {
    lines: [{ usage: 'RESIZE width height', summary: 'Set the size of the window' }],
    playwright: ({ width, height }) => ['setViewportSize', { width, height }],
  },
  run: (call, size) =>
    act(
      call,
      () => call.page.resize(size, call.options),
      () => `Resized the window to ${size.width}x${size.height}`,
    ),
});

/** It is not recorded itself. A recording gets the answer that a dialog really had, before the step that opened it. */
export const dialog = defineTool({
  name: 'dialog',
  description: 'Set the answer to confirm and prompt dialogs, before the action that opens one.',
  input: z.object({ accept: z.boolean(), text: z.string().optional(), once: z.boolean().optional() }),
  effect: 'browse',
  step: {
    lines: [
      {
        usage: "ACCEPT_DIALOG ['text']",
        summary: 'Accept the next dialog, and answer a prompt with the text',
        fixed: { accept: true, once: true },
      },
      { usage: 'DISMISS_DIALOG', summary: 'Dismiss the next dialog', fixed: { accept: false, once: true } },
    ],
    positional: [],
    playwright({ accept, text }) {
      const answer = accept ? `accept(${JSON.stringify(text) ?? ''})` : 'dismiss()';
      return ['once', 'dialog', { code: `(dialog) => dialog.${answer}` }];
    },
  },
  run({ context, caller }, { accept, text, once = false }) {
    // A model agrees to the question that it has seen, and not to all that may follow.
    const isOnce = once || (accept && caller === 'model');
    context.dialogs.set({ accept, text }, { once: isOnce });
    return { text: `${isOnce ? 'The next dialog' : 'Dialogs'} will be ${accept ? 'accepted' : 'dismissed'}.` };
  },
});
