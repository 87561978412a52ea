import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { LpError } from '@lp/core/base';
import { filler, repeat } from './text.js';

/** The sizes of ten saved pages from real sites. */
const SIZES_KB = [69, 69, 23, 62, 64, 94, 33, 1033, 284, 234];

/** A long article with a menu, tables, references and a large style block, and no script. */
export function generateArticle(seed: number, kilobytes: number): string {
  const { below, words } = filler(seed);
  const link = () => `<a href="/wiki/${words(2).replace(' ', '_')}_${below(9000)}" title="${words(3)}">${words(2)}</a>`;
  const paragraph = () =>
    `<p>${repeat(3 + below(3), () => `${words(8 + below(14))} ${link()}, <i>${words(2)}</i> &amp; ${words(6)}.<sup class="reference">[${below(99)}]</sup> `)}</p>\n`;
  const table = () =>
    `<table class="data"><tr>${repeat(4, () => `<th scope="col">${words(1)}`)}${repeat(6, () => `<tr>${repeat(4, () => `<td class="cell">${below(1e5)}`)}`)}</table>\n`;
  const section = (index: number) =>
    `<section id="s${index}"><h2><span class="headline">${words(3)}</span></h2>${repeat(4, paragraph)}
<figure><img src="/images/${below(999)}.jpg" alt="${words(4)}" width="220" height="160"><figcaption>${words(9)}</figcaption></figure>
${index % 3 ? `<ul>${repeat(5, () => `<li>${words(7)}`)}</ul>` : table()}</section>\n`;
  const rules = repeat(
    kilobytes * 2,
    (index) => `.c${index} > .item{margin:${below(30)}px;color:#${100 + below(899)}}\n`,
  );
  let html = `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>${words(4)}</title><style>${rules}</style></head>
<body><nav><ul>${repeat(30, () => `<li class="menu-item">${link()}</li>`)}</ul></nav><main><h1>${words(4)}</h1>\n`;
  for (let index = 0; html.length < kilobytes * 1000; index++) html += section(index);
  return `${html}</main></body></html>`;
}

/** The HTML files of a folder, by name. */
export function listArticles(folder: string): string[] {
  let names: string[];
  try {
    names = readdirSync(folder).filter((name) => /\.html?$/i.test(name));
  } catch {
    throw new LpError('bad_file', `Cannot read the folder ${folder}.`, {
      hint: 'Give --pages a folder of HTML files.',
    });
  }
  if (names.length) return names.sort().map((name) => join(folder, name));
  throw new LpError('bad_file', `${folder} has no HTML file.`, { hint: 'Give --pages a folder of saved pages.' });
}

export const loadArticles = (folder?: string): Buffer[] =>
  folder
    ? listArticles(folder).map((path) => readFileSync(path))
    : SIZES_KB.map((kilobytes, seed) => Buffer.from(generateArticle(seed, kilobytes)));
