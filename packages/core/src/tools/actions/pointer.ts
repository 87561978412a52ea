// What the mouse does.
import { LpError } from '@lp/base/errors';
import * as z from 'zod';
import { requireTarget, target, targetOf } from '../fields.js';
import { defineTool } from '../tool.js';
import { act, named } from './act.js';

export const click = defineTool({
  name: 'click',
  description: 'Click an element.',
  input: z.object({ ...target, button: z.enum(['left', 'right']).default('left') }),
  effect: 'write',
  recorded: true,
  step: {
    lines: [
      { usage: "CLICK 'selector'", summary: 'Click an element' },
      { usage: "RIGHT_CLICK 'selector'", summary: 'Click with the right button', fixed: { button: 'right' } },
    ],
    playwright: ({ button }) => (button === 'right' ? ['click', { button }] : ['click']),
  },
  run: (call, { button, ...args }) =>
    act(
      call,
      () => call.page.click(requireTarget(args), { ...call.options, button }),
      () => `${button === 'right' ? 'Right-clicked' : 'Clicked'} element ${named(call)}`,
    ),
});

export const dblclick = defineTool({
  name: 'dblclick',
  aliases: ['doubleClick'],
  description: 'Double-click an element.',
  input: z.object(target),
  effect: 'write',
  recorded: true,
  step: {
    lines: [{ usage: "DOUBLE_CLICK 'selector'", summary: 'Double-click an element' }],
    playwright: () => ['dblclick'],
  },
  run: (call, args) =>
    act(
      call,
      () => call.page.dblclick(requireTarget(args), call.options),
      () => `Double-clicked element ${named(call)}`,
    ),
});

export const hover = defineTool({
  name: 'hover',
  description: 'Move the pointer onto an element.',
  input: z.object(target),
  effect: 'browse',
  recorded: true,
  step: {
    lines: [{ usage: "HOVER 'selector'", summary: 'Move the pointer over an element' }],
    playwright: () => ['hover'],
  },
  run: (call, args) =>
    act(
      call,
      () => call.page.hover(requireTarget(args), call.options),
      () => `Hovered element ${named(call)}`,
    ),
});

export const drag = defineTool({
  name: 'drag',
  description: 'Drag an element onto another, named by the selector to or by toNodeId.',
  input: z.object({ ...target, to: target.selector, toNodeId: target.backendNodeId }),
  effect: 'write',
  recorded: true,
  step: {
    lines: [{ usage: "DRAG 'selector' 'to'", summary: 'Drag an element onto another' }],
    playwright: ({ to }) => ['dragTo', { locator: to }],
  },
  async beforeRecording({ typed, page, options }) {
    if (!typed.to && typed.toNodeId) typed.to = (await page.nodeDetails(Number(typed.toNodeId), options)).selector;
    delete typed.toNodeId;
  },
  run(call, { to, toNodeId, ...args }) {
    const place = targetOf({ selector: to, backendNodeId: toNodeId });
    if (place === undefined) throw new LpError('usage', 'drag: no place was named.', { hint: 'Give to or toNodeId.' });
    return act(
      call,
      () => call.page.drag(requireTarget(args), place, call.options),
      () => `Dragged element ${named(call)} to ${call.typed.to ?? toNodeId}`,
    );
  },
});

export const scroll = defineTool({
  name: 'scroll',
  description: 'Scroll the page or an element to a position in pixels.',
  input: z.object({ x: z.number().optional(), y: z.number().optional(), ...target }),
  effect: 'browse',
  recorded: true,
  step: {
    lines: [
      {
        usage: 'SCROLL [x] [y]',
        summary: 'Scroll the window to a position; one number is y',
        defaults: { x: 0, y: 0 },
      },
    ],
    playwright({ x = 0, y = 0, selector }) {
      const position = [x, y].map(Number).join(', ');
      return [
        'evaluate',
        { code: selector ? `(element) => element.scrollTo(${position})` : `() => scrollTo(${position})` },
      ];
    },
  },
  run: (call, { x, y, ...args }) =>
    act(
      call,
      () => call.page.scroll({ x, y, target: targetOf(args) }, call.options),
      () => `Scrolled to x: ${x ?? 0}, y: ${y ?? 0}`,
    ),
});
