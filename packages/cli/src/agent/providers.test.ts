import { expect, test } from 'vitest';
import { chooseModel, modelKeys } from './providers.js';

const ALL = { OPENROUTER_API_KEY: 'r', GEMINI_API_KEY: 'g', OPENAI_API_KEY: 'o', ANTHROPIC_API_KEY: 'a' };

test('the first key wins, and the notice names the others', () => {
  expect(modelKeys({ ...ALL, ANTHROPIC_API_KEY: ' ' }).map(({ provider }) => provider)).toEqual([
    'openai',
    'gemini',
    'openrouter',
  ]);
  const { provider, apiKey, notice } = chooseModel({}, ALL);
  expect({ provider, apiKey }).toEqual({ provider: 'anthropic', apiKey: 'a' });
  expect(notice).toMatch(/key from ANTHROPIC_API_KEY, ahead of OPENAI_API_KEY and GEMINI_API_KEY/);
});

test('there is no model without a key, or with --no-llm, and Ollama is never assumed', () => {
  expect(chooseModel({}, { OLLAMA_MODEL: 'qwen3' })).toBeUndefined();
  expect(chooseModel({ llm: false, provider: ['openai'] }, ALL)).toBeUndefined();
});

test.each([
  [{ provider: ['lambdatest', 'gemini'] }, ALL, { provider: 'gemini', apiKey: 'g' }],
  [{ model: 'auto' }, ALL, { provider: 'anthropic' }],
  [{ model: 'gpt-4.1' }, ALL, { provider: 'openai', model: 'gpt-4.1' }],
  [{ model: 'google/gemini-2.5-flash' }, ALL, { provider: 'gemini', model: 'gemini-2.5-flash' }],
  [{ model: 'ollama/qwen3:8b' }, {}, { provider: 'ollama', model: 'qwen3:8b', baseUrl: 'http://localhost:11434/v1' }],
  [
    { model: 'openrouter/openai/gpt-oss-120b:free' },
    ALL,
    { provider: 'openrouter', model: 'openai/gpt-oss-120b:free' },
  ],
  [{ model: 'openai/gpt-4.1', provider: ['openrouter'] }, ALL, { provider: 'openrouter', model: 'openai/gpt-4.1' }],
  [{ model: 'openai/gpt-4.1' }, { OPENROUTER_API_KEY: 'r' }, { provider: 'openrouter', model: 'openai/gpt-4.1' }],
  [
    { baseUrl: 'http://127.0.0.1:8080' },
    { ANTHROPIC_API_KEY: 'a', OPENAI_API_KEY: 'o' },
    { provider: 'openai', apiKey: undefined, model: undefined, baseUrl: 'http://127.0.0.1:8080/v1' },
  ],
  [
    {},
    { ANTHROPIC_API_KEY: 'a', ANTHROPIC_BASE_URL: 'http://127.0.0.1/proxy/' },
    { baseUrl: 'http://127.0.0.1/proxy/v1' },
  ],
  [{ provider: ['ollama'] }, { OLLAMA_HOST: '0.0.0.0' }, { baseUrl: 'http://localhost:11434/v1' }],
  [{ provider: ['ollama'] }, { OLLAMA_HOST: 'gpu:8080' }, { baseUrl: 'http://gpu:8080/v1' }],
  [{}, { OLLAMA_API_KEY: 'o', OPENAI_API_KEY: 'k' }, { provider: 'openai' }],
])('%j', (flags, env, expected) => expect(chooseModel(flags, env)).toMatchObject(expected));

test('a provider without its key, and a malformed base URL, are refused', () => {
  expect(() => chooseModel({ provider: ['gemini'] }, { OPENAI_API_KEY: 'o' })).toThrow(/GOOGLE_API_KEY is not set/);
  expect(() => chooseModel({ baseUrl: 'localhost:8080' }, {})).toThrow(/not a plain http or https URL/);
});
