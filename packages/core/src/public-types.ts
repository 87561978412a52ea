// Every type that the library takes or returns.

export type { ErrorCode, ErrorJson } from '@lp/base/errors';
export type { Limits } from '@lp/base/limits';
export type { Cookie } from '@lp/net/types';
export type { Dialog, DialogAnswer, EngineName, UploadFile, WarningCode } from '@lp/web/engine/contract';
export type * from '@lp/web/read/types';
export type { Crawl, CrawlOptions, CrawlResult, Skip, SkipReason } from './crawl/types.js';
export type { Dump, FetchFailure, FetchOptions, FetchResult, FetchSuccess } from './fetch/types.js';
export type * from './page/types.js';
