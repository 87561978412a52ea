// `lp generate`: a model explores a site and chooses steps; lp writes them as code and proves that it runs.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { LpError, parseJsonFile, toLpError, writeAtomic } from '@lp/core/base';
import { interruption } from '@lp/core/frontend';
import type { ToolContext } from '@lp/core/tools';
import type { Run } from '@lp/pandascript/internal';
import { z } from 'zod';
import { Conversation } from '../../agent/conversation.js';
import { GROUND_RULES, type ModelFlags, usageLine } from '../../agent/index.js';
import { openModelFor } from '../../agent/open.js';
import { agentTool } from '../../agent/toolbox.js';
import { runFramed } from '../../report/frame.js';
import type { SendOptions } from '../client.js';
import { type Format, formatFor, nameOf, printPlan, variablesIn } from '../codegen/print.js';
import { describeWrites, validate } from '../codegen/validate.js';
import type { BrowserFlags, Result } from '../protocol.js';
import { isEmpty } from '../record/data.js';
import { readParams } from '../run-workflow.js';
import type { ParamFlags } from '../workflow-flags.js';
import { Exploration, type ProposedStep, STEP_TOOLS } from './exploration.js';

const DEFAULT_SECONDS = 600;
const SHOWN_LENGTH = 4000;
const READ_TOOLS = ['tree', 'markdown', 'html', 'links', 'findElement', 'nodeDetails', 'detectForms', 'getUrl', 'more'];

const PROMPT = `${GROUND_RULES}
Your job is to make a workflow that does the user's task again later, in a new browser and without you.
1. Do the task once on the live page. Read what it asks for with extract, which becomes the workflow's output.
2. Call steps to see what was recorded, with a selector for each element.
3. Call write_workflow. Give it the steps without your detours and trial extracts, or nothing to take them all.
It runs the workflow in a new browser. If that fails or gives the wrong output, mend the steps and call it again.
Use each {{placeholder}} where its value belongs, so that the workflow works with other values too.
If the task cannot be done, say why and call no tool.`;

export interface GenerateFlags extends BrowserFlags, ModelFlags, ParamFlags {
  out: string;
  url?: string;
  expect?: string;
  attempts: number;
  force?: boolean;
}

interface Job {
  flags: GenerateFlags;
  format: Format;
  inputs: Record<string, unknown>;
  expected: unknown;
  /** Where each draft is run from. */
  draft: string;
  context: ToolContext;
  run: Run;
  exploration: Exploration;
}

interface Passed {
  code: string;
  output: unknown;
}

const shown = (value: unknown) => (JSON.stringify(value) ?? 'nothing').slice(0, SHOWN_LENGTH);

/** Whether `actual` has all that `wanted` has. An object may have more fields. */
function holds(actual: unknown, wanted: unknown): boolean {
  if (typeof wanted !== 'object' || wanted === null || typeof actual !== 'object' || actual === null)
    return actual === wanted;
  if (Array.isArray(wanted) && Reflect.get(actual, 'length') !== wanted.length) return false;
  return Object.entries(wanted).every(([key, value]) => holds(Reflect.get(actual, key), value));
}

/** Writes the steps as code and runs it. Throws, with the page at the failure, when it does not pass. */
async function tryOut(
  { flags, format, inputs, draft, run, exploration }: Job,
  proposed: readonly ProposedStep[],
  count: () => void,
): Promise<Passed> {
  const steps = exploration.admit(proposed);
  const { auth: authProfile, viewport, out } = flags;
  const plan = { name: nameOf(out), steps, variables: variablesIn(steps), inputs, authProfile, viewport };
  const code = printPlan(plan, format, (text) => run.note(text));
  count();
  await writeAtomic(draft, code);
  run.note(describeWrites(exploration.writes));
  let page = '';
  const onFailure = async (tab: Awaited<ReturnType<ToolContext['page']>>) => {
    page = `\nThe page at the failure, ${tab.url}:\n${(await tab.tree().catch(() => '')).slice(0, SHOWN_LENGTH)}`;
  };
  try {
    return {
      code,
      output: await validate({ file: draft, format, flags, input: inputs, signal: run.signal, onFailure }),
    };
  } catch (thrown) {
    const { code: kind, message } = toLpError(thrown);
    throw new LpError(kind, `The workflow failed: ${message}`, { hint: `Its code:\n${code}${page}`, cause: thrown });
  }
}

async function converse(job: Job, task: string): Promise<Passed & { attempts: number }> {
  const { flags, context, run, exploration, expected } = job;
  const model = await openModelFor(job, flags, 'lp generate');
  let attempts = 0;
  let problem = 'no workflow was written';
  let passed: Passed | undefined;
  let doubtful: Passed | undefined;

  async function judge(steps: readonly ProposedStep[]): Promise<Passed> {
    doubtful = undefined;
    const result = await tryOut(job, steps, () => attempts++);
    const wrong = (why: string, hint = 'Mend the steps.') =>
      new LpError('verification_failed', `The workflow gave ${shown(result.output)}, ${why}.`, { hint });
    if (expected !== undefined) {
      if (!holds(result.output, expected)) throw wrong(`where ${shown(expected)} is expected`);
    } else if (isEmpty(result.output)) throw wrong('which holds no data');
    else if (!isDeepStrictEqual(result.output, context.secrets.maskValue(await exploration.outputOf(steps)))) {
      doubtful = result;
      throw wrong(
        'which is not what the live page gave you',
        'Mend the steps. If the site itself varies and this output answers the task, call accept.',
      );
    }
    return result;
  }

  const recorded = () => exploration.steps.map(({ tool, args }) => ({ tool, args }));
  const extraTools = [
    agentTool({
      name: 'steps',
      description: 'List the steps that were recorded so far.',
      input: z.object({}),
      silent: true,
      run: async () =>
        recorded()
          .map((step) => JSON.stringify(step))
          .join('\n') || 'No steps yet.',
    }),
    agentTool({
      name: 'write_workflow',
      description: 'Write these steps, or all recorded ones, as a workflow and run it in a new browser.',
      input: z.object({
        steps: z.string().optional().describe('One JSON object on each line, as the steps tool lists them'),
      }),
      async run({ steps }) {
        if (attempts >= flags.attempts) return { text: 'No attempts are left.', stop: true };
        const before = attempts;
        try {
          passed = await judge(steps?.trim() ? parseSteps(steps) : recorded());
          return { text: 'The workflow passed.', stop: true };
        } catch (thrown) {
          const { code, message } = toLpError(thrown);
          if (attempts > before) problem = message;
          if (code === 'no_browser') problem = `lp could not run it: ${message}`;
          if (code === 'no_browser' || (attempts >= flags.attempts && !doubtful)) return { text: message, stop: true };
          throw thrown;
        }
      },
    }),
    agentTool({
      name: 'accept',
      description: "Accept the last run's output, when it differs from the live page's only because the site varies.",
      input: z.object({ reason: z.string() }),
      async run({ reason }) {
        if (!doubtful) throw new LpError('usage', 'There is no output to accept.', { hint: 'Call write_workflow.' });
        passed = doubtful;
        run.note(`The output differs from what the model saw while exploring. It accepted that, saying: ${reason}`);
        return { text: 'Accepted.', stop: true };
      },
    }),
  ];

  const tools = (name: string) => STEP_TOOLS.includes(name) || READ_TOOLS.includes(name);
  const chat = new Conversation(model, context, { system: PROMPT, tools, extraTools });
  try {
    if (flags.url) await context.call('goto', { url: flags.url }, { signal: run.signal });
    const prompt =
      expected === undefined ? task : `${task}\n\nThe output must have these fields and values: ${shown(expected)}`;
    context.secrets.nameSitesIn(task);
    context.secrets.nameSite((await context.page()).url);
    const { text, stopped } = await chat.ask(prompt, { signal: run.signal, run });
    if (passed) return { ...passed, attempts };
    if (chat.outage && attempts === 0) throw chat.outage;
    throw new LpError(
      stopped ? 'budget' : 'verification_failed',
      `No workflow passed in ${attempts} attempt(s): ${problem}${stopped ? '' : `. The model said: ${text}`}`,
      {
        hint: 'Make the task more exact, raise --attempts, or build it by hand with lp open and lp codegen.',
      },
    );
  } finally {
    run.note(usageLine(model.usage));
  }
}

/** Takes one JSON object on each line, or a JSON array. */
function parseSteps(text: string): ProposedStep[] {
  const shape = z.array(z.object({ tool: z.string(), args: z.record(z.string(), z.unknown()).default({}) }));
  try {
    return shape.parse(
      JSON.parse(text.trim().startsWith('[') ? text : `[${text.trim().replace(/\},?\s*\n\s*(?=\{\s*"tool")/g, '},')}]`),
    );
  } catch {
    throw new LpError('usage', 'The steps cannot be read.', { hint: 'Give one {"tool":…,"args":{…}} on each line.' });
  }
}

export async function generate(task: string, flags: GenerateFlags, { onMessage }: SendOptions): Promise<Result> {
  if (!task.trim())
    throw new LpError('usage', 'The task is empty.', { hint: 'Say what the workflow is to do, and on which site.' });
  const format = formatFor(flags.out, flags);
  const inputs = Object(await readParams(flags));
  const expected = flags.expect === undefined ? undefined : parseJsonFile(flags.expect, '--expect');
  const folder = await mkdtemp(join(tmpdir(), 'lp-generate-'));
  let exploration: Exploration | undefined;
  let result: Result | undefined;
  const { error } = await runFramed(
    task,
    { ...flags, timeout: flags.timeout ?? DEFAULT_SECONDS, variables: JSON.stringify(inputs) },
    {
      signal: interruption,
      onEvent: (event) => event.type === 'note' && onMessage?.('note', event.text),
      onPageEvent: (event) =>
        event.type === 'request' && exploration?.sawRequest(event.request.method, event.request.url),
    },
    async ({ run, openSession }) => {
      const context = await openSession('script');
      exploration = new Exploration(context);
      const job = {
        flags,
        format,
        inputs,
        expected,
        draft: join(folder, basename(flags.out)),
        context,
        run,
        exploration,
      };
      const { code, attempts, ...passed } = await converse(job, task);
      const output = context.secrets.maskValue(passed.output);
      await writeAtomic(flags.out, code);
      const text = `Wrote ${flags.out}. It passed in a new headless browser, with this output:\n${JSON.stringify(output)}`;
      result = { text, data: { file: flags.out, attempts, output } };
      return { summary: text };
    },
  ).finally(() => rm(folder, { recursive: true, force: true }));
  if (error) throw new LpError(error.code, error.message, error);
  return result as Result;
}
