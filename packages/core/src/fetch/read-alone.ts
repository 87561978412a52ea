import type { DocumentHost } from '@lp/web/engine/contract';
import { parseHtml, parseIfInert } from '@lp/web/html/parse';
import { asksForVisible, extract } from '@lp/web/read/index';
import { openStatic } from '../engines/static/index.js';
import { counter } from '../page/context.js';
import { NodeIds } from '../page/node-ids.js';
import { needsStyles, readView } from './answer.js';
import type { LoadSheet, ReadJob, ReadResult } from './thread-types.js';

/** Reads a static page with no tab around it. Gives up on one that wants anything of a tab, such as a refresh. */
export async function readAlone(job: ReadJob, loadSheet: LoadSheet): Promise<ReadResult | undefined> {
  const { source, limits, viewport, reading } = job;
  const inert = parseIfInert(source.html, source.url, limits, () => false);
  if (!inert && !job.skipScripts) return undefined;
  let wantedTab = false;
  const refuse = (): never => {
    wantedTab = true;
    throw new Error('The page needs a tab.');
  };
  const host = new Proxy({ limits, viewport }, { get: (known, name) => Reflect.get(known, name) ?? refuse });
  const document = await openStatic(source, host as DocumentHost, inert ?? parseHtml(source.html, source.url, limits));
  try {
    if (wantedTab || (await document.nextChange(0))) return undefined;
    const snapshot = await document.snapshot();
    const { schema } = reading;
    const isStyled = needsStyles(reading) || (schema && asksForVisible(schema));
    const styles = isStyled ? await import('@lp/web/css/apply') : undefined;
    if (styles && !(await styles.applyStyles(snapshot, loadSheet, viewport))) return undefined;
    const extracted = schema && extract(snapshot, schema);
    const rest = await readView(new NodeIds(counter()).view(snapshot), reading, source.headers);
    const answer = { ...(extracted && { data: extracted.data }), ...rest };
    return { answer, warnings: extracted?.warnings ?? [], hasScripts: !inert };
  } finally {
    await document.close();
  }
}
