import { LpError, toLpError } from '@lp/base/errors';
import { onAbort } from '@lp/base/time';
import { parseUserUrl } from '@lp/net/url';
import { checkArgument, checkOptions } from '../page/arguments.js';
import { checkFetchOptions } from './job.js';
import { type Fetcher, PageFetch } from './page-fetch.js';
import type { FetchOptions, Row } from './types.js';

/** The row of one URL, within its time and whatever goes wrong. */
export async function fetchOne(input: string, options: FetchOptions, fetcher: Fetcher): Promise<Row> {
  checkArgument('The URL', input, 'a string');
  checkOptions(options);
  const started = performance.now();
  const { mode } = fetcher.context;
  const engine = mode === 'auto' ? 'static' : mode;
  const row: Row = { input, url: input, status: null, engine, escalations: [], warnings: [], ms: 0 };
  const controller = new AbortController();
  const stopListening = onAbort(options.signal, () => controller.abort(options.signal?.reason));
  let timer: ReturnType<typeof setTimeout> | undefined;
  try {
    const job = checkFetchOptions(options, fetcher.context);
    row.url = parseUserUrl(input);
    const late = (): LpError =>
      new LpError('timeout', `${row.url} was not ready within ${job.timeout / 1000} s.`, {
        hint: 'Check that the site is up, or allow more time with --timeout.',
        url: row.url,
      });
    timer = setTimeout(() => controller.abort(late()), job.timeout);
    await new PageFetch(row, job, controller.signal, fetcher).run();
  } catch (error) {
    row.error = toLpError(error).toJSON();
  }
  clearTimeout(timer);
  stopListening();
  row.ms = Math.round(performance.now() - started);
  return row;
}
