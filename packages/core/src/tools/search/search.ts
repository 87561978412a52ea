import { LpError, messageOf } from '@lp/base/errors';
import type { Network } from '@lp/net/types';
import * as z from 'zod';
import { Browser } from '../../page/browser.js';
import { timeout } from '../fields.js';
import { defineTool, type ToolCall } from '../tool.js';
import { BACKENDS, type Backend, type Hit } from './backends.js';

const TIMEOUT_MS = 15_000;
const SNIPPET_LENGTH = 300;

const USED_UP = 'the quota is used up';
const MEANINGS: Record<number, string> = {
  // DuckDuckGo answers 202 with a puzzle when it takes the caller for a bot.
  202: 'it asked for proof of a human',
  401: 'the key was refused',
  402: USED_UP,
  429: 'too many requests',
  432: USED_UP,
  433: USED_UP,
};

/** Brave explains in `error.detail`, Tavily in `detail.error`, and Exa in `error` or `error.message`. */
function explanationIn(body: string): string | undefined {
  try {
    const { error, detail } = JSON.parse(body);
    return [error?.detail, detail?.error, error?.message, error].find((text) => typeof text === 'string');
  } catch {
    return undefined;
  }
}

async function ask(backend: Backend, query: string, network: Network, { context, options }: ToolCall): Promise<Hit[]> {
  const { env = process.env } = context.options;
  const key = (backend.keyName && env[backend.keyName]?.trim()) || '';
  context.secrets.hide(key);
  const { path, ...request } = backend.request(query, key);
  const base = env[`${backend.name.toUpperCase()}_BASE_URL`] || backend.baseUrl;
  const deadline = AbortSignal.timeout(options.timeout || TIMEOUT_MS);
  const response = await network.fetch({
    ...request,
    url: `${base.replace(/\/$/, '')}${path}`,
    kind: 'other',
    credentials: 'omit',
    cache: 'no-store',
    // A key must not follow a redirect to another host.
    redirect: key ? 'error' : 'follow',
    signal: options.signal ? AbortSignal.any([options.signal, deadline]) : deadline,
  });
  const { status } = response;
  const body = new TextDecoder().decode(await response.bytes());
  if (status !== 200) {
    const wait = response.headers['retry-after'];
    const parts = [`HTTP ${status}`, MEANINGS[status], explanationIn(body), wait && `retry after ${wait}`];
    throw new Error(parts.filter(Boolean).join(', '));
  }
  try {
    return backend.read(body);
  } catch {
    throw new Error('its reply was not a list of results');
  }
}

function format(hits: Hit[], mask: (text: string) => string): { text: string; data: Hit[] } {
  const tidy = (text: string) => mask(text).replace(/\s+/g, ' ').trim().slice(0, SNIPPET_LENGTH);
  const data = hits.map(({ title, url, snippet }) => ({ title: tidy(title) || url, url, snippet: tidy(snippet) }));
  const items = data.map(({ title, url, snippet }, index) => `${index + 1}. **${title}** — ${url}\n   ${snippet}\n\n`);
  return { text: items.join('') || 'No results.', data };
}

export const searchTools = [
  defineTool({
    name: 'search',
    description: 'Search the web. The current page stays as it is.',
    input: z.object({ query: z.string().trim().min(1), timeout }),
    effect: 'read',
    async run(call, { query }) {
      const { browser, secrets, options } = call.context;
      const { env = process.env } = options;
      const failures: string[] = [];
      for (const backend of BACKENDS.filter(({ keyName }) => !keyName || env[keyName]?.trim())) {
        try {
          const hits = await ask(backend, query, Browser.partsOf(browser).context.network, call);
          for (const failure of failures) call.warn(`${failure}. ${backend.name} answered in its place.`);
          return format(hits, secrets.mask);
        } catch (error) {
          call.options.signal?.throwIfAborted();
          failures.push(`${backend.name} failed: ${messageOf(error).replace(/\.$/, '')}`);
        }
      }
      throw new LpError('bad_response', `${failures.join('. ')}.`, {
        hint: 'Try again later, or set a working BRAVE_API_KEY, TAVILY_API_KEY or EXA_API_KEY.',
      });
    },
  }),
];
