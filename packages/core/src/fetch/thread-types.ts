import type { Limits } from '@lp/base/limits';
import type { DocumentSource } from '@lp/web/engine/contract';
import type { Answer, Reading } from './answer.js';

export interface ReadJob {
  source: DocumentSource;
  limits: Limits;
  viewport: { width: number; height: number };
  reading: Reading;
  /** Reads a page that has scripts without them. */
  skipScripts: boolean;
}

export interface ReadResult {
  answer: Answer;
  warnings: string[];
  hasScripts: boolean;
}

export type LoadSheet = (url: string, documentUrl: string) => Promise<string | undefined>;

/** Reads static pages on other cores. */
export interface ReaderThreads {
  /** Resolves undefined when this thread should read the page: no other is free, or the page needs more than parsing. */
  read(job: ReadJob, loadSheet: LoadSheet): Promise<ReadResult | undefined>;
  close(): Promise<void>;
}

export type ToThread = { id: number; job: ReadJob } | { sheetId: number; text: string | undefined };

export type FromThread =
  | 'ready'
  | { id: number; result: ReadResult | undefined }
  | { id: number; sheetId: number; url: string; documentUrl: string };
