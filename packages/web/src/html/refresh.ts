export interface Refresh {
  seconds: number;
  /** Absolute. Undefined when the page asks to be loaded again. */
  url: string | undefined;
}

const DIRECTIVE = /^[\t\n\f\r ]*(?=[\d.])(\d*)[\d.]*(?:$|(?=[;,\t\n\f\r ])[\t\n\f\r ]*[;,]?[\t\n\f\r ]*(.*))/s;
const URL_PREFIX = /^url[\t\n\f\r ]*=[\t\n\f\r ]*/i;

/** Reads a Refresh header or the content of its `meta` form. Undefined when a browser would ignore it. */
export function parseRefresh(content: string, baseUrl: string): Refresh | undefined {
  const match = DIRECTIVE.exec(content);
  if (!match) return undefined;
  const seconds = Number(match[1]);
  const target = unquote((match[2] ?? '').replace(URL_PREFIX, ''));
  if (target.trim() === '') return { seconds, url: undefined };
  if (!URL.canParse(target, baseUrl)) return undefined;
  const url = new URL(target, baseUrl);
  return url.protocol === 'javascript:' ? undefined : { seconds, url: url.href };
}

function unquote(text: string): string {
  const quote = text[0];
  if (quote !== '"' && quote !== "'") return text;
  // Chromium looks for the last quote, where the standard stops at the first.
  const end = text.lastIndexOf(quote);
  return text.slice(1, end > 0 ? end : undefined);
}
