// The API steps of a test: a request without the browser's cookies, and what to expect of its response.
import { LpError, type Secrets } from '@lp/core/base';
import type { Network } from '@lp/core/net';
import type { Meaning } from './clause.js';

export interface ApiResponse {
  status: number;
  text: string;
}

const isJson = (text: string): boolean => {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
};

/** A variable stays one value: text inside a JSON string, and outside one a JSON value or else a string. */
export function expandBody(body: string, secrets: Secrets): string {
  const json = body.replace(/"(?:[^"\\]|\\.)*"|\{\{\s*[\w.-]+\s*\}\}|\$LP_\w+/g, (token) => {
    if (token.startsWith('"')) return secrets.expand(token, { escape: (value) => JSON.stringify(value).slice(1, -1) });
    const value = secrets.expand(token);
    return isJson(value) ? value : JSON.stringify(value);
  });
  if (isJson(json)) return json;
  throw new LpError('bad_script', 'The body is not valid JSON.', {
    hint: 'Use straight double quotes, and no trailing commas.',
  });
}

export async function sendRequest(
  network: Network,
  { method, url, body }: Meaning & { verb: 'request' },
  signal: AbortSignal | undefined,
): Promise<ApiResponse> {
  const response = await network.fetch({
    url,
    method,
    kind: 'other',
    credentials: 'omit',
    cache: 'no-store',
    headers: { accept: 'application/json, */*', ...(body !== undefined && { 'content-type': 'application/json' }) },
    body: body === undefined ? undefined : new TextEncoder().encode(body),
    signal,
  });
  return { status: response.status, text: new TextDecoder().decode(await response.bytes()) };
}

/** The value at a path such as `$.items.0.id` or `$.items[0].id`, as text. */
export function valueAt({ text }: ApiResponse, path: string): string | undefined {
  if (!isJson(text)) return undefined;
  // An id too long for a number keeps its digits.
  const exact = text.replace(/"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*/g, (token) =>
    /^-?\d{16,}$/.test(token) ? `"${token}"` : token,
  );
  let value: unknown = JSON.parse(exact);
  for (const key of path.slice(1).match(/[^.[\]]+/g) ?? []) {
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, key)) return undefined;
    value = (value as Record<string, unknown>)[key];
  }
  return typeof value === 'string' ? value : JSON.stringify(value);
}
