import { LpError, messageOf } from '@lp/base/errors';
import type { Limits } from '@lp/base/limits';
import { bounded, collect } from '@lp/net/body';
import { parseUserUrl } from '@lp/net/url';
import { checkFetchOptions } from '../fetch/job.js';
import type { FetchOptions } from '../fetch/types.js';
import { type FetchRequest, fetchRequest } from './schema.js';

/** Room for the URLs and the other fields, beside the schema. */
const ROOM_BYTES = 1024 * 1024;
const SWITCHES = new Map([
  ['', true],
  ['true', true],
  ['1', true],
  ['false', false],
  ['0', false],
]);

const invalid = (message: string) =>
  new LpError('usage', message, {
    hint: 'Send JSON such as {"url": "https://example.com"}. /openapi.json lists every field.',
  });

function fromQuery({ searchParams }: URL): unknown {
  const typed = (name: string, text: string) => {
    if (name === 'timeout') return Number(text);
    return ['main', 'linkTargets', 'links', 'screenshot', 'pdf'].includes(name) ? (SWITCHES.get(text) ?? text) : text;
  };
  if (searchParams.getAll('url').length > 1) throw invalid('The query has several URLs. POST them as "urls".');
  return Object.fromEntries([...searchParams].map(([name, text]) => [name, typed(name, text)]));
}

async function fromBody({ body }: Request, limits: Limits): Promise<unknown> {
  const most = limits.schemaBytes + ROOM_BYTES;
  const tooLarge = () =>
    new LpError('input_too_large', `The request is over ${most} bytes.`, {
      hint: 'Send fewer URLs or a smaller schema.',
    });
  const text = body ? new TextDecoder().decode(await collect(bounded(body, most, tooLarge))) : '';
  try {
    return JSON.parse(text);
  } catch (error) {
    throw invalid(`The body is not JSON: ${messageOf(error)}.`);
  }
}

/** Finds every mistake that needs no page, so that it is refused before it takes a place in the queue. */
export async function readRequest(request: Request, limits: Limits): Promise<FetchRequest> {
  const parsed = fetchRequest.safeParse(
    request.method === 'POST' ? await fromBody(request, limits) : fromQuery(new URL(request.url)),
  );
  if (!parsed.success)
    throw invalid(
      `${parsed.error.issues
        .slice(0, 5)
        .map(({ path, message }) => [...path, message].join(': '))
        .join('. ')}.`,
    );
  const { url, urls } = parsed.data;
  if ((url === undefined) === (urls === undefined)) throw invalid('Give either "url" or "urls".');
  if (url !== undefined) parseUserUrl(url);
  checkFetchOptions(parsed.data as FetchOptions, { limits });
  return parsed.data;
}
