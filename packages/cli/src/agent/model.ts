import { LpError, messageOf } from '@lp/core/base';
import { APICallError, generateText, type ModelMessage, type ToolSet } from 'ai';
import type { ModelFlags } from './flags.js';
import { fetchModelIds } from './list-models.js';
import { capabilitiesOf } from './ollama.js';
import type { ModelChoice } from './providers.js';
import { withRetries } from './retry.js';
import { loadSdkModel, type SdkModel } from './sdk.js';
import type { Usage } from './usage.js';

export interface ModelRequest {
  system: string;
  messages: ModelMessage[];
  /** Declarations alone. The caller runs the calls. */
  tools: ToolSet;
  signal?: AbortSignal;
}

export interface ModelReply {
  text: string;
  /** `input` is as the model wrote it, and may fit no tool. */
  calls: { id: string; name: string; input: unknown }[];
  /** The reply as it goes back into the history, with the vendor's signatures. */
  messages: ModelMessage[];
}

function hintFor(status: number | undefined): string {
  if (status === 401 || status === 403)
    return 'Check the API key. With --base-url, one is sent only when --provider names its vendor.';
  if (status === 404) return 'Check --model and --base-url. lp agent --list-models shows the models.';
  if (status === 429) return 'The provider is limiting this key. Wait, or check its quota.';
  if (status && status >= 500) return 'The provider is failing. Try again, or choose another --provider.';
  return 'Check --model and --base-url, and that the model can call tools.';
}

async function firstModel(choice: ModelChoice): Promise<string | undefined> {
  for (const id of await fetchModelIds(choice))
    if (choice.provider !== 'ollama' || ((await capabilitiesOf(choice, id))?.includes('tools') ?? true)) return id;
  return undefined;
}

/** One model, and what it has cost so far. */
export class Model {
  readonly usage: Usage = { requests: 0, input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

  private constructor(
    readonly id: string,
    readonly choice: ModelChoice,
    readonly flags: ModelFlags,
    private readonly sdk: SdkModel,
  ) {}

  static async open(choice: ModelChoice, flags: ModelFlags): Promise<Model> {
    const id = choice.model ?? (await firstModel(choice));
    if (!id)
      throw new LpError('no_model', `The server at ${choice.baseUrl} has no model that can call tools.`, {
        hint: 'Install one, or name it with --model.',
      });
    // The SDK would print its warnings on stdout.
    globalThis.AI_SDK_LOG_WARNINGS = false;
    return new Model(id, choice, flags, await loadSdkModel(choice, id, flags.effort));
  }

  async reply({ system, messages, tools, signal }: ModelRequest): Promise<ModelReply> {
    const { usage, flags } = this;
    if (flags.maxTokens && usage.input + usage.output >= flags.maxTokens)
      throw new LpError('budget', `The model used up its ${flags.maxTokens} tokens.`, {
        hint: 'Raise --max-tokens, or split the work.',
      });
    const { strictTools: strict, ...settings } = this.sdk;
    const request = () =>
      generateText({
        ...settings,
        system: {
          role: 'system',
          content: system,
          providerOptions: { anthropic: { cacheControl: { type: 'ephemeral' } } },
        },
        messages,
        tools: Object.fromEntries(Object.entries(tools).map(([name, tool]) => [name, { ...tool, strict }])),
        maxRetries: 0,
        abortSignal: signal,
      });
    const result = await withRetries(request, (error, tries) => this.#explain(error, tries), signal);

    usage.requests++;
    usage.input += result.usage.inputTokens ?? 0;
    usage.output += result.usage.outputTokens ?? 0;
    usage.cacheRead += result.usage.inputTokenDetails.cacheReadTokens ?? 0;
    usage.cacheWrite += result.usage.inputTokenDetails.cacheWriteTokens ?? 0;
    if (flags.price) usage.costUsd = (usage.input * flags.price.input + usage.output * flags.price.output) / 1e6;
    if (result.finishReason === 'length')
      throw new LpError('model', `${this.id} ran out of tokens, and its reply was cut off.`, {
        hint: 'Ask for less at once, or lower --effort.',
      });
    if (result.finishReason === 'content-filter')
      throw new LpError('model', `${this.id} refused to go on, or its provider's filter did.`, {
        hint: 'Reword the task, or choose another --model.',
      });
    return {
      text: result.text.trim(),
      calls: result.toolCalls.map(({ toolCallId, toolName, input }) => ({ id: toolCallId, name: toolName, input })),
      messages: result.response.messages.filter(({ role }) => role === 'assistant'),
    };
  }

  #explain(error: unknown, count: number): LpError {
    const status = APICallError.isInstance(error) ? error.statusCode : undefined;
    const tries = count > 1 ? ` after ${count} tries` : '';
    const { provider, baseUrl, apiKey } = this.choice;
    const reason = apiKey ? messageOf(error).replaceAll(apiKey, '*****') : messageOf(error);
    const what = status && status >= 400 ? `answered ${status}` : 'failed';
    return new LpError('model', `${provider} (${this.id} at ${baseUrl}) ${what}${tries}: ${reason.slice(0, 500)}`, {
      hint: error instanceof LpError ? error.hint : hintFor(status),
    });
  }
}
