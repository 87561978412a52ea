import { LpError, messageOf } from '@lp/core/base';
import { APICallError, generateText, type ModelMessage, RetryError, type ToolSet } from 'ai';
import type { ModelFlags } from './flags.js';
import { fetchModelIds } from './list-models.js';
import type { ModelChoice } from './providers.js';
import { loadSdkModel, type SdkModel } from './sdk.js';
import type { Usage } from './usage.js';

/** On 408, 409, 429 and 5xx, after Retry-After or else 2, 4 and 8 seconds. */
const RETRIES = 3;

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
    const id = choice.model ?? (await fetchModelIds(choice))[0];
    if (!id)
      throw new LpError('no_model', `The server at ${choice.baseUrl} has no models.`, {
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
    const result = await generateText({
      ...settings,
      system: {
        role: 'system',
        content: system,
        providerOptions: { anthropic: { cacheControl: { type: 'ephemeral' } } },
      },
      messages,
      tools: Object.fromEntries(Object.entries(tools).map(([name, tool]) => [name, { ...tool, strict }])),
      maxRetries: RETRIES,
      abortSignal: signal,
    }).catch((error: unknown) => {
      signal?.throwIfAborted();
      throw this.#explain(error);
    });

    usage.requests++;
    usage.input += result.usage.inputTokens ?? 0;
    usage.output += result.usage.outputTokens ?? 0;
    usage.cacheRead += result.usage.inputTokenDetails.cacheReadTokens ?? 0;
    usage.cacheWrite += result.usage.inputTokenDetails.cacheWriteTokens ?? 0;
    if (flags.price) usage.costUsd = (usage.input * flags.price.input + usage.output * flags.price.output) / 1e6;
    return {
      text: result.text.trim(),
      calls: result.toolCalls.map(({ toolCallId, toolName, input }) => ({ id: toolCallId, name: toolName, input })),
      messages: result.response.messages.filter(({ role }) => role === 'assistant'),
    };
  }

  #explain(thrown: unknown): LpError {
    const error = RetryError.isInstance(thrown) ? thrown.lastError : thrown;
    const status = APICallError.isInstance(error) ? error.statusCode : undefined;
    const tries = RetryError.isInstance(thrown) ? ` after ${thrown.errors.length} tries` : '';
    const { provider, baseUrl, apiKey } = this.choice;
    const reason = apiKey ? messageOf(error).replaceAll(apiKey, '*****') : messageOf(error);
    const what = status && status >= 400 ? `answered ${status}` : 'failed';
    return new LpError('model', `${provider} (${this.id} at ${baseUrl}) ${what}${tries}: ${reason.slice(0, 500)}`, {
      hint: hintFor(status),
    });
  }
}
