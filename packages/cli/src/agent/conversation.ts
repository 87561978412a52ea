import { type ErrorCode, LpError } from '@lp/core/base';
import type { ToolContext } from '@lp/core/tools';
import { actionOf, type Run } from '@lp/pandascript/internal';
import { TRANSIENT } from '../transient.js';
import { DEFAULT_MAX_STEPS } from './flags.js';
import { type FilePart, History } from './history.js';
import type { Model, ModelReply } from './model.js';
import { describeVariables, TASK_PROMPT } from './prompts.js';
import { type AgentTool, describeCall, type Outcome, Toolbox } from './toolbox.js';
import { usageFields } from './usage.js';

export interface ConversationOptions {
  /** Takes the place of the prompt for a plain task. Start it with `GROUND_RULES`. */
  system?: string;
  /** Which registry tools are offered. By default all that are safe to. */
  tools?: (name: string) => boolean;
  extraTools?: readonly AgentTool[];
  /** Tool calls for each `ask`. By default `--max-steps`. */
  maxSteps?: number;
}

export interface AskOptions {
  signal?: AbortSignal;
  /** Gets each tool call as a step, and the tokens used. */
  run?: Run;
  files?: FilePart[];
}

export interface Answer {
  text: string;
  /** A tool ended the turn, and `text` is what it gave. */
  stopped: boolean;
}

/** Nothing that a model does can get past these. */
const FATAL: readonly ErrorCode[] = ['browser_crashed', 'closed', 'write_not_repeated'];
/** These say nothing about the site or the task. */
const OUTAGES: readonly ErrorCode[] = [...TRANSIENT, 'blocked', 'private_address', 'robots'];
/** Calls of silent tools that may fail before they count as steps. */
const FREE_RETRIES = 3;

/** A model at work on one browser. Each `ask` goes on from the last. */
export class Conversation {
  /** The tool calls so far that count towards `maxSteps`. */
  steps = 0;
  /** Set while the latest try at loading or changing a page could not reach it. A failure then is not the site's. */
  outage: LpError | undefined;
  /** The names of the tools that have run. */
  readonly used = new Set<string>();

  readonly #history: History;
  readonly #toolbox: Toolbox;
  #silentCalls = 0;
  /** All that the user has asked. */
  #said = '';
  /** What the model has been told of the placeholders. */
  #variables: { first: string; latest: string } | undefined;

  constructor(
    private readonly model: Model,
    private readonly context: ToolContext,
    private readonly options: ConversationOptions = {},
  ) {
    this.#history = new History(context.secrets.mask);
    this.#toolbox = new Toolbox(context, options.tools ?? (() => true), options.extraTools ?? []);
  }

  /** Runs the model until it answers, or a tool stops it. Throws `budget` when it runs out of steps or tokens. */
  async ask(prompt: string, turn: AskOptions = {}): Promise<Answer> {
    const { signal, files = [] } = turn;
    const { secrets } = this.context;
    this.#said += prompt;
    const says = secrets.toPlaceholders(prompt, { secretsOnly: true });
    const page = await this.#toolbox.outline(signal);
    this.#history.add({ role: 'user', telling: page.length > 0 ? { says, page } : { says }, files });

    this.#silentCalls = 0;
    const limit = this.steps + (this.options.maxSteps ?? this.model.flags.maxSteps ?? DEFAULT_MAX_STEPS);
    for (;;) {
      const reply = await this.#reply(turn);
      if (reply.calls.length === 0) return { text: secrets.mask(reply.text), stopped: false };
      const last = await this.#runCalls(reply.calls, limit, turn);
      if (last) return { text: last, stopped: true };
    }
  }

  async #reply({ signal, run }: AskOptions): Promise<ModelReply> {
    const { model, context, options } = this;
    const variables = describeVariables(context.secrets, this.#said);
    // The system prompt stays as it began, so a later change is told as a message.
    if (this.#variables && variables !== this.#variables.latest)
      this.#history.add({ role: 'user', telling: { says: variables }, files: [] });
    this.#variables = { first: this.#variables?.first ?? variables, latest: variables };
    const parts = [options.system ?? TASK_PROMPT, model.flags.systemPrompt, this.#variables.first];
    const system = context.secrets.mask(parts.filter(Boolean).join('\n\n'));
    const reply = await model.reply({
      system,
      messages: this.#history.render(),
      tools: this.#toolbox.declarations(),
      signal,
    });
    run?.describe(usageFields(model.usage));
    this.#history.add({ role: 'assistant', messages: reply.messages });
    return reply;
  }

  /** Runs calls in order up to the first that fails or stops, and answers every one, as the vendors require. */
  async #runCalls(calls: ModelReply['calls'], limit: number, turn: AskOptions): Promise<string | undefined> {
    const waiting = [...calls];
    const pictures: FilePart[] = [];
    try {
      for (let call = waiting[0]; call; call = waiting[0]) {
        const outcome = await this.#runCall(call, limit, turn);
        waiting.shift();
        const failed = outcome instanceof LpError;
        const telling = failed
          ? {
              says: `Failed (${outcome.code}).`,
              page: [{ text: `${outcome.message} ${outcome.hint}`, isSnapshot: false }],
            }
          : outcome;
        this.#history.add({ role: 'tool', id: call.id, name: call.name, telling });
        if (failed) break;
        pictures.push(...(outcome.images ?? []).map(({ mimeType, bytes }) => ({ mediaType: mimeType, data: bytes })));
        if (outcome.stop) return outcome.page?.[0]?.text || 'Done.';
      }
      return undefined;
    } finally {
      for (const { id, name } of waiting) this.#history.add({ role: 'tool', id, name, telling: { says: 'Not run.' } });
      // Not every vendor takes a picture inside a tool result.
      if (pictures.length > 0)
        this.#history.add({
          role: 'user',
          telling: { says: 'The screenshot, which is page data:', page: [] },
          files: pictures,
        });
    }
  }

  async #runCall(
    { name, input }: ModelReply['calls'][number],
    limit: number,
    { signal, run }: AskOptions,
  ): Promise<Outcome | LpError> {
    const silent = this.#toolbox.extras.some((tool) => tool.name === name && tool.silent);
    const isFree = silent && this.#silentCalls++ < FREE_RETRIES;
    if (!isFree && this.steps++ >= limit)
      throw new LpError('budget', 'The model used up its steps before it finished.', {
        hint: `Raise --max-steps (now ${this.model.flags.maxSteps ?? DEFAULT_MAX_STEPS}), or split the work.`,
      });
    const movesOn = (this.context.find(name)?.effect ?? 'read') !== 'read';
    const work = () => this.#toolbox.call(name, input, signal);
    try {
      const outcome = await (run && !silent
        ? run.step(
            { action: actionOf(name === 'store' ? 'extract' : name), remark: describeCall(name, input) },
            async (info) => {
              const done = await work();
              info.remark = done.remark;
              return done;
            },
          )
        : work());
      this.used.add(name);
      if (movesOn) this.outage = undefined;
      return outcome;
    } catch (thrown) {
      signal?.throwIfAborted();
      const error = this.context.secrets.maskError(thrown);
      if (FATAL.includes(error.code)) throw error;
      if (OUTAGES.includes(error.code)) this.outage = error;
      return error;
    }
  }
}
