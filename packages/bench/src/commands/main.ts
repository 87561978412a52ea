import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type Browser, createBrowser, type FetchOptions } from '@lp/core';
import { LpError } from '@lp/core/base';
import { interruption } from '@lp/core/frontend';
import type { Command } from 'commander';
import { markdownTable } from '../measure/report.js';
import { htmlFilesIn, serveFolder } from '../sites/folder.js';

const WORST_SHOWN = 5;
const MOSTLY_WHOLE = 0.99;

/** Counts of words: in the reference, in what `--main` gave, and in both. */
interface Score {
  page: string;
  wanted: number;
  given: number;
  shared: number;
}

const wordsOf = (text: string) => text.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{N}]+/gu) ?? [];

function scoreOf(page: string, reference: string, main: string): Score {
  const [wanted, given] = [wordsOf(reference), wordsOf(main)];
  const left = new Map<string, number>();
  for (const word of wanted) left.set(word, (left.get(word) ?? 0) + 1);
  const shared = given.filter((word) => {
    const count = left.get(word) ?? 0;
    left.set(word, count - 1);
    return count > 0;
  });
  return { page, wanted: wanted.length, given: given.length, shared: shared.length };
}

async function read(browser: Browser, url: string, options: FetchOptions): Promise<string | undefined> {
  const { content, error } = await browser.fetch(url, { ...options, linkTargets: false, signal: interruption });
  if (error && error.code !== 'not_found') throw new LpError(error.code, error.message, error);
  return content;
}

async function measure(folder: string, select: string | undefined): Promise<Score[]> {
  const expectedFor = (page: string) => page.replace(/source\.html$/, 'expected.html');
  const pages = htmlFilesIn(folder).filter(
    (page) => select || (expectedFor(page) !== page && existsSync(join(folder, decodeURIComponent(expectedFor(page))))),
  );
  const site = await serveFolder(folder, false);
  const browser = createBrowser({ engine: 'static', allowHosts: ['127.0.0.1'] });
  const scores: Score[] = [];
  try {
    for (const page of pages) {
      const reference = await read(browser, `${site.origin}/${select ? page : expectedFor(page)}`, { select });
      if (reference)
        scores.push(scoreOf(page, reference, (await read(browser, `${site.origin}/${page}`, { main: true })) ?? ''));
    }
  } finally {
    await browser.close();
    site.close();
  }
  if (scores.length > 0) return scores;
  throw new LpError('usage', `No page of ${folder} has a reference.`, {
    hint: 'Give --content a selector that matches, or put an expected.html beside each source.html.',
  });
}

const keptOf = ({ shared, wanted }: Score) => (wanted ? shared / wanted : 1);
const addedOf = ({ shared, given }: Score) => (given ? 1 - shared / given : 0);
const percent = (share: number) => `${(share * 100).toFixed(1)}%`;

function render(scores: Score[]): string {
  const mean = (of: (score: Score) => number) =>
    percent(scores.reduce((sum, score) => sum + of(score), 0) / scores.length);
  const worst = (of: (score: Score) => number, order: number) =>
    scores
      .toSorted((a, b) => order * (of(a) - of(b)))
      .slice(0, WORST_SHOWN)
      .map((score) => `${score.page} ${percent(of(score))}`)
      .join(', ');
  const table = markdownTable(
    ['Pages', 'Text kept', `Pages that keep ${MOSTLY_WHOLE * 100}%`, 'Boilerplate'],
    [[scores.length, mean(keptOf), scores.filter((score) => keptOf(score) >= MOSTLY_WHOLE).length, mean(addedOf)]],
  );
  return `${table}\n- Least kept: ${worst(keptOf, 1)}\n- Most boilerplate: ${worst(addedOf, -1)}\n`;
}

export function define(command: Command): void {
  command
    .argument('<folder>', 'a site, or folders that each hold a source.html and its expected.html')
    .option('--content <selector>', "each page's own content element")
    .option('--json', 'print the counts of every page')
    .action(async (folder: string, { content, json }: { content?: string; json?: boolean }) => {
      const scores = await measure(resolve(folder), content);
      process.stdout.write(json ? `${JSON.stringify({ version: 1, scores })}\n` : render(scores));
    });
}
