import { LpError } from '@lp/base/errors';
import { isCredentialCookie, redactorFor } from '@lp/base/secrets/redact';
import type { HeaderMap } from '@lp/net/types';
import * as z from 'zod';
import type { RequestRecord } from '../page/types.js';
import { defineTool } from './tool.js';

type Redactor = ReturnType<typeof redactorFor>;

const AS_IT_IS: Redactor = { text: (text) => text, headers: (headers = {}) => headers };

const lineOf = ({ id, method, url, status, error, kind }: RequestRecord): string =>
  `${id} ${method} ${url} ${status ?? `failed (${error})`} ${kind}`;

const headerLines = (headers: HeaderMap = {}): string[] =>
  Object.entries(headers).map(([name, value]) => `${name}: ${value}`);

function textOf(bytes: Uint8Array, headers: HeaderMap = {}): string {
  if (bytes.subarray(0, 1024).includes(0)) return `(${bytes.length} bytes that are not text)`;
  try {
    return new TextDecoder(/charset="?([\w-]+)/i.exec(headers['content-type'] ?? '')?.[1]).decode(bytes);
  } catch {
    return new TextDecoder().decode(bytes);
  }
}

async function detailsOf(request: RequestRecord, withHeaders: boolean, redact: Redactor): Promise<string> {
  const { requestHeaders, requestBody, responseHeaders, error } = request;
  const body = await request.responseBody();
  const lines = [redact.text(lineOf(request))];
  if (withHeaders)
    lines.push(
      'Request headers:',
      ...headerLines(redact.headers(requestHeaders)),
      'Response headers:',
      ...headerLines(redact.headers(responseHeaders)),
    );
  if (requestBody?.length) lines.push('Request body:', redact.text(textOf(requestBody, requestHeaders)));
  if (body) lines.push('Response body:', redact.text(textOf(body, responseHeaders)));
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
    async run({ page, context, caller }, { match = '', id, headers = false }) {
      const requests = page.requests();
      const logins = (await page.getCookies({ all: true })).filter(isCredentialCookie).map(({ value }) => value);
      const redactorOf = (request: RequestRecord) =>
        caller === 'person' && !context.options.masksLogins
          ? AS_IT_IS
          : redactorFor(request, logins, context.secrets.mask);
      if (id === undefined) {
        // Matching unmasked text would let a caller guess a secret letter by letter.
        const lines = requests.map((request) => redactorOf(request).text(lineOf(request)));
        return {
          text: lines.filter((line) => line.toLowerCase().includes(match.toLowerCase())).join('\n') || 'No requests.',
        };
      }
      const request = requests.find((each) => each.id === id);
      if (request) return { text: await detailsOf(request, headers, redactorOf(request)) };
      throw new LpError('not_found', `This page has no request ${id}.`, {
        hint: 'Call requests without an id for the list.',
      });
    },
  }),
];
