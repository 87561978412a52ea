import { LpError } from '@lp/base/errors';
import * as z from 'zod';
import { describePage } from './changes.js';
import { loadState, timeout } from './fields.js';
import { noteWhoChose } from './guards.js';
import { defineTool } from './tool.js';

export const goto = defineTool({
  name: 'goto',
  aliases: ['navigate'],
  description: 'Open a URL and wait until the page is ready.',
  input: z.object({ url: z.string(), waitUntil: loadState.optional(), timeout }),
  effect: 'browse',
  recorded: true,
  step: {
    lines: [{ usage: 'GOTO url', summary: 'Open a URL' }],
    details: ['waitUntil'],
    event: 'navigate',
    playwright: ({ url }) => ['goto', url],
  },
  async run(call, { url, waitUntil }) {
    noteWhoChose(call, url);
    const data = await call.page.goto(url, { ...call.options, waitUntil });
    return { text: `Navigated successfully.${data.status >= 400 ? ` HTTP status ${data.status}.` : ''}`, data };
  },
});

/** A step through the tab's history. */
const traversal = (name: 'back' | 'forward' | 'reload', summary: string, done: string, method: string) =>
  defineTool({
    name,
    description: `${summary}.`,
    input: z.object({}),
    effect: 'browse',
    recorded: true,
    step: { lines: [{ usage: name.toUpperCase(), summary }], playwright: () => [method] },
    async run({ page, options }) {
      const data = await page[name](options);
      return { text: `${done}. ${describePage(data)}`, data };
    },
  });

export const navigationTools = [
  goto,
  traversal('back', 'Go back one page', 'Went back', 'goBack'),
  traversal('forward', 'Go forward one page', 'Went forward', 'goForward'),
  traversal('reload', 'Load the page again', 'Reloaded', 'reload'),
  defineTool({
    name: 'tabs',
    description: 'List tabs, or open, select or close one by index.',
    input: z.object({
      action: z.enum(['list', 'new', 'select', 'close']).optional(),
      index: z.int().optional(),
      url: z.string().optional(),
    }),
    effect: 'browse',
    // With a URL, the two calls that it makes are the steps.
    recorded: ({ action = 'list', url }) => action !== 'list' && !(action === 'new' && url),
    step: {
      lines: [
        { usage: 'SWITCH_TAB index', summary: 'Go to a tab, counting from 0', fixed: { action: 'select' } },
        { usage: 'NEW_TAB', summary: 'Open an empty tab', fixed: { action: 'new' } },
        { usage: 'CLOSE_TAB [index]', summary: 'Close a tab, by default the current one', fixed: { action: 'close' } },
      ],
      positional: ['action', 'index'],
    },
    async run({ context, page, options, caller, isConfined, typed }, { action = 'list', index, url }) {
      const { browser } = context;
      const chosen = index === undefined && action !== 'select' ? page : browser.pages()[index ?? -1];
      if (!chosen)
        throw new LpError('usage', index === undefined ? 'No index was given.' : `There is no tab ${index}.`, {
          hint: `Give an index from 0 to ${browser.pages().length - 1}.`,
        });
      if (action === 'select') context.switchTo(chosen);
      if (action === 'close') await chosen.close();
      if (action === 'new' && !url) context.switchTo(await browser.newPage());
      else if (action === 'new') {
        await context.call('tabs', { action }, { ...options, caller });
        await context.call('goto', { url: typed.url }, { ...options, caller, isConfined });
      }
      const current = await context.page();
      const data = browser.pages().map((tab, at) => ({ index: at, url: tab.url, current: tab === current }));
      return { text: data.map((tab) => `${tab.index} ${tab.url}${tab.current ? ' (current)' : ''}`).join('\n'), data };
    },
  }),
  defineTool({
    name: 'waitForSelector',
    description: 'Wait until a CSS selector matches.',
    input: z.object({ selector: z.string(), timeout }),
    effect: 'read',
    recorded: true,
    step: {
      lines: [{ usage: "WAIT 'selector'", summary: 'Wait until an element is present' }],
      event: 'wait_for',
      playwright: ({ timeout }) => ['waitFor', { state: 'attached', timeout }],
    },
    async run({ page, options }, { selector }) {
      const backendNodeId = await page.waitForSelector(selector, options);
      return { text: `Element found. backendNodeId: ${backendNodeId}`, data: { backendNodeId } };
    },
  }),
  defineTool({
    name: 'waitForText',
    description: 'Wait until the page shows these whole words, or with gone until it does not.',
    input: z.object({ text: z.string().trim().min(1), gone: z.boolean().default(false), timeout }),
    effect: 'read',
    recorded: true,
    step: {
      lines: [
        { usage: "WAIT_TEXT 'text'", summary: 'Wait until the page shows these whole words' },
        { usage: "WAIT_TEXT_GONE 'text'", summary: 'Wait until it no longer does', fixed: { gone: true } },
      ],
      event: 'wait_for',
    },
    async run({ page, options, typed }, { text, gone }) {
      await page.waitForText(text, { ...options, gone });
      return { text: `The page ${gone ? 'does not show' : 'shows'} "${typed.text}".` };
    },
  }),
  defineTool({
    name: 'waitForState',
    description: 'Wait for a load state.',
    input: z.object({ state: loadState, timeout }),
    effect: 'read',
    recorded: true,
    step: { positional: ['state'], event: 'wait_for' },
    async run({ page, options }, { state }) {
      await page.waitForState(state, options);
      return { text: `Page reached ${state}.` };
    },
  }),
];
