import { jsonSchema } from 'ai';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { json, serve, startSite } from '../../../../test/support/index.js';
import { API_KEY, call, modelServer, TOKENS, VENDORS } from '../../../../test/support/model-server.js';
import * as service from '../service-fetch.js';
import { History } from './history.js';
import { fetchModelIds } from './list-models.js';
import { Model } from './model.js';
import { chooseModel } from './providers.js';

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
    expect(server.requests[0].body).toMatch(/"(?:effort|reasoning_effort|thinkingLevel)":"low"/);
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
    expect(await fetchModelIds((await open(vendor, [])).choice)).toEqual(['stand-in-1', 'stand-in-2']);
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

test("Gemini gets its thought signature back, and Ollama's first model is used", async () => {
  const { model, server } = await open('gemini', [call('click', { id: 7 }), { text: 'Done' }]);
  await roundTrip(model, server);
  expect(server.requests[1].body).toContain('"thoughtSignature":"c2lnbmVk"');
  expect((await open('ollama', [])).model.id).toBe('stand-in-1');
});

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
  await expect(model.reply(hello)).rejects.toThrow(/failed: nothing answers there/);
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
