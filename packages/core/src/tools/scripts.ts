import * as z from 'zod';
import { inlineUrl, timeout } from './fields.js';
import { defineTool, type ToolCall } from './tool.js';

/** Lends the store to the page as `lp` while a script that mentions it runs. Any other page never sees it. */
async function evaluateWithStore({ page, options, context }: ToolCall, script: string): Promise<unknown> {
  if (!/\blp(?:\.|\[|\?\.)|\(lp\)|^\s*lp\s*$/.test(script)) return page.evaluate(script, options);
  await page.evaluate(`void (globalThis.lp = JSON.parse(${JSON.stringify(JSON.stringify(context.store))}))`, options);
  try {
    return await page.evaluate(script, options);
  } finally {
    const takeBack = '(() => { const store = globalThis.lp; delete globalThis.lp; return store; })()';
    const store = await page.evaluate(takeBack, options).catch(() => undefined);
    if (typeof store === 'object' && store !== null) context.store = { ...store };
  }
}

export const scriptTools = [
  defineTool({
    name: 'evaluate',
    aliases: ['eval'],
    description:
      'Run JavaScript in the page and get its last expression. save keeps that as lp.<save> for later scripts.',
    input: z.object({ script: z.string(), ...inlineUrl, save: z.string().optional() }),
    effect: 'write',
    recorded: true,
    loadsUrl: true,
    codeArgument: 'script',
    step: {
      lines: [
        {
          usage: "EVAL 'script'",
          summary: 'Run JavaScript in the page and print its value',
          isBlock: true,
          prints: true,
        },
      ],
    },
    async run(call, { script, save }) {
      const { page, options, context, caller } = call;
      const from = page.url;
      const data = context.secrets.maskValue(await evaluateWithStore(call, script), { keys: true });
      if (save) context.store[save] = data;
      let text = save ? '' : typeof data === 'string' ? data : (JSON.stringify(data) ?? '');
      if (caller !== 'script' && page.url !== from && !page.closed) {
        const { url, title } = await page.info(options);
        text += `\n(Navigated to ${url}, title: ${title || '(none)'})`;
      }
      return { text, data: save ? undefined : data };
    },
  }),
  defineTool({
    name: 'waitForScript',
    description: 'Wait until a JavaScript expression is truthy.',
    input: z.object({ script: z.string(), timeout }),
    // The expression can do all that `evaluate` can.
    effect: 'write',
    recorded: true,
    codeArgument: 'script',
    step: { positional: ['script'], event: 'wait_for', playwright: ({ script }) => ['waitForFunction', script] },
    async run({ page, options }, { script }) {
      await page.waitForScript(script, options);
      return { text: 'Script returned truthy.' };
    },
  }),
];
