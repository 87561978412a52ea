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
  async run(call, { url, waitUntil }) {
    noteWhoChose(call, url);
    const data = await call.page.goto(url, { ...call.options, waitUntil });
    return { text: `Navigated successfully.${data.status >= 400 ? ` HTTP status ${data.status}.` : ''}`, data };
  },
});

export const navigationTools = [
  goto,
  defineTool({
    name: 'back',
    description: 'Go back one page.',
    input: z.object({}),
    effect: 'browse',
    recorded: true,
    async run({ page, options }) {
      const data = await page.back(options);
      return { text: `Went back. ${describePage(data)}`, data };
    },
  }),
  defineTool({
    name: 'tabs',
    description: 'List tabs, or open, select or close one by index.',
    input: z.object({
      action: z.enum(['list', 'new', 'select', 'close']).optional(),
      index: z.int().optional(),
      url: z.string().optional(),
    }),
    effect: 'browse',
    async run({ context, page, options, caller, isConfined, typed }, { action = 'list', index, url }) {
      const { browser } = context;
      const chosen = index === undefined && action !== 'select' ? page : browser.pages()[index ?? -1];
      if (!chosen)
        throw new LpError('usage', index === undefined ? 'No index was given.' : `There is no tab ${index}.`, {
          hint: `Give an index from 0 to ${browser.pages().length - 1}.`,
        });
      if (action === 'select') context.switchTo(chosen);
      if (action === 'close') await chosen.close();
      if (action === 'new') {
        context.switchTo(await browser.newPage());
        if (url) await context.call('goto', { url: typed.url }, { ...options, caller, isConfined });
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
    async run({ page, options }, { selector }) {
      const backendNodeId = await page.waitForSelector(selector, options);
      return { text: `Element found. backendNodeId: ${backendNodeId}`, data: { backendNodeId } };
    },
  }),
  defineTool({
    name: 'waitForState',
    description: 'Wait for a load state.',
    input: z.object({ state: loadState, timeout }),
    effect: 'read',
    recorded: true,
    async run({ page, options }, { state }) {
      await page.waitForState(state, options);
      return { text: `Page reached ${state}.` };
    },
  }),
];
