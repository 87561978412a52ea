// Turns a manual into NDJSON for a search index: one line for each page, with its article as Markdown.
// Run it again after a crash, and it goes on where it stopped. Delete both files to start again.
//
//   node docs-to-markdown.js https://example.com/docs/ docs.ndjson
import { appendFileSync } from 'node:fs';
import { crawl } from '@lp/core';

const [start = 'http://127.0.0.1:4400/', output = 'docs.ndjson'] = process.argv.slice(2);

const pages = crawl(start, { scope: 'path', main: true, linkTargets: false, journal: `${output}.journal` });

for await (const { url, title, hash, sameAs, content, error } of pages) {
  if (error) {
    console.error(`${url}: ${error.message}`);
    process.exitCode = 1;
  } else if (!sameAs) appendFileSync(output, `${JSON.stringify({ url, title, hash, markdown: content.trim() })}\n`);
}
console.error('Skipped:', pages.skipped);
