import { LpError } from '@lp/core/base';
import type { ToolContext } from '@lp/core/tools';
import { type ModelHooks, printStep, type Step } from '@lp/pandascript/internal';
import { z } from 'zod';
import { Conversation } from './conversation.js';
import type { Model } from './model.js';
import { GROUND_RULES } from './prompts.js';
import { agentTool } from './toolbox.js';
import { usageFields } from './usage.js';

const MAX_READS = 4;
const READS = ['tree', 'html', 'findElement', 'detectForms', 'nodeDetails', 'more'];

const SYSTEM = `${GROUND_RULES}
A step of a script no longer finds its target, because the page has changed. You may only look at this page.
If the same target is still there, call propose. If it is gone, or you are in doubt, reply "none": a wrong target is far worse than a failure.`;

type Failure = Parameters<NonNullable<ModelHooks['propose']>>[0];

/** Asks for the same step on another element. The model gets no tool that acts or navigates. */
export async function proposeHeal(
  model: Model,
  context: ToolContext,
  { step, error, intent, signal, run }: Failure,
): Promise<Step | undefined> {
  let proposal: Step | undefined;
  const accept = (replacement: object) => {
    proposal = { ...step, ...replacement };
    return { text: 'Proposed.', stop: true } as const;
  };
  const common = { name: 'propose', silent: true };
  const propose =
    step.command === 'EXTRACT'
      ? agentTool({
          ...common,
          description: 'Give the schema with the same fields and working selectors.',
          input: z.object({ schema: z.string().describe('As JSON') }),
          run: async ({ schema }) => {
            await context.call('extract', { schema }, { signal, caller: 'model', record: false });
            return accept({ schema });
          },
        })
      : agentTool({
          ...common,
          description: 'Name the element that the step was meant for.',
          input: z.object({ backendNodeId: z.number().optional(), selector: z.string().optional() }),
          run: async (target) => {
            const { data } = await context.call('nodeDetails', target, { signal, caller: 'model' });
            return accept({ selector: (data as { selector?: string }).selector ?? target.selector });
          },
        });
  const chat = new Conversation(model, context, {
    system: SYSTEM,
    tools: (name) => READS.includes(name),
    extraTools: [propose],
    maxSteps: MAX_READS,
  });
  const prompt = [`Step: ${printStep(step)}`, intent && `Its comment: ${intent}`, `It failed with: ${error.code}`];
  try {
    await chat.ask(prompt.filter(Boolean).join('\n'), { signal });
  } catch (thrown) {
    if (!(thrown instanceof LpError) || thrown.code !== 'budget') throw thrown;
  } finally {
    run.describe(usageFields(model.usage));
  }
  return proposal;
}
