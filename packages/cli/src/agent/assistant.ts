import { LpError } from '@lp/core/base';
import type { ToolContext } from '@lp/core/tools';
import type { Run } from '@lp/pandascript/internal';
import { z } from 'zod';
import { Conversation } from './conversation.js';
import type { FilePart } from './history.js';
import type { Model } from './model.js';
import { agentTool } from './toolbox.js';

/** Takes tasks in plain language and answers them, remembering the earlier ones. */
export class Assistant {
  readonly #chat: Conversation;
  #run: Run | undefined;
  /** The origin where the last task left the browser, which the model chose and not the user. */
  #leftAt: string | undefined;

  constructor(
    model: Model,
    private readonly context: ToolContext,
  ) {
    const fail = agentTool({
      name: 'fail',
      description: 'End the task as failed.',
      input: z.object({ reason: z.string() }),
      silent: true,
      run: async ({ reason }) => ({ text: reason, stop: true }),
    });
    const own = new Set<string>();
    const store = agentTool({
      name: 'store',
      description: 'Keep a value under a name, when the task says to store it.',
      input: z.object({ name: z.string().min(1), value: z.coerce.string() }),
      run: async ({ name, value }) => {
        // A page could otherwise have it change the address that later steps open.
        if (context.secrets.get(`{{${name}}}`) && !own.has(name))
          throw new LpError('usage', `${name} already has a value.`, { hint: 'Choose another name.' });
        own.add(name);
        context.secrets.set(name, value);
        this.#run?.store({ [name]: value });
        return `Stored '${name}'`;
      },
    });
    this.#chat = new Conversation(model, context, { extraTools: [fail, store] });
  }

  /** Rejects when the model says that it failed. */
  async answer(
    task: string,
    { run, signal = run.signal, files }: { run: Run; signal?: AbortSignal; files?: FilePart[] },
  ): Promise<string> {
    this.#run = run;
    const currentOrigin = async () => new URL((await this.context.page()).url).origin;
    const origin = await currentOrigin();
    this.context.secrets.nameSitesIn(task);
    if (origin !== this.#leftAt) this.context.secrets.nameSite(origin);
    let answer = await this.#chat.ask(task, { run, signal, files }).finally(async () => {
      this.#leftAt = await currentOrigin().catch(() => undefined);
    });
    if (!answer.text) answer = await this.#chat.ask('Give your answer now.', { run, signal });
    if (answer.stopped)
      throw (
        this.#chat.outage ??
        new LpError('assertion_failed', answer.text, { hint: 'The model gave up. Check the site, or reword the task.' })
      );
    if (answer.text) return answer.text;
    throw new LpError('model', 'The model gave no answer.', { hint: 'Try again, or choose another --model.' });
  }
}
