import { LpError, messageOf, verdictOf } from '@lp/base/errors';
import type { Limits } from '@lp/base/limits';
import { checkSelector, parseSchema, queryFirst } from '@lp/web/read/index';
import type { CheerioAPI } from 'cheerio';
import { LOAD_MS } from '../page/calls.js';
import type { Driver } from '../page/driver.js';
import { cheerioOf, extract } from '../page/extract.js';
import type { Interceptor } from '../page/tab-state.js';
import { waitForScript, waitForSelector } from '../page/waits.js';
import { type Answer, needsStyles, type Reading, readView } from './answer.js';
import { DUMPS, type Dump, type FetchOptions } from './types.js';

const DUMPS_OF_PARTS: Dump[] = ['markdown', 'html', 'links'];

/** What lp's crawler may ask for beside a user's options. */
export interface VisitOptions extends FetchOptions {
  facts?: boolean;
  intercept?: Interceptor;
}

/** Checked options, with their defaults filled in. */
export interface Job
  extends Pick<VisitOptions, 'waitSelector' | 'waitScript' | 'screenshot' | 'pdf' | 'intercept' | 'beforeRead'> {
  extractWith?: ($: CheerioAPI) => unknown;
  reading: Reading;
  timeout: number;
}

/** Finds mistakes in the options before anything is fetched. */
export function checkFetchOptions(options: VisitOptions, { limits }: { limits: Limits }): Job {
  const {
    extract,
    main,
    select,
    omit,
    linkTargets,
    links,
    facts,
    waitSelector,
    screenshot,
    pdf,
    timeout = LOAD_MS,
  } = options;
  const dump = options.dump ?? (extract !== undefined || screenshot || pdf ? undefined : 'markdown');
  if (dump !== undefined && !DUMPS.includes(dump))
    throw new LpError('usage', `There is no dump "${dump}".`, { hint: `Use one of ${DUMPS.join(', ')}.` });
  if ((select ?? omit) !== undefined && !(dump && DUMPS_OF_PARTS.includes(dump)))
    throw new LpError('usage', `select and omit do not apply to ${dump ? `the ${dump} dump` : 'this read'}.`, {
      hint: `Use them with one of the dumps ${DUMPS_OF_PARTS.join(', ')}.`,
    });
  for (const selector of [waitSelector, select, omit]) if (selector !== undefined) checkSelector(selector);
  const extractWith = typeof extract === 'function' ? extract : undefined;
  const schema = extract === undefined || extractWith ? undefined : parseSchema(extract, limits);
  return { ...options, timeout, extractWith, reading: { dump, main, select, omit, linkTargets, schema, links, facts } };
}

const picture = ({ pdf, screenshot }: Job): string | undefined =>
  pdf ? 'a PDF' : screenshot ? 'a screenshot' : undefined;

export const chromiumReason = (job: Job): string | undefined => picture(job) && `${picture(job)} was asked for`;

/** Runs a user's function. What it throws is the failure of this page, and no fault of lp's. */
export async function callUser<T>(name: string, call: () => T): Promise<Awaited<T>> {
  try {
    return await call();
  } catch (error) {
    if (error instanceof LpError) throw error;
    throw new LpError('script_failed', `${name} threw: ${messageOf(error)}`, {
      hint: 'Fix the function, or let it allow for this page.',
      cause: error,
    });
  }
}

async function read(driver: Driver, job: Job): Promise<Answer> {
  const { reading, extractWith } = job;
  // A wait gets most of the page's time, so that its own error comes before the timeout's.
  const waitMs = job.timeout * 0.8;
  const purpose = picture(job);
  if (purpose) await driver.chromium(purpose);
  if (job.waitSelector !== undefined) await waitForSelector(driver, job.waitSelector, false, waitMs);
  if (job.waitScript !== undefined) await waitForScript(driver, job.waitScript, waitMs);
  const answer: Answer = {};
  if (reading.schema) answer.data = await extract(driver, reading.schema);
  if (extractWith) {
    const $ = await cheerioOf(driver);
    answer.data = await callUser('extract', () => extractWith($));
  }
  if (!reading.dump && !reading.links) return answer;
  let view = await driver.view({ styled: needsStyles(reading) });
  const isMissing = reading.select !== undefined && !queryFirst(view.snapshot.root, reading.select);
  if (isMissing && (await driver.moveIfSuspect('an element never came')))
    view = await driver.view({ styled: needsStyles(reading) });
  return { ...answer, ...(await readView(view, reading, driver.tab.current?.headers ?? {})) };
}

/** Does a job in a tab that has begun to load its page. */
export async function readInTab(driver: Driver, job: Job): Promise<Answer> {
  try {
    return await read(driver, job);
  } catch (error) {
    const { links, facts } = job.reading;
    if (!facts || !(error instanceof LpError) || verdictOf(error.code) !== 'failed') throw error;
    // A crawl goes on from a page that lacks what was asked for, as a list of products lacks a price.
    return { ...(await readView(await driver.view({ styled: false }), { links, facts }, {})), error: error.toJSON() };
  }
}
