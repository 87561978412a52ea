// Each vendor's SDK provider, loaded only when it is the chosen one.
import type { JSONValue, LanguageModel } from 'ai';
import { serviceFetch } from '../service-fetch.js';
import { type Effort, effortFor } from './effort.js';
import { capabilitiesOf, chatThroughOllama } from './ollama.js';
import { type ModelChoice, PROVIDERS } from './providers.js';

export interface SdkModel {
  model: LanguageModel;
  providerOptions: Record<string, Record<string, JSONValue | undefined>>;
  maxOutputTokens?: number;
  /** Set where tools are strict unless told otherwise, which would make every optional argument a required one. */
  strictTools?: false;
}

/** Anthropic wants a cap, and its provider would ask for the model's largest. */
const ANTHROPIC_OUTPUT_TOKENS = 16_000;

/** These tie each thinking block to all that came before it, and answer 400 once any of that has changed. */
const BINDS_THINKING = /^claude-(?:(?:opus|sonnet)-5-[5-9]\b|fable-5-[1-9]\b|[a-z]+-[6-9]\b)/;

export async function loadSdkModel(choice: ModelChoice, id: string, asked: Effort | undefined): Promise<SdkModel> {
  const effort = effortFor(id, asked);
  // An empty key stops a provider from looking in the environment for one.
  const settings = { baseURL: choice.baseUrl, apiKey: choice.apiKey ?? '', fetch: serviceFetch };
  if (choice.provider === 'anthropic') {
    const { createAnthropic } = await import('@ai-sdk/anthropic');
    const anthropic = {
      effort: effort === 'none' || effort === 'minimal' ? 'low' : effort,
      cacheControl: { type: 'ephemeral' },
      // The history only grows, until it is compacted or a secret turns up in it.
      thinking: BINDS_THINKING.test(id) ? { blockBinding: { prefixMismatchBehavior: 'drop_block' } } : undefined,
    };
    return {
      model: createAnthropic(settings)(id),
      providerOptions: { anthropic },
      maxOutputTokens: ANTHROPIC_OUTPUT_TOKENS,
    };
  }
  if (choice.provider === 'gemini') {
    const { createGoogleGenerativeAI } = await import('@ai-sdk/google');
    const google = effort ? { thinkingConfig: { thinkingLevel: effort === 'none' ? 'minimal' : effort } } : {};
    return { model: createGoogleGenerativeAI(settings)(id), providerOptions: { google } };
  }
  // OpenAI's newer models need its Responses API for tools. Other servers speak Chat Completions.
  if (choice.baseUrl === PROVIDERS.openai.baseUrl) {
    const { createOpenAI } = await import('@ai-sdk/openai');
    const openai = { reasoningEffort: effort, store: false };
    return { model: createOpenAI(settings).responses(id), providerOptions: { openai }, strictTools: false };
  }
  const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
  const capabilities = choice.provider === 'ollama' && (await capabilitiesOf(choice, id));
  if (capabilities) settings.fetch = chatThroughOllama(choice, capabilities.includes('thinking'));
  const model = createOpenAICompatible({ ...settings, name: choice.provider })(id);
  return { model, providerOptions: { [choice.provider]: { reasoningEffort: effort } } };
}
