import type { ErrorJson } from '@lp/base/errors';
import type { EngineName } from '@lp/web/engine/contract';
import type { CheckedSchema, Extracted, MarkdownOptions } from '@lp/web/read/types';
import type { CheerioAPI } from 'cheerio';
import type { Escalation, Extractor, Page } from '../page/types.js';

export const DUMPS = ['markdown', 'html', 'tree', 'links', 'structured', 'forms'] as const;
export type Dump = (typeof DUMPS)[number];

/** Tells the compiler what `$` is before it has inferred `S`. */
type GivesParameterType = ($: CheerioAPI) => never;

export interface FetchOptions<S extends Extractor | undefined = Extractor> extends MarkdownOptions {
  /** What `content` holds. Markdown by default, unless `extract` is given. */
  dump?: Dump;
  /** Puts what a schema names, or what a function of the page in cheerio returns, in `data`. */
  extract?: (S & CheckedSchema<S>) | GivesParameterType;
  /** Acts on the page once it is ready, before the waits and the read. */
  beforeRead?: (page: Page) => unknown;
  /** Also lists the page's links in `links`. */
  links?: boolean;
  waitSelector?: string;
  waitScript?: string;
  /** Puts a PNG in `screenshot`. */
  screenshot?: boolean | 'fullPage';
  pdf?: boolean;
  /** For the whole page, in milliseconds. 30,000 by default. */
  timeout?: number;
  signal?: AbortSignal;
}

/** What every row has, whether or not its page could be read. */
export interface FetchDetails {
  input: string;
  /** After redirects. */
  url: string;
  /** Null when no response came. */
  status: number | null;
  engine: EngineName;
  escalations: Escalation[];
  warnings: string[];
  ms: number;
  links?: string[];
  screenshot?: Uint8Array;
  pdf?: Uint8Array;
  /** The server's Retry-After header, on an error status. */
  retryAfter?: string;
  /** The scripts were skipped because they had changed nothing on pages like it, and this row was not audited. */
  learned?: true;
  /** Earlier learned rows that are now in doubt, because the audit of this page failed. */
  doubts?: string[];
}

export interface FetchSuccess<S> extends FetchDetails {
  /** The dump. `structured` and `forms` are JSON text. It is absent when only a screenshot or a PDF was asked for. */
  content: S extends undefined ? string : string | undefined;
  data: Extracted<S>;
  error?: undefined;
}

export interface FetchFailure extends FetchDetails {
  content?: undefined;
  data?: undefined;
  error: ErrorJson;
}

/** One row of `lp fetch --json`. Checking `error` tells which kind it is. */
export type FetchResult<S extends Extractor | undefined = Extractor> = FetchSuccess<S> | FetchFailure;

/** A row of any kind, as lp's own code fills and passes it. */
export interface Row extends FetchDetails {
  content?: string;
  data?: unknown;
  error?: ErrorJson;
}
