// Which model to use. Nothing here loads the AI SDK or makes a request.
import { LpError } from '@lp/core/base';
import type { ModelFlags } from './flags.js';

type Env = Record<string, string | undefined>;

interface Provider {
  /** The variables that may hold its key. */
  keys: readonly string[];
  /** The start of its `…_BASE_URL` and `…_MODEL` variables. */
  prefix: string;
  baseUrl: string;
  /** Absent when the server is asked for its first model. */
  model?: string;
  /** It needs no key, and is used only when named. */
  isLocal?: boolean;
  /** How its model ids begin. */
  family?: RegExp;
}

/** In the order in which keys are looked for. */
export const PROVIDERS = {
  anthropic: {
    keys: ['ANTHROPIC_API_KEY'],
    prefix: 'ANTHROPIC',
    baseUrl: 'https://api.anthropic.com/v1',
    model: 'claude-sonnet-5-5',
    family: /^claude-/,
  },
  openai: {
    keys: ['OPENAI_API_KEY'],
    prefix: 'OPENAI',
    baseUrl: 'https://api.openai.com/v1',
    model: 'gpt-5.6',
    family: /^(?:gpt-\d|o\d)/,
  },
  gemini: {
    keys: ['GOOGLE_API_KEY', 'GEMINI_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY'],
    prefix: 'GEMINI',
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta',
    model: 'gemini-flash-latest',
    family: /^gemini-/,
  },
  openrouter: {
    keys: ['OPENROUTER_API_KEY'],
    prefix: 'OPENROUTER',
    baseUrl: 'https://openrouter.ai/api/v1',
    model: 'openrouter/auto',
  },
  ollama: { keys: ['OLLAMA_API_KEY'], isLocal: true, prefix: 'OLLAMA', baseUrl: 'http://localhost:11434/v1' },
} as const satisfies Record<string, Provider>;

export type ProviderName = keyof typeof PROVIDERS;

export const isModelProvider = (name: string): name is ProviderName => Object.hasOwn(PROVIDERS, name);

const NAMES = Object.keys(PROVIDERS).filter(isModelProvider);
const providerOf = (name: ProviderName): Provider => PROVIDERS[name];

export interface ModelChoice {
  provider: ProviderName;
  model: string | undefined;
  baseUrl: string;
  apiKey: string | undefined;
  /** One line that says what was chosen, and why. */
  notice: string;
}

const keyVariableOf = (provider: ProviderName, env: Env) => providerOf(provider).keys.find((name) => env[name]?.trim());

/** The providers that have a key, by the name of its variable. The first one is used. */
export function modelKeys(env: Env = process.env): { provider: ProviderName; variable: string }[] {
  return NAMES.flatMap((provider) => {
    const variable = keyVariableOf(provider, env);
    return variable && !providerOf(provider).isLocal ? [{ provider, variable }] : [];
  });
}

export const noModel = (message: string, alternative = ''): LpError =>
  new LpError('no_model', message, {
    hint: `${alternative}Set ANTHROPIC_API_KEY, OPENAI_API_KEY, GEMINI_API_KEY or OPENROUTER_API_KEY, or use --provider ollama or --base-url.`,
  });

/** `--model` may name its provider, as in `ollama/qwen3` or `gpt-5.6`. */
function readModelFlag(flags: ModelFlags, keyed: ProviderName[]): { provider?: ProviderName; model?: string } {
  const named = flags.provider?.find(isModelProvider);
  const model = flags.model === 'auto' ? undefined : flags.model;
  if (!model) return { provider: named };
  const [head = '', ...rest] = model.split('/');
  const prefix = head === 'google' ? 'gemini' : head;
  if (rest.length > 0 && isModelProvider(prefix) && (named ?? prefix) === prefix) {
    // OpenRouter's own ids, and those of compatible servers, have the same form.
    if (!named && flags.baseUrl && prefix !== 'ollama') return { model };
    if (!named && !keyed.includes(prefix) && prefix !== 'ollama' && keyed.includes('openrouter'))
      return { provider: 'openrouter', model };
    return { provider: prefix, model: model === PROVIDERS.openrouter.model ? model : rest.join('/') };
  }
  const byFamily = flags.baseUrl ? undefined : NAMES.find((name) => providerOf(name).family?.test(model));
  return { provider: named ?? byFamily, model };
}

function readBaseUrl(provider: ProviderName, given: string): string {
  const url = URL.canParse(given) ? new URL(given) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.search)
    throw new LpError('usage', `The base URL for ${provider} is not a plain http or https URL.`, {
      hint: 'Give one such as http://localhost:8080/v1, with the key in its environment variable.',
    });
  // The vendors' own clients take the address without the version.
  if (url.pathname === '/') url.pathname = new URL(PROVIDERS[provider].baseUrl).pathname;
  const base = url.href.replace(/\/+$/, '');
  return provider === 'anthropic' && !base.endsWith('/v1') ? `${base}/v1` : base;
}

/** OLLAMA_HOST is also the address that the server listens on, so it may lack a scheme or a port, or be 0.0.0.0. */
function ollamaHost({ OLLAMA_HOST: given = '' }: Env): string {
  const host = given.trim().replace(/^(\w+:\/\/)?(?:0\.0\.0\.0|\[::\]|(?=:\d))/, '$1localhost');
  return !host || host.includes('://') ? host : `http://${host}${/:\d+$/.test(host) ? '' : ':11434'}`;
}

/** Undefined with `--no-llm`, and when nothing names a model and no key is set. */
export function chooseModel(flags: ModelFlags, env: Env = process.env): ModelChoice | undefined {
  if (flags.llm === false) return undefined;
  // A key is its vendor's. A server that was only given by address gets none.
  const isStranger = flags.baseUrl !== undefined && !flags.provider?.some(isModelProvider);
  const keys = isStranger ? [] : modelKeys(env);
  const asked = readModelFlag(
    flags,
    keys.map((key) => key.provider),
  );
  const provider = asked.provider ?? keys[0]?.provider ?? (flags.baseUrl ? 'openai' : undefined);
  if (!provider) return undefined;

  const { prefix, baseUrl: usualUrl, model: usualModel, keys: keyNames, isLocal } = providerOf(provider);
  const variable = isStranger ? undefined : keyVariableOf(provider, env);
  const baseUrl = readBaseUrl(
    provider,
    flags.baseUrl ?? (env[`${prefix}_BASE_URL`] || (isLocal && ollamaHost(env)) || usualUrl),
  );
  if (!variable && !isLocal && baseUrl === usualUrl)
    throw new LpError('no_model', `${provider} needs a key, and ${keyNames[0]} is not set.`, {
      hint: `Set ${keyNames[0]}, or choose another --provider.`,
    });
  const isOwnServer = provider === 'openai' && !variable;
  const model = asked.model ?? (env[`${prefix}_MODEL`] || (isOwnServer ? undefined : usualModel));

  const unused = asked.provider ? [] : keys.slice(1).map((key) => key.variable);
  const details = [
    variable && `key from ${variable}`,
    baseUrl !== usualUrl && `at ${baseUrl}`,
    unused.length > 0 && `ahead of ${unused.join(' and ')}; --provider chooses`,
  ].filter(Boolean);
  const notice = `Model: ${provider}${model ? ` ${model}` : ''}${details.length > 0 ? ` (${details.join(', ')})` : ''}`;
  return { provider, model, baseUrl, apiKey: variable && env[variable]?.trim(), notice };
}

/** Whether a model could step in. One that is named and lacks its key is no error until it is needed. */
export function hasModel(flags: ModelFlags): boolean {
  try {
    return chooseModel(flags) !== undefined;
  } catch (error) {
    if (error instanceof LpError && error.code === 'no_model') return false;
    throw error;
  }
}
