// Ollama's own API. Its copy of OpenAI's cannot say which models chat, or set the size of the context, which on most
// machines is 4,096 tokens. It cuts a longer conversation without a word.
import { z } from 'zod';
import { serviceFetch } from '../service-fetch.js';
import type { ModelChoice } from './providers.js';

/** Room for the tools, the pages that the history keeps, and a reply. */
const CONTEXT_TOKENS = 32_768;
const TIMEOUT_MS = 20_000;

interface OpenAiMessage {
  role: string;
  content: string | null | { text?: string; image_url?: { url: string } }[];
  tool_calls?: { id: string; function: { name: string; arguments: string } }[];
  tool_call_id?: string;
}

const Reply = z.object({
  message: z.object({
    content: z.string().optional(),
    tool_calls: z.array(z.object({ function: z.object({ name: z.string(), arguments: z.unknown() }) })).default([]),
  }),
  done_reason: z.string().optional(),
  prompt_eval_count: z.number().optional(),
  eval_count: z.number().optional(),
});

function post(
  { baseUrl, apiKey }: ModelChoice,
  route: string,
  body: object,
  signal?: AbortSignal | null,
): Promise<Response> {
  const headers = { 'content-type': 'application/json', ...(apiKey && { authorization: `Bearer ${apiKey}` }) };
  return serviceFetch(`${baseUrl.replace(/\/v1$/, '')}/api/${route}`, {
    method: 'POST',
    headers,
    body: JSON.stringify(body),
    signal,
  });
}

/** Such as `tools` and `thinking`. Undefined from a gateway that passes on only OpenAI's API. */
export async function capabilitiesOf(choice: ModelChoice, model: string): Promise<string[] | undefined> {
  const shown = await post(choice, 'show', { model }, AbortSignal.timeout(TIMEOUT_MS))
    .then((response) => response.json())
    .catch(() => undefined);
  return z.object({ capabilities: z.array(z.string()) }).safeParse(shown).data?.capabilities;
}

function toOllama({ role, content, tool_calls, tool_call_id }: OpenAiMessage, _index: number, all: OpenAiMessage[]) {
  const parts = Array.isArray(content) ? content : [{ text: content ?? '' }];
  return {
    role,
    content: parts.flatMap(({ text }) => text ?? []).join('\n'),
    images: parts.flatMap(({ image_url }) => image_url?.url.replace(/^data:.*?,/, '') ?? []),
    tool_calls: tool_calls?.map((call) => ({
      function: { ...call.function, arguments: JSON.parse(call.function.arguments) },
    })),
    tool_name: all.flatMap((message) => message.tool_calls ?? []).find(({ id }) => id === tool_call_id)?.function.name,
  };
}

/** A `fetch` that takes a request for Chat Completions to `/api/chat`, and gives the reply back in the same form. */
export const chatThroughOllama =
  (choice: ModelChoice, thinks: boolean): typeof fetch =>
  async (_url, init) => {
    const { model, messages, tools, reasoning_effort: effort } = JSON.parse(String(init?.body));
    // Only gpt-oss has levels. The others think or do not.
    const think = thinks && effort ? (model.startsWith('gpt-oss') ? effort : effort !== 'none') : undefined;
    const request = {
      model,
      messages: messages.map(toOllama),
      tools,
      think,
      stream: false,
      options: { num_ctx: CONTEXT_TOKENS },
    };
    const response = await post(choice, 'chat', request, init?.signal);
    if (!response.ok) return Response.json({ error: { message: await response.text() } }, response);
    const { message, done_reason, prompt_eval_count, eval_count } = Reply.parse(await response.json());
    const calls = message.tool_calls.map((call) => ({
      id: crypto.randomUUID(),
      function: { ...call.function, arguments: JSON.stringify(call.function.arguments ?? {}) },
    }));
    return Response.json({
      choices: [{ message: { content: message.content, tool_calls: calls }, finish_reason: done_reason }],
      usage: { prompt_tokens: prompt_eval_count, completion_tokens: eval_count },
    });
  };
