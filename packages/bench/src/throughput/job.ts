// What a contender's process is given, and how it answers.
import { readFileSync } from 'node:fs';
import type { ExtractField, ExtractSchema } from '@lp/core/readers';

export type Answer = Record<string, unknown>;

export interface Job {
  urls: string[];
  /** `own` pages are the bench's, and so are `far` ones, whose certificate is self-signed.
   * A `folder` is served on loopback and kept off other hosts. `web` pages may load anything. */
  source: 'own' | 'far' | 'folder' | 'web';
  schema: ExtractSchema;
  /** Matches once the page's scripts have filled it. Contenders other than lp need to be told. */
  ready?: string;
  chrome?: string;
  cdpEndpoint?: string;
  /** The entry file of the contender's optional package. */
  peer?: string;
}

export const readJob = (): Job => JSON.parse(readFileSync(process.argv[2] ?? '', 'utf8'));

/** One line, in the form of `lp fetch --json`. */
export const printAnswer = (input: string, data: Answer): void =>
  void process.stdout.write(`${JSON.stringify({ input, data })}\n`);

/** Reads every URL on `lanes` lanes. `openLane` makes what one lane reuses, and gives its reader. */
export async function readAll(
  urls: string[],
  lanes: number,
  openLane: () => Promise<(url: string) => Promise<Answer>>,
): Promise<void> {
  const queue = urls.values();
  const run = async () => {
    const read = await openLane();
    for (const url of queue)
      await read(url).then(
        (answer) => printAnswer(url, answer),
        (error) => console.error(`${url}: ${error}`),
      );
  };
  await Promise.all(Array.from({ length: Math.min(lanes, urls.length) }, run));
}

/** Waits for `ready`, then applies the schema. It is sent into pages as source, so it uses nothing outside itself. */
export async function readDom(
  { schema, ready, afterTimers }: Pick<Job, 'schema' | 'ready'> & { afterTimers?: boolean },
  view = globalThis,
): Promise<Answer> {
  const { document, MutationObserver } = view;
  // Scripts such as jQuery's finish their work one timer after the page has loaded.
  if (afterTimers) await new Promise((resolve) => view.setTimeout(resolve));
  if (ready && !document.querySelector(ready))
    await new Promise((resolve, reject) => {
      new MutationObserver(() => document.querySelector(ready) && resolve(true)).observe(document, {
        childList: true,
        subtree: true,
      });
      view.setTimeout(() => reject(new Error(`${ready} never came`)), 30_000);
    });
  function read(element: Element, { fields, attr, raw, html, visible }: ExtractField): unknown {
    if (fields) return readFields(element, fields);
    if (html) return element.innerHTML;
    // biome-ignore lint/performance/useDomNodeTextContent: the text as it is shown is what was asked for
    if (!attr) return visible ? (element as HTMLElement).innerText : element.textContent;
    const value = element.getAttribute(attr);
    const isUrl = value !== null && !raw && /^(href|src)$/i.test(attr) && URL.canParse(value, document.baseURI);
    return isUrl ? new URL(value, document.baseURI).href : value;
  }
  function readFields(scope: Element | Document, fields: ExtractSchema): Answer {
    const entries = Object.entries(fields).map(([name, spec]) => {
      const item: string | ExtractField = Array.isArray(spec) ? spec[0] : spec;
      const field = typeof item === 'string' ? { selector: item } : item;
      const itself = 'documentElement' in scope ? scope.documentElement : scope;
      const found = field.selector ? Array.from(scope.querySelectorAll(field.selector)) : [itself];
      const shown = field.visible
        ? found.filter((element) => element.checkVisibility({ visibilityProperty: true }))
        : found;
      const values = shown.slice(0, Array.isArray(spec) ? field.limit : 1).map((element) => read(element, field));
      return [name, Array.isArray(spec) ? values : (values[0] ?? null)];
    });
    return Object.fromEntries(entries);
  }
  return readFields(document, schema);
}
