import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { html, ndjson, serve, start, startLp, tempDir } from './index.js';

/** Runs the two pipelines of examples/, from a folder that holds them and can import `@lp/core`. */
export async function checkPipelines(folder: string): Promise<void> {
  const cwd = tempDir();
  const run = (file, args, env = {}) => start(process.execPath, [join(folder, file), ...args], { cwd, env }).done;

  const demo = startLp(['demo', '--serve', '--port', '0']);
  await expect.poll(() => demo.output.stdout, { timeout: 60_000 }).toContain('http');
  const shop = /http\S+/.exec(demo.output.stdout)[0];
  const scraped = await run('scraper.js', [shop], { SHOP_PASSWORD: 'barn-owl-42' });
  expect(
    ndjson(scraped.stdout).map(({ cents }) => cents),
    scraped.stderr,
  ).toEqual([2490, 1800, 3150]);
  expect(readFileSync(join(cwd, 'orders.csv'), 'utf8')).toContain('Moss and Lichen,$31.50');
  expect((await run('scraper.js', [shop], { SHOP_PASSWORD: 'wrong' })).code).toBe(1);

  const page = (main) =>
    html(
      `<nav><a href="/docs/">Docs</a><a href="index.html">Top</a><a href="/blog">Blog</a></nav><main>${main}</main>`,
    );
  const index = page('<h1>Guide</h1><a href="setup">Set up</a>');
  const manual = await serve({ '/docs/': index, '/docs/index.html': index, '/docs/setup': page('<pre>make</pre>') });
  const crawled = await run('docs-to-markdown.js', [`${manual.base}/docs/`, 'docs.ndjson']);
  expect(crawled).toMatchObject({ code: 0, stderr: expect.stringContaining('out_of_scope') });
  const rows = ndjson(readFileSync(join(cwd, 'docs.ndjson'), 'utf8'));
  expect(rows.map(({ markdown }) => markdown)).toEqual(['# Guide\n\nSet up', '```\nmake\n```']);
}
