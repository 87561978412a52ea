import { setTimeout } from 'node:timers/promises';
import { jsonSchema } from 'ai';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { json, serve, startSite } from '../../../../test/support/index.js';
import { API_KEY, call, modelServer, TOKENS, VENDORS } from '../../../../test/support/model-server.js';
import * as service from '../service-fetch.js';
import { effortFor } from './effort.js';
import { History } from './history.js';
import { fetchModelIds } from './list-models.js';
import { Model } from './model.js';
import { chooseModel } from './providers.js';

vi.mock('node:timers/promises', { spy: true });

const tools = {
  click: { description: 'Click.', inputSchema: jsonSchema({ type: 'object', properties: { id: { type: 'number' } } }) },
};
const hello = { system: 'Be brief.', messages: [{ role: 'user', content: 'Hello' }], tools };

async function open(vendor, answers, { env = {}, ...flags } = {}) {
  const server = await modelServer(vendor, answers);
  const choice = chooseModel({ provider: [vendor] }, { ...server.env, ...env });
  return { server, choice, model: await Model.open(choice, flags) };
}

async function roundTrip(model, server) {
  const history = new History((text) => text);
  history.add({ role: 'user', telling: { says: 'Go' }, files: [] });
  const first = await model.reply({ ...hello, messages: history.render() });
  expect(first.calls).toMatchObject([{ name: 'click', input: { id: 7 } }]);
  history.add({ role: 'assistant', messages: first.messages });
  history.add({ role: 'tool', id: first.calls[0].id, name: 'click', telling: { says: 'Clicked.' } });
  expect(await model.reply({ ...hello, messages: history.render() })).toMatchObject({ text: 'Done', calls: [] });
  expect(server.requests[1]).toMatchObject({ tools: ['click'], results: ['Clicked.'] });
  expect(model.usage).toMatchObject({ requests: 2, input: 2 * TOKENS.input, output: 2 * TOKENS.output });
}

afterEach(() => vi.restoreAllMocks().unstubAllEnvs());

describe.each(VENDORS)('%s', (vendor) => {
  test('calls a tool, takes its result and counts tokens', async () => {
    const { model, server } = await open(vendor, [call('click', { id: 7 }), { text: 'Done' }], { effort: 'low' });
    await roundTrip(model, server);
    expect(server.requests[0].body).toMatch(/"(?:effort|reasoning_effort|thinkingLevel)":"low"|"think":true/);
  });

  test('tries again after 429 and 5xx, and then gives up', async () => {
    const { model, server } = await open(vendor, [
      { status: 429 },
      { status: 503 },
      { text: 'Hi' },
      ...Array(9).fill({ status: 500 }),
    ]);
    expect((await model.reply(hello)).text).toBe('Hi');
    await expect(model.reply(hello)).rejects.toMatchObject({
      code: 'model',
      message: expect.stringContaining('answered 500 after 4 tries'),
    });
    expect(server.requests).toHaveLength(7);
  });

  test('lists its models', async () => {
    expect((await fetchModelIds((await open(vendor, [])).choice)).filter((id) => id !== 'embedder')).toEqual([
      'stand-in-1',
      'stand-in-2',
    ]);
  });
});

test("OpenAI's own address gets the Responses API, with nothing stored", async () => {
  const server = await modelServer('openai', [call('click', { id: 7 }), { text: 'Done' }]);
  const real = service.serviceFetch;
  vi.spyOn(service, 'serviceFetch').mockImplementation((url, init) =>
    real(`${server.url}${new URL(url).pathname}`, init),
  );
  await roundTrip(await Model.open(chooseModel({}, { OPENAI_API_KEY: API_KEY }), {}), server);
  expect(server.requests[0].path).toBe('/v1/responses');
  expect(JSON.parse(server.requests[0].body)).toMatchObject({ store: false, tools: [{ strict: false }] });
});

test('Gemini gets its thought signature back', async () => {
  const { model, server } = await open('gemini', [call('click', { id: 7 }), { text: 'Done' }]);
  await roundTrip(model, server);
  expect(server.requests[1].body).toContain('"thoughtSignature":"c2lnbmVk"');
});

test("Ollama's first model that can call tools is used, with a context that holds the conversation", async () => {
  const { model, server } = await open('ollama', [{ text: 'Hi' }], { env: { OLLAMA_API_KEY: 'o' } });
  await model.reply(hello);
  expect(JSON.parse(server.requests[0].body)).toMatchObject({ model: 'stand-in-1', options: { num_ctx: 32_768 } });
  expect(server.requests[0].headers.authorization).toBe('Bearer o');
});

test.each([
  ['max_tokens', 'cut off'],
  ['refusal', 'refused'],
])('a reply that stops for %s is a failure', async (stop, message) => {
  const { model } = await open('anthropic', [{ text: 'The owl costs', stop }]);
  await expect(model.reply(hello)).rejects.toMatchObject({ code: 'model', message: expect.stringContaining(message) });
});

test('a Retry-After of a minute is waited for, and one of a day is not', async () => {
  const { model, server } = await open(
    'anthropic',
    [60, 86_400].map((retryAfter) => ({ status: 429, retryAfter })),
  );
  vi.mocked(setTimeout).mockResolvedValueOnce(undefined);
  await expect(model.reply(hello)).rejects.toThrow('answered 429 after 2 tries');
  expect([vi.mocked(setTimeout).mock.lastCall[0], server.requests.length]).toEqual([60_000, 2]);
});

test('thinking outlives a change to what came before it', async () => {
  const { model } = await open('anthropic', [{ text: 'Hi' }, { text: 'Again' }]);
  const messages = [...hello.messages, ...(await model.reply(hello)).messages, ...hello.messages];
  expect((await model.reply({ ...hello, system: 'Be long.', messages })).text).toBe('Again');
});

test.each([
  ['claude-haiku-4-5', 'high', undefined],
  ['claude-opus-4-20250514', 'high', undefined],
  ['claude-opus-4-5', 'xhigh', 'high'],
  ['claude-opus-4-7', 'xhigh', 'xhigh'],
  ['claude-sonnet-5-5', 'none', 'low'],
  ['gpt-4.1', 'low', undefined],
  ['gpt-5-mini', 'none', 'minimal'],
  ['gpt-5.6', 'minimal', 'low'],
  ['gemini-2.5-flash', 'low', undefined],
  ['qwen3', 'none', 'none'],
])('%s, asked for the effort %s, gets %s', (model, asked, sent) => expect(effortFor(model, asked)).toBe(sent));

test('the proxy of the environment is used', async () => {
  const proxy = await serve({ '*': json({ choices: [{ message: { content: 'Proxied' } }] }) });
  vi.stubEnv('http_proxy', proxy.base);
  const model = await Model.open(
    chooseModel({ provider: ['openai'], baseUrl: 'http://model.test', model: 'm' }, { OPENAI_API_KEY: 'k' }),
    {},
  );
  expect((await model.reply(hello)).text).toBe('Proxied');
  expect(proxy.seen).toMatchObject([
    { headers: { host: 'model.test', authorization: 'Bearer k' }, body: expect.stringContaining('Hello') },
  ]);
});

test('a refused key is not repeated in the error', async () => {
  const { model } = await open('openai', [], { env: { OPENAI_API_KEY: 'sk-wrong' } });
  await expect(model.reply(hello)).rejects.toMatchObject({
    message: expect.stringMatching(/401: Incorrect key \*{5}$/),
    hint: expect.stringContaining('Check the API key.'),
  });
});

test('a server that is not there is not tried again', async () => {
  const site = await startSite({});
  site.close();
  const model = await Model.open(chooseModel({ baseUrl: site.base, model: 'm' }, {}), {});
  await expect(model.reply(hello)).rejects.toThrow(/failed: \S+ refused the connection/);
});

test('the token budget stops the next request, and a price gives a cost', async () => {
  const { model, server } = await open('anthropic', () => ({ text: 'Hi' }), {
    maxTokens: 50,
    price: { input: 1000, output: 10_000 },
  });
  await model.reply(hello);
  await expect(model.reply(hello)).rejects.toMatchObject({ code: 'budget' });
  expect(server.requests).toHaveLength(1);
  expect(model.usage.costUsd).toBe(0.2);
});
