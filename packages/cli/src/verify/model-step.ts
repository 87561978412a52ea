// One clause that a model carries out or judges.

import { LpError } from '@lp/core/base';
import { viewOf } from '@lp/core/internal';
import { hasWords, seenText } from '@lp/core/readers';
import type { ToolContext, ToolStep } from '@lp/core/tools';
import {
  type CachedLine,
  lineOf,
  MODEL_ACTIONS,
  type ModelOutcome,
  type ModelStep,
  type Performer,
  type Run,
  stepOf,
  wordElement,
  wordEvidence,
  wordStore,
} from '@lp/pandascript/internal';
import { z } from 'zod';
import { Conversation } from '../agent/conversation.js';
import type { Model } from '../agent/model.js';
import { GROUND_RULES } from '../agent/prompts.js';
import { type AgentTool, agentTool } from '../agent/toolbox.js';

export interface Workbench {
  model: Model;
  session: ToolContext;
  run: Run;
  performer: Performer;
  maxSteps: number;
}

const SYSTEM = `${GROUND_RULES}
You are testing a web app, one part of a test at a time. Do your part and no more, then call done.
Report failed when the app does not allow or show what the part asks for. Never work around a fault of the app.`;

const BROWSING = ['tree', 'markdown', 'html', 'more', 'consoleLogs', 'screenshot', ...MODEL_ACTIONS.browsing];
const ACTING = [...BROWSING, ...MODEL_ACTIONS.acting];

const Verdict = z.object({
  status: z.enum(['passed', 'failed']),
  summary: z.string().describe('One sentence on what you saw'),
});

const Done = Verdict.extend({
  evidence: z
    .preprocess((given) => (typeof given === 'string' ? [given] : given), z.array(z.string()))
    .default([])
    .describe(
      'One or two short texts, exactly as the page shows them now, that appeared only because this part worked. Later runs look for them, so leave out dates, order numbers and the like',
    ),
  repeatable: z
    .boolean()
    .default(true)
    .describe(
      'False if the same steps could be wrong on another day: you compared, counted, followed a condition or made up a unique value',
    ),
});

class Turn {
  readonly lines: CachedLine[] = [];
  unrepeatable: string | undefined;
  done: z.output<typeof Done> | undefined;
  readonly #stored = new Set<string>();
  readonly #wordings = new WeakMap<ToolStep, string | undefined>();
  readonly #known: string[];

  constructor(
    private readonly step: ModelStep,
    private readonly bench: Workbench,
  ) {
    this.#known = bench.session.secrets.placeholders();
  }

  get hasStored(): boolean {
    return this.#stored.size > 0;
  }

  async text(): Promise<string> {
    const page = await this.bench.session.page();
    return page.url === 'about:blank' ? '' : seenText((await viewOf(page)).snapshot.root);
  }

  /** Keeps the steps as they are taken. Returns a function that stops it. */
  record(): () => void {
    const { session } = this.bench;
    const stops = [
      session.onTarget(async (step) =>
        this.#wordings.set(step, wordElement(await viewOf(step.page), step.element.backendNodeId)),
      ),
      session.onStep((call) => {
        const step = stepOf(call);
        if (!step) this.unrepeatable = `a script cannot say its ${call.tool}`;
        else if (session.secrets.secretsIn(JSON.stringify(step)).some((name) => !this.#known.includes(name)))
          this.unrepeatable = 'the model made up a password';
        else this.lines.push(lineOf(step, this.#wordings.get(call)));
      }),
    ];
    return () => stops.map((stop) => stop());
  }

  tools(): AgentTool[] {
    const { session, performer, run } = this.bench;
    const store = agentTool({
      name: 'store',
      description: 'Keep a value under a name. Call it while the page shows the value.',
      input: z.object({
        name: z.string().min(1),
        value: z.coerce.string().describe('Exactly as the page shows it'),
        backendNodeId: z.number().optional().describe('The element that shows it'),
      }),
      run: async ({ name, value, backendNodeId }) => {
        if (session.secrets.get(`{{${name}}}`) && !this.step.stores.includes(name) && !this.#stored.has(name))
          throw new LpError('usage', `${name} already has a value.`, { hint: 'Choose another name.' });
        const page = await session.page();
        const text =
          page.url === 'about:blank'
            ? undefined
            : wordStore(await viewOf(page), name, value, backendNodeId || undefined);
        if (text) this.lines.push({ text });
        else this.unrepeatable = `no one element shows the value of '${name}'`;
        this.#stored.add(name);
        return performer.checker.keep(name, value, run);
      },
    });
    const done = agentTool({
      name: 'done',
      description: 'End your part with its verdict.',
      input: this.step.isJudgement ? Verdict : Done,
      silent: true,
      run: async (args) => {
        const verdict = Done.parse(args);
        verdict.evidence = verdict.evidence.filter((text) => text.trim());
        if (verdict.status === 'passed') await this.#confirm(verdict.evidence);
        this.done = verdict;
        return { text: verdict.summary, stop: true };
      },
    });
    return [store, done];
  }

  async #confirm(evidence: string[]): Promise<void> {
    const unstored = this.step.stores.find((name) => !this.#stored.has(name));
    if (unstored)
      throw new LpError('usage', `'${unstored}' has not been stored.`, { hint: 'Call store, or report failed.' });
    const text = await this.text();
    const { secrets } = this.bench.session;
    // Checking for part of a secret would let a model spell it out.
    const shown = secrets.mask(text);
    const absent = evidence.find(
      (each) => !hasWords(shown, secrets.mask(secrets.expand(each))) || !wordEvidence(each) || each.includes('*****'),
    );
    if (absent !== undefined)
      throw new LpError('assertion_failed', `The page does not show the evidence '${absent}'.`, {
        hint: 'Quote whole words that it shows now, or report failed.',
      });
  }
}

export async function askModel(step: ModelStep, bench: Workbench): Promise<ModelOutcome & { steps: number }> {
  const { model, session, run } = bench;
  const turn = new Turn(step, bench);
  const names = step.isJudgement ? BROWSING : ACTING;
  const options = { system: SYSTEM, tools: (name: string) => names.includes(name), extraTools: turn.tools() };
  const chat = new Conversation(model, session, { ...options, maxSteps: bench.maxSteps });
  const before = await turn.text();
  const stop = turn.record();
  try {
    await chat.ask(step.prompt, { signal: run.signal, run });
    if (!turn.done) await chat.ask('Call done with your verdict.', { signal: run.signal, run });
  } finally {
    stop();
  }
  if (!turn.done)
    throw new LpError('model', 'The model stopped without giving a verdict.', {
      hint: 'Try again, or use a model that can call tools.',
    });
  const { status, summary, repeatable } = turn.done;
  // A site that is down has not failed its test.
  if (status === 'failed' && chat.outage) throw chat.outage;

  const { evidence } = turn.done;
  return {
    passed: status === 'passed',
    summary: session.secrets.mask(summary),
    steps: chat.steps,
    lines: turn.lines,
    evidence,
    isProved: turn.hasStored || evidence.some((text) => !hasWords(before, session.secrets.expand(text))),
    unrepeatable: turn.unrepeatable ?? (repeatable ? undefined : 'the model says that its steps depend on what it saw'),
  };
}
