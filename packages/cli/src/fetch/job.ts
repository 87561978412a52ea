import type { FetchOptions, FetchResult } from '@lp/core';
import { DEFAULT_LIMITS, decodeText, LpError, readTextFile, type Secrets } from '@lp/core/base';
import { checkFetchOptions, type Dump, parseUrlList } from '@lp/core/crawler';
import type { CommonFlags } from '@lp/core/frontend';

export interface FetchFlags extends CommonFlags {
  input?: string;
  dump?: string;
  main?: boolean;
  select?: string;
  omit?: string;
  linkTargets?: boolean;
  extract?: string;
  screenshot?: string;
  fullPage?: boolean;
  pdf?: string;
  waitSelector?: string;
  waitScript?: string;
  concurrency?: number;
  json?: boolean;
}

/** Lightpanda's name for the tree. */
const TREE_ALIAS = 'semantic_tree_text';

async function readList(path: string): Promise<string[]> {
  if (path !== '-') return parseUrlList((await readTextFile(path, { what: 'URL list' })).text);
  const chunks: Uint8Array[] = [];
  for await (const chunk of process.stdin) chunks.push(chunk);
  return parseUrlList(decodeText(Buffer.concat(chunks), 'standard input').text);
}

export async function urlsOf(given: string[], { input }: FetchFlags): Promise<string[]> {
  const urls = input === undefined ? given : given.concat(await readList(input));
  if (urls.length) return urls;
  throw new LpError(
    'usage',
    input ? `${input === '-' ? 'Standard input' : input} holds no URL.` : 'No URL was given.',
    {
      hint: 'Try: lp fetch https://example.com',
    },
  );
}

/** Checks the flags once, so that a bad schema is one error and not one for each URL. */
export async function fetchOptionsOf(flags: FetchFlags): Promise<FetchOptions> {
  const limits = { ...DEFAULT_LIMITS, ...flags.limit };
  const { main, select, omit, waitSelector, waitScript, extract } = flags;
  const schemaFile = extract?.startsWith('@') ? extract.slice(1) : undefined;
  const options: FetchOptions = {
    dump: (flags.dump === TREE_ALIAS ? 'tree' : flags.dump) as Dump | undefined,
    extract: schemaFile
      ? (await readTextFile(schemaFile, { what: 'schema file', maxBytes: limits.schemaBytes })).text
      : extract,
    screenshot: flags.screenshot !== undefined && (flags.fullPage ? 'fullPage' : true),
    pdf: flags.pdf !== undefined,
    timeout: flags.timeout && flags.timeout * 1000,
    main,
    select,
    omit,
    linkTargets: flags.linkTargets === false ? false : undefined,
    waitSelector,
    waitScript,
  };
  return { ...options, extract: checkFetchOptions(options, { limits }).reading.schema };
}

export function masked<
  Row extends Pick<FetchResult, 'content' | 'data' | 'warnings'> & { input?: string; url?: string },
>(row: Row, secrets: Secrets): Row {
  for (const address of [row.input, row.url]) secrets.use(address ?? '');
  const clean = secrets.maskValue(row);
  if (clean !== row && JSON.stringify([clean.content, clean.data]) !== JSON.stringify([row.content, row.data]))
    clean.warnings.push('The page holds the value of a secret LP_* variable, which is shown as *****.');
  return clean;
}
