import { LpError } from '@lp/base/errors';
import { MASK } from '@lp/base/secrets/secrets';
import type { HeaderMap } from '@lp/net/types';
import * as z from 'zod';
import type { RequestRecord } from '../page/types.js';
import { defineTool } from './tool.js';

/** These carry credentials, often in Base64, where masking cannot find them. */
const CREDENTIAL_HEADER = /authorization|cookie|api-?key|token|secret/;

const lineOf = ({ id, method, url, status, error, kind }: RequestRecord): string =>
  `${id} ${method} ${url} ${status ?? `failed (${error})`} ${kind}`;

const headerLines = (headers: HeaderMap = {}): string[] =>
  Object.entries(headers).map(([name, value]) => `${name}: ${CREDENTIAL_HEADER.test(name) ? MASK : value}`);

function textOf(bytes: Uint8Array, headers: HeaderMap = {}): string {
  if (bytes.subarray(0, 1024).includes(0)) return `(${bytes.length} bytes that are not text)`;
  try {
    return new TextDecoder(/charset="?([\w-]+)/i.exec(headers['content-type'] ?? '')?.[1]).decode(bytes);
  } catch {
    return new TextDecoder().decode(bytes);
  }
}

async function detailsOf(request: RequestRecord, withHeaders: boolean): Promise<string> {
  const { requestHeaders, requestBody, responseHeaders, error } = request;
  const body = await request.responseBody();
  const lines = [lineOf(request)];
  if (withHeaders)
    lines.push(
      'Request headers:',
      ...headerLines(requestHeaders),
      'Response headers:',
      ...headerLines(responseHeaders),
    );
  if (requestBody?.length) lines.push('Request body:', textOf(requestBody, requestHeaders));
  if (body) lines.push('Response body:', textOf(body, responseHeaders));
  else if (!error) lines.push('The response body is no longer held.');
  return lines.join('\n');
}

export const requestTools = [
  defineTool({
    name: 'requests',
    description:
      "List the page's network requests, all or those whose line holds match. With id, one request's bodies.",
    input: z.object({ match: z.string().optional(), id: z.int().optional(), headers: z.boolean().optional() }),
    effect: 'read',
    async run({ page, context }, { match = '', id, headers = false }) {
      const requests = page.requests();
      if (id === undefined) {
        // Matching unmasked text would let a caller guess a secret letter by letter.
        const lines = requests.map((request) => context.secrets.mask(lineOf(request)));
        return {
          text: lines.filter((line) => line.toLowerCase().includes(match.toLowerCase())).join('\n') || 'No requests.',
        };
      }
      const request = requests.find((each) => each.id === id);
      if (request) return { text: await detailsOf(request, headers) };
      throw new LpError('not_found', `This page has no request ${id}.`, {
        hint: 'Call requests without an id for the list.',
      });
    },
  }),
];
