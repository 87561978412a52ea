// One page of a crawl, from its load to its outcome.

import { createHash } from 'node:crypto';
import { LpError } from '@lp/base/errors';
import { isWrite, type NetRequest } from '@lp/net/types';
import type { PageFacts } from '@lp/web/read/facts';
import type { VisitOptions } from '../fetch/job.js';
import type { FetchOptions, Row } from '../fetch/types.js';
import type { Browser } from '../page/types.js';
import type { Outcome } from './types.js';
import { withoutLogin } from './url-logins.js';

export interface Loaded {
  outcome: Outcome;
  facts: PageFacts | undefined;
}

interface WritePolicy {
  mayHaveWritten?: boolean;
  beforeWrite?(): void;
}

/** The same row as a failure, without what was read. */
export function failed(result: Outcome['result'], error: LpError): Outcome['result'] {
  const { content: _content, data: _data, links: _links, hash: _hash, ...rest } = result;
  return { ...rest, error: error.toJSON() };
}

const statusError = ({ url, status }: Row) =>
  new LpError('http_status', `${url} answered with HTTP status ${status}.`, {
    hint: 'Check the link, or leave it out with --exclude.',
  });

const repeatError = (url: string) =>
  new LpError(
    'write_not_repeated',
    `${withoutLogin(url)} sends a write, and may have sent it before the crawl stopped.`,
    {
      hint: 'If sending it twice does no harm, read this page with lp fetch.',
    },
  );

const hashOf = ({ content = '', data }: Row): string =>
  createHash('sha256')
    .update(content)
    .update(JSON.stringify(data) ?? '')
    .digest('hex');

export async function loadPage(
  browser: Browser,
  url: string,
  options: FetchOptions,
  { mayHaveWritten, beforeWrite }: WritePolicy,
): Promise<Loaded> {
  let wrote = false;
  let refusal: LpError | undefined;
  async function intercept({ method, kind }: NetRequest): Promise<undefined> {
    if (!isWrite(method)) return;
    if (mayHaveWritten) {
      // No page reads the answer to a beacon, so it is whole without one.
      if (kind !== 'beacon') refusal = repeatError(url);
      throw repeatError(url);
    }
    if (!wrote) beforeWrite?.();
    wrote = true;
  }

  const visit: VisitOptions = { ...options, links: true, facts: true, intercept };
  const { facts, ...row }: Row & { facts?: PageFacts } = await browser.fetch(url, visit);
  const result: Outcome['result'] = {
    ...row,
    input: withoutLogin(row.input),
    url: withoutLogin(row.url),
    links: row.links?.map(withoutLogin),
    title: facts?.title,
    time: new Date().toISOString(),
    hash: row.error ? undefined : hashOf(row),
  };
  const error = refusal ?? ((row.status ?? 0) >= 400 ? statusError(result) : undefined);
  return { outcome: { result: error ? failed(result, error) : result, digest: facts?.digest, wrote }, facts };
}
