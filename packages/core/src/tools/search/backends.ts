import { DEFAULT_LIMITS } from '@lp/base/limits';
import type { NetRequest } from '@lp/net/types';
import { parseHtml } from '@lp/web/html/parse';
import { queryAll, queryFirst, textOf } from '@lp/web/read/index';
import { decodeHTML } from 'entities';
import * as z from 'zod';

const COUNT = 10;

export interface Hit {
  title: string;
  url: string;
  snippet: string;
}

export interface Backend {
  name: string;
  /** The variable that holds its key, if it needs one. */
  keyName?: string;
  /** `<NAME>_BASE_URL` replaces it. */
  baseUrl: string;
  request(query: string, key: string): Pick<NetRequest, 'method' | 'headers' | 'body'> & { path: string };
  /** Reads a 200 reply. It throws when the reply is not a list of results. */
  read(body: string): Hit[];
}

const text = z
  .string()
  .nullish()
  .transform((value) => value ?? '');
const resultsOf = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.object({ results: z.array(z.object({ title: text, url: z.string(), ...shape })) });

const post = (headers: Record<string, string>, body: object) => ({
  path: '/search',
  method: 'POST',
  headers: { ...headers, 'content-type': 'application/json' },
  body: new TextEncoder().encode(JSON.stringify(body)),
});

function readDuckDuckGo(body: string): Hit[] {
  const base = 'https://duckduckgo.com/';
  const page = parseHtml(body, base, DEFAULT_LIMITS);
  const hits = queryAll(page, '.result:not(.result--ad)').flatMap((result) => {
    const [link, snippet] = ['a.result__a[href]', '.result__snippet'].map((selector) => queryFirst(result, selector));
    if (!link) return [];
    // A result usually goes through a redirect, whose `uddg` parameter is the real address.
    const url = new URL(link.attribs.href ?? '', base);
    return {
      title: textOf(link),
      url: url.searchParams.get('uddg') ?? url.href,
      snippet: snippet ? textOf(snippet) : '',
    };
  });
  if (!hits.length && !queryFirst(page, '.no-results, .result--no-result'))
    throw new Error('No results and no notice.');
  return hits.slice(0, COUNT);
}

/** In the order that they are tried. */
export const BACKENDS: readonly Backend[] = [
  {
    name: 'Brave',
    keyName: 'BRAVE_API_KEY',
    baseUrl: 'https://api.search.brave.com',
    request: (q, key) => ({
      path: `/res/v1/web/search?${new URLSearchParams({ q, count: `${COUNT}`, text_decorations: 'false' })}`,
      headers: { 'x-subscription-token': key, accept: 'application/json' },
    }),
    read(body) {
      // With no results, `web` is left out.
      const { web } = z
        .object({ type: z.literal('search'), web: resultsOf({ description: text }).nullish() })
        .parse(JSON.parse(body));
      return (web?.results ?? []).map(({ title, url, description }) => ({
        title: decodeHTML(title),
        url,
        snippet: decodeHTML(description),
      }));
    },
  },
  {
    name: 'Tavily',
    keyName: 'TAVILY_API_KEY',
    baseUrl: 'https://api.tavily.com',
    request: (query, key) => post({ authorization: `Bearer ${key}` }, { query, max_results: COUNT }),
    read: (body) =>
      resultsOf({ content: text })
        .parse(JSON.parse(body))
        .results.map(({ title, url, content }) => ({ title, url, snippet: content })),
  },
  {
    name: 'Exa',
    keyName: 'EXA_API_KEY',
    baseUrl: 'https://api.exa.ai',
    request: (query, key) =>
      post({ 'x-api-key': key }, { query, numResults: COUNT, contents: { highlights: { maxCharacters: 300 } } }),
    read: (body) =>
      resultsOf({ highlights: z.array(z.string()).nullish() })
        .parse(JSON.parse(body))
        .results.map(({ title, url, highlights }) => ({ title, url, snippet: highlights?.join(' ') ?? '' })),
  },
  {
    name: 'DuckDuckGo',
    baseUrl: 'https://html.duckduckgo.com',
    request: (q) => ({ path: `/html/?${new URLSearchParams({ q })}`, headers: { accept: 'text/html' } }),
    read: readDuckDuckGo,
  },
];
