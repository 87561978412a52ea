import type { HeaderMap } from '@lp/net/types';
import { formsOf, linkUrls, structuredDataOf, toHtml, toMarkdown, toTree } from '@lp/web/read/index';
import type { View } from '@lp/web/read/snapshot';
import type { Dump, FetchResult } from './types.js';

/** The part of a row that comes from reading the page. */
export type Answer = Pick<FetchResult, 'content' | 'data' | 'links'>;

/** Whether the dump leaves out what is hidden, and so needs the stylesheets. */
export const needsStyles = (dump: Dump | undefined): boolean => dump === 'markdown' || dump === 'tree';

export function dumpView(view: View, dump: Dump, headers: HeaderMap, main: boolean | undefined): string {
  const { snapshot } = view;
  switch (dump) {
    case 'markdown':
      return toMarkdown(snapshot, { main });
    case 'html':
      return toHtml(snapshot);
    case 'tree':
      return toTree(view, {});
    case 'links':
      return linkUrls(snapshot).join('\n');
    case 'structured':
      return JSON.stringify(structuredDataOf(snapshot, headers));
    case 'forms':
      return JSON.stringify(formsOf(view));
  }
}
