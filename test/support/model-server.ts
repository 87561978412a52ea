// Stand-ins for the model vendors. Each speaks its vendor's wire format, so the real SDK providers are what is tested.
import { createHash } from 'node:crypto';
import { json, type Reply, type Seen, serve } from './server.js';

export interface Call {
  name: string;
  /** A string is sent as it is, where the format carries arguments as text. */
  args?: Record<string, unknown> | string;
}

/** What the model says, or an HTTP failure. */
export interface ModelReply {
  text?: string;
  calls?: Call[];
  status?: number;
  retryAfter?: number;
  /** Why the reply ended early. Only the stand-in for Anthropic takes it. */
  stop?: 'max_tokens' | 'refusal';
  hang?: boolean;
}

export interface ModelRequest extends Seen {
  /** The names of the tools on offer. */
  tools: string[];
  /** Every tool result in the history, oldest first. */
  results: string[];
}

export const TOKENS = { input: 100, output: 10 };
export const API_KEY = 'stand-in-key-0123456789';

let nextId = 0;
const asText = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value ?? {}));
const textOfParts = (content) => (Array.isArray(content) ? content.map((part) => part.text ?? '').join('') : content);

const chat = {
  path: /\/chat\/completions$/,
  key: (headers) => headers.authorization?.replace('Bearer ', ''),
  tools: (body) => body.tools?.map((tool) => tool.function.name),
  results: (body) => body.messages.filter(({ role }) => role === 'tool').map(({ content }) => content),
  error: (message: string) => ({ error: { message, type: 'invalid_request_error', param: null, code: null } }),
  models: (ids: string[]) => ({ object: 'list', data: ids.map((id) => ({ id, object: 'model' })) }),
  reply: ({ text, calls = [] }: ModelReply) => ({
    id: `chatcmpl-${nextId++}`,
    object: 'chat.completion',
    created: 1,
    model: 'stand-in',
    choices: [
      {
        index: 0,
        finish_reason: calls.length ? 'tool_calls' : 'stop',
        message: {
          role: 'assistant',
          content: text ?? null,
          tool_calls: calls.map(({ name, args }) => ({
            id: `call_${nextId++}`,
            type: 'function',
            function: { name, arguments: asText(args) },
          })),
        },
      },
    ],
    usage: { prompt_tokens: TOKENS.input, completion_tokens: TOKENS.output },
  }),
};

const responses = {
  ...chat,
  path: /\/responses$/,
  tools: (body) => body.tools?.map((tool) => tool.name),
  results: (body) =>
    body.input.filter(({ type }) => type === 'function_call_output').map(({ output }) => textOfParts(output)),
  reply: ({ text, calls = [] }: ModelReply) => ({
    id: `resp_${nextId++}`,
    object: 'response',
    created_at: 1,
    model: 'stand-in',
    output: [
      ...(text
        ? [
            {
              type: 'message',
              role: 'assistant',
              id: `msg_${nextId++}`,
              content: [{ type: 'output_text', text, annotations: [] }],
            },
          ]
        : []),
      ...calls.map(({ name, args }) => ({
        type: 'function_call',
        id: `fc_${nextId++}`,
        call_id: `call_${nextId++}`,
        name,
        arguments: asText(args),
      })),
    ],
    usage: { input_tokens: TOKENS.input, output_tokens: TOKENS.output },
  }),
};

/** Anthropic ties a thinking block to the system prompt, the tools and the messages that came before it. */
function signatureOf({ system, tools, messages }, end?: number) {
  const before = JSON.stringify([system, tools, messages.slice(0, end)], (key, value) =>
    key === 'cache_control' ? undefined : value,
  );
  return createHash('sha256').update(before).digest('base64');
}

export const staleThinking = (body): boolean =>
  body.messages.some(({ content }, index) =>
    content.some(({ signature }) => signature && signature !== signatureOf(body, index)),
  );

const anthropic = {
  path: /^\/v1\/messages$/,
  key: (headers) => headers['anthropic-version'] && headers['x-api-key'],
  tools: (body) => body.tools?.map((tool) => tool.name),
  results: (body) =>
    body.messages
      .flatMap(({ content }) => content)
      .filter(({ type }) => type === 'tool_result')
      .map(({ content }) => textOfParts(content)),
  error: (message: string) => ({ type: 'error', error: { type: 'api_error', message } }),
  models: (ids: string[]) => ({ data: ids.map((id) => ({ id, type: 'model' })), has_more: false }),
  refusal(body, headers) {
    if (body.output_config?.effort && /haiku-4|sonnet-4-5/.test(body.model))
      return 'This model does not support the effort parameter.';
    const drops =
      body.thinking?.block_binding?.prefix_mismatch_behavior === 'drop_block' &&
      /thinking-binding-controls/.test(headers['anthropic-beta']);
    return !drops && staleThinking(body) ? 'The block is bound to a different conversation.' : undefined;
  },
  reply: ({ text, calls = [], stop }: ModelReply, body) => ({
    id: `msg_${nextId++}`,
    type: 'message',
    role: 'assistant',
    model: 'stand-in',
    content: [
      { type: 'thinking', thinking: '', signature: signatureOf(body) },
      ...(text ? [{ type: 'text', text }] : []),
      ...calls.map(({ name, args = {} }) => ({ type: 'tool_use', id: `toolu_${nextId++}`, name, input: args })),
    ],
    stop_reason: stop ?? (calls.length ? 'tool_use' : 'end_turn'),
    usage: { input_tokens: TOKENS.input, output_tokens: TOKENS.output },
  }),
};

const gemini = {
  path: /^\/v1beta\/models\/[^/]+:generateContent$/,
  key: (headers) => headers['x-goog-api-key'],
  tools: (body) => body.tools?.flatMap((tool) => tool.functionDeclarations.map(({ name }) => name)),
  results: (body) =>
    body.contents.flatMap(({ parts }) => parts).flatMap((part) => part.functionResponse?.response.content ?? []),
  error: (message: string, code: number) => ({ error: { code, message, status: 'UNAVAILABLE' } }),
  models: (ids: string[]) => ({
    models: [
      ...ids.map((id) => ({ name: `models/${id}`, supportedGenerationMethods: ['generateContent'] })),
      { name: 'models/embedder', supportedGenerationMethods: ['embedContent'] },
    ],
  }),
  reply: ({ text, calls = [] }: ModelReply) => ({
    candidates: [
      {
        finishReason: 'STOP',
        content: {
          role: 'model',
          parts: [
            ...(text ? [{ text }] : []),
            ...calls.map(({ name, args = {} }) => ({ functionCall: { name, args }, thoughtSignature: 'c2lnbmVk' })),
          ],
        },
      },
    ],
    usageMetadata: { promptTokenCount: TOKENS.input, candidatesTokenCount: TOKENS.output },
  }),
};

const ollama = {
  ...chat,
  path: /^\/api\/chat$/,
  error: (error: string) => ({ error }),
  models: (ids: string[]) => chat.models(['embedder', ...ids]),
  refusal(body) {
    if (body.model === 'embedder') return '"embedder" does not support chat';
    const calls = body.messages.flatMap(({ tool_calls = [] }) => tool_calls);
    return calls.some((each) => typeof each.function.arguments !== 'object')
      ? 'arguments must be an object'
      : undefined;
  },
  reply: ({ text = '', calls = [] }: ModelReply) => ({
    message: {
      role: 'assistant',
      content: text,
      tool_calls: calls.map(({ name, args }) => ({ function: { name, arguments: args } })),
    },
    done: true,
    done_reason: 'stop',
    prompt_eval_count: TOKENS.input,
    eval_count: TOKENS.output,
  }),
};

const FORMATS = {
  anthropic: [anthropic],
  openai: [chat, responses],
  gemini: [gemini],
  openrouter: [chat],
  ollama: [ollama],
};

export const VENDORS = Object.keys(FORMATS) as (keyof typeof FORMATS)[];

type Answer = ModelReply | ((request: ModelRequest) => ModelReply);

/**
 * Serves `answers` in order, or asks a function for each. Pass `env` to lp, and for Ollama `--provider ollama` too.
 * It closes when the current test ends.
 */
export async function modelServer(
  vendor: keyof typeof FORMATS,
  answers: Answer[] | ((request: ModelRequest) => ModelReply),
) {
  const requests: ModelRequest[] = [];
  const site = await serve({
    '*': (seen): Reply => {
      const format = FORMATS[vendor].find(({ path }) => path.test(seen.path));
      const { error, key, models } = format ?? FORMATS[vendor][0];
      const failure = (status: number, message: string, retryAfter = 0) => ({
        status,
        body: JSON.stringify(error(message, status)),
        headers: { 'content-type': 'application/json', 'retry-after': String(retryAfter) },
      });
      if (vendor !== 'ollama' && key(seen.headers) !== API_KEY)
        return failure(401, `Incorrect key ${key(seen.headers)}`);
      if (seen.method === 'GET' && seen.path.endsWith('/models')) return json(models(['stand-in-1', 'stand-in-2']));
      if (seen.path === '/api/show')
        return json({
          capabilities: seen.body.includes('embedder') ? ['embedding'] : ['completion', 'tools', 'thinking'],
        });
      if (!format) return failure(404, `No route ${seen.path}`);

      const body = JSON.parse(seen.body);
      const refusal = format.refusal?.(body, seen.headers);
      if (refusal) return failure(400, refusal);
      const request = { ...seen, tools: format.tools(body) ?? [], results: format.results(body) };
      const answer = Array.isArray(answers) ? answers[requests.length] : answers;
      requests.push(request);
      if (!answer) return failure(400, 'The stand-in has no more answers.');
      const reply = typeof answer === 'function' ? answer(request) : answer;
      if (reply.hang) return { hang: true };
      return reply.status
        ? failure(reply.status, `Stand-in failure ${reply.status}`, reply.retryAfter)
        : json(format.reply(reply, body));
    },
  });
  const prefix = vendor.toUpperCase();
  const env: Record<string, string> = { [`${prefix}_BASE_URL`]: site.base };
  if (vendor !== 'ollama') env[`${prefix}_API_KEY`] = API_KEY;
  return { url: site.base, env, requests };
}

/** A reply that calls one tool. */
export const call = (name: string, args: Call['args'] = {}): ModelReply => ({ calls: [{ name, args }] });
