import type { CrawlPolicy } from '@lp/core/crawler';
import { seconds } from '@lp/core/frontend';
import type { FetchFlags } from '../fetch/job.js';

export const FORMATS = ['ndjson', 'csv', 'markdown'] as const;
export type FormatName = (typeof FORMATS)[number];

export const SCOPE_NAMES: NonNullable<CrawlPolicy['scope']>[] = ['path', 'host', 'site', 'any'];

export interface CrawlFlags extends FetchFlags, Omit<CrawlPolicy, 'delay'> {
  sitemap?: string[];
  depth?: number;
  /** In seconds. */
  delay?: number;
  queue?: string;
  work: boolean;
  output?: string;
  format?: FormatName;
  each?: string;
  resume?: boolean;
  links?: boolean;
}

export const delayInSeconds = (text: string): number => (/^0(\.0*)?$/.test(text) ? 0 : seconds('--delay')(text));
