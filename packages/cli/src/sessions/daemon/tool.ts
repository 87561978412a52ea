import { LpError } from '@lp/core/base';
import { inputSchemaOf } from '@lp/core/tools';
import type { Handler } from './call.js';
import { argumentsFrom, usageOf } from './tool-arguments.js';

export const tool: Handler<'tool'> = async (session, { name, words, page: pageId }, signal) => {
  const { tools, recorder } = session;
  if (name === undefined)
    return {
      text: tools.tools.map((each) => `${usageOf(each)}\n    ${each.description}`).join('\n'),
      data: {
        tools: tools.tools.map((each) => ({
          name: each.name,
          description: each.description,
          input: inputSchemaOf(each),
        })),
      },
    };
  const found = tools.find(name);
  if (!found) throw new LpError('usage', `There is no tool named "${name}".`, { hint: 'List the tools with: lp tool' });
  const args = argumentsFrom(found, words);
  const page = await session.page(pageId);
  const ts = new Date().toISOString();
  // The user may go on working during a read or a wait.
  const driver = found.effect === 'read' && !args.url ? 'user' : 'tool';
  const result = await recorder
    .as(driver, () => tools.call(name, args, { signal }))
    .catch((error: LpError) => {
      // A value that never reached its field may be a password, so it is left out.
      const fields = {
        action: found.name,
        success: false,
        selector: args.selector,
        url: args.url,
        error: error.message,
      };
      if (found.recorded) recorder.log({ ts, pageId: session.idOf(page), source: 'agent' }, fields);
      throw error;
    });
  for (const note of result.notes) session.say('note', note);
  for (const warning of result.warnings) session.say('warning', warning);
  if (result.cut) session.say('note', result.cut);
  const [image] = result.images ?? [];
  const screenshot = image && session.logs.snapshot('', image.bytes).screenshot;
  const current = await session.page();
  return {
    text: screenshot ? `Saved a screenshot to ${screenshot}` : result.text,
    data: {
      text: result.text,
      data: result.data,
      screenshot,
      page: session.idOf(current),
      url: current.url,
      engine: current.engine,
    },
  };
};
