import type { ErrorJson } from '@lp/base/errors';
import type { EngineName } from '@lp/web/engine/contract';
import type { Extracted, ExtractSchema, MarkdownOptions } from '@lp/web/read/types';
import type { Escalation } from '../page/types.js';

export const DUMPS = ['markdown', 'html', 'tree', 'links', 'structured', 'forms'] as const;
export type Dump = (typeof DUMPS)[number];

export interface FetchOptions<S extends ExtractSchema | string = ExtractSchema | string> extends MarkdownOptions {
  /** What `content` holds. Markdown by default, unless `extract` is given. */
  dump?: Dump;
  extract?: S;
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

/** One row of `lp fetch --json`. */
export interface FetchResult<S extends ExtractSchema | string = ExtractSchema | string> {
  input: string;
  /** After redirects. */
  url: string;
  /** Null when no response came. */
  status: number | null;
  engine: EngineName;
  escalations: Escalation[];
  warnings: string[];
  ms: number;
  /** The dump. `structured` and `forms` are JSON text. */
  content?: string;
  data?: Extracted<S>;
  links?: string[];
  screenshot?: Uint8Array;
  pdf?: Uint8Array;
  /** The server's Retry-After header, on an error status. */
  retryAfter?: string;
  /** The scripts were skipped because they had changed nothing on pages like it, and this row was not audited. */
  learned?: true;
  /** Earlier learned rows that are now in doubt, because the audit of this page failed. */
  doubts?: string[];
  error?: ErrorJson;
}
