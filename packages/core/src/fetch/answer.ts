import type { HeaderMap } from '@lp/net/types';
import { factsOf, type PageFacts } from '@lp/web/read/facts';
import { formsOf, linkUrls, structuredDataOf, toHtml, toMarkdown, toTree } from '@lp/web/read/index';
import type { View } from '@lp/web/read/snapshot';
import type { ExtractSchema, MarkdownOptions } from '@lp/web/read/types';
import type { Dump, FetchOptions, Row } from './types.js';

/** What to read from a page. It is plain data, so that it can go to another thread. */
export interface Reading extends Pick<FetchOptions, 'dump' | 'links'>, MarkdownOptions {
  schema?: ExtractSchema;
  facts?: boolean;
}

/** The part of a row that comes from reading the page. */
export type Answer = Pick<Row, 'content' | 'data' | 'links' | 'error'> & { facts?: PageFacts };

/** Whether the dump leaves out what is hidden, and so needs the stylesheets. */
export const needsStyles = ({ dump }: Reading): boolean => dump === 'markdown' || dump === 'tree';

function dumpView(view: View, dump: Dump, reading: Reading, headers: HeaderMap): string {
  const { snapshot } = view;
  switch (dump) {
    case 'markdown':
      return toMarkdown(snapshot, reading);
    case 'html':
      return toHtml(snapshot, snapshot.root, reading);
    case 'tree':
      return toTree(view, {});
    case 'links':
      return linkUrls(snapshot, reading).join('\n');
    case 'structured':
      return JSON.stringify(structuredDataOf(snapshot, headers));
    case 'forms':
      return JSON.stringify(formsOf(view));
  }
}

/** All of an answer but its `data`. */
export async function readView(view: View, reading: Reading, headers: HeaderMap): Promise<Answer> {
  const answer: Answer = {};
  if (reading.dump) answer.content = dumpView(view, reading.dump, reading, headers);
  if (reading.links) answer.links = linkUrls(view.snapshot);
  if (reading.facts) answer.facts = await factsOf(view.snapshot);
  return answer;
}
