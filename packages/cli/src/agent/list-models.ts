import { LpError, messageOf } from '@lp/core/base';
import { z } from 'zod';
import { serviceFetch } from '../service-fetch.js';
import type { ModelChoice } from './providers.js';

const TIMEOUT_MS = 20_000;

const ModelList = z.object({
  data: z.array(z.object({ id: z.string() })).nullish(),
  models: z
    .array(z.object({ name: z.string(), supportedGenerationMethods: z.array(z.string()).optional() }))
    .optional(),
});

function requestFor({ provider, apiKey = '' }: ModelChoice): { query: string; headers: Record<string, string> } {
  if (provider === 'anthropic')
    return { query: '?limit=1000', headers: { 'x-api-key': apiKey, 'anthropic-version': '2023-06-01' } };
  if (provider === 'gemini') return { query: '?pageSize=1000', headers: { 'x-goog-api-key': apiKey } };
  return { query: '', headers: apiKey ? { authorization: `Bearer ${apiKey}` } : {} };
}

/** The ids of the models that a provider serves, in its own order. */
export async function fetchModelIds(choice: ModelChoice): Promise<string[]> {
  const { query, headers } = requestFor(choice);
  try {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const response = await serviceFetch(`${choice.baseUrl}/models${query}`, { headers, signal });
    if (!response.ok) throw new Error(`it answered ${response.status}`);
    const list = ModelList.safeParse(await response.json());
    if (!list.success) throw new Error('its reply is not a list of models');
    const { data, models = [] } = list.data;
    const usable = models.filter((model) => model.supportedGenerationMethods?.includes('generateContent') ?? true);
    return data?.map(({ id }) => id) ?? usable.map(({ name }) => name.replace(/^models\//, ''));
  } catch (error) {
    const reason = messageOf((error as Error).cause ?? error);
    throw new LpError('model', `Cannot list the models at ${choice.baseUrl}: ${reason}.`, {
      hint: 'Check that the server is running, and the key and --base-url.',
    });
  }
}
