import { LpError } from '@lp/base/errors';
import type { Limits } from '@lp/base/limits';
import { checkSelector, linkUrls, parseSchema } from '@lp/web/read/index';
import type { ExtractSchema } from '@lp/web/read/types';
import { LOAD_MS } from '../page/calls.js';
import type { Driver } from '../page/driver.js';
import { extract } from '../page/extract.js';
import { waitForScript, waitForSelector } from '../page/waits.js';
import { type Answer, dumpView, needsStyles } from './answer.js';
import { DUMPS, type FetchOptions } from './types.js';

/** Checked options, with their defaults filled in. */
export interface Job extends FetchOptions {
  schema: ExtractSchema | undefined;
  timeout: number;
}

/** Finds mistakes in the options before anything is fetched. */
export function checkFetchOptions(options: FetchOptions, { limits }: { limits: Limits }): Job {
  const { extract, waitSelector, screenshot, pdf, timeout = LOAD_MS } = options;
  const dump = options.dump ?? (extract !== undefined || screenshot || pdf ? undefined : 'markdown');
  if (dump !== undefined && !DUMPS.includes(dump))
    throw new LpError('usage', `There is no dump "${dump}".`, { hint: `Use one of ${DUMPS.join(', ')}.` });
  if (waitSelector !== undefined) checkSelector(waitSelector);
  return { ...options, dump, timeout, schema: extract === undefined ? undefined : parseSchema(extract, limits) };
}

/** Does a job in a tab that has begun to load its page. */
export async function readInTab(driver: Driver, job: Job): Promise<Answer> {
  const { dump, schema, links } = job;
  // A wait gets most of the page's time, so that its own error comes before the timeout's.
  const waitMs = job.timeout * 0.8;
  if (job.screenshot || job.pdf) await driver.chromium(job.pdf ? 'a PDF' : 'a screenshot');
  if (job.waitSelector !== undefined) await waitForSelector(driver, job.waitSelector, false, waitMs);
  if (job.waitScript !== undefined) await waitForScript(driver, job.waitScript, waitMs);
  const answer: Answer = {};
  if (schema) answer.data = await extract(driver, schema);
  if (!dump && !links) return answer;
  const view = await driver.view({ styled: needsStyles(dump) });
  if (dump) answer.content = dumpView(view, dump, driver.tab.current?.headers ?? {}, job.main);
  if (links) answer.links = linkUrls(view.snapshot);
  return answer;
}
