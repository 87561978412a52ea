export { type ErrorCode, LpError } from '@lp/base/errors';
export type { Limits } from '@lp/base/limits';
export type { Cookie } from '@lp/net/types';
export type { EngineName } from '@lp/web/engine/contract';
export type { Extracted, ExtractSchema } from '@lp/web/read/types';
export { type CrawlOptions, type CrawlResult, crawl } from './crawl/index.js';
export { createBrowser, fetchPage } from './create-browser.js';
export type { FetchOptions, FetchResult } from './fetch/types.js';
export type {
  ActionResult,
  Browser,
  BrowserOptions,
  CallOptions,
  Escalation,
  LoadState,
  Page,
  PageEvent,
  PageInfo,
  StorageState,
  Target,
} from './page/types.js';
