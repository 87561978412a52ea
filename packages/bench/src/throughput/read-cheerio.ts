import type { CheerioAPI } from 'cheerio';
import type { Answer, Job } from './job.js';
import type { FlatSchema } from './workloads.js';

const absolute = (href: string, base: string): string => (URL.canParse(href, base) ? new URL(href, base).href : href);

/** For the bench's own workloads. */
export function readCheerio($: CheerioAPI, schema: Job['schema'], url: string): Answer {
  const base = absolute($('base[href]').attr('href') ?? '', url);
  const answer: Answer = {};
  for (const [name, spec] of Object.entries(schema as FlatSchema)) {
    const item = typeof spec === 'string' ? spec : spec[0];
    const nodes = $(typeof item === 'string' ? item : item.selector).toArray();
    if (typeof spec === 'string') answer[name] = nodes[0] ? $(nodes[0]).text() : null;
    else
      answer[name] = nodes.map((node) =>
        typeof item === 'string' ? $(node).text() : absolute($(node).attr(item.attr) ?? '', base),
      );
  }
  return answer;
}
