// The manual's table of contents, by what a reader has come to do.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const FOLDERS = ['guide', 'migrate', 'reference'];
const CONTENTS = {
  'Get started': 'guide/start guide/tutorial',
  'Read pages': 'guide/fetch guide/library guide/crawling reference/extract reference/readers',
  'Give an agent a browser': 'guide/mcp guide/sessions guide/agent',
  'Automate a site': 'guide/scripts guide/healing guide/workflows reference/secrets',
  'Test a web app': 'guide/objectives guide/tests guide/ci',
  'Run it elsewhere': 'guide/serverless guide/remote-browsers',
  'Move from another tool': 'migrate/lightpanda-mcp migrate/lightpanda-agent migrate/browserbash migrate/libretto',
  'Look it up': 'reference/cli reference/api reference/tools reference/pandascript reference/errors reference/limits',
  'Judge it': 'reference/figures reference/bench guide/fidelity reference/tested reference/security',
  'How it works':
    'reference/engines reference/engine-matrix reference/dom-engine reference/layout reference/network reference/architecture',
};

function pageAt(path: string) {
  const text = readFileSync(join(ROOT, path), 'utf8');
  return { path, title: /^# (.+)/m.exec(text)?.[1]?.replaceAll('`', '') ?? path, text };
}

const sections = Object.entries(CONTENTS).map(([heading, names]) => ({
  heading,
  pages: names.split(' ').map((name) => pageAt(`${name}.md`)),
}));

const listed = new Set(sections.flatMap(({ pages }) => pages.map(({ path }) => path)));
for (const folder of FOLDERS)
  for (const file of readdirSync(join(ROOT, folder)))
    if (file.endsWith('.md') && !listed.has(`${folder}/${file}`))
      throw new Error(`Add ${folder}/${file} to the table of contents.`);

export const sidebar = sections.map(({ heading, pages }) => ({
  text: heading,
  items: pages.map(({ title, path }) => ({ text: title, link: `/${path}` })),
}));

/** Writes llms.txt, the Markdown pages that it links to, and llms-full.txt with all of them. */
export function writeLlmsText(outDir: string): void {
  const index = [
    "# lp\n\n> A browser for agents and scripts that gives Chrome's answer at a fraction of Chrome's cost.",
  ];
  for (const { heading, pages } of sections) {
    index.push(`## ${heading}\n\n${pages.map(({ title, path }) => `- [${title}](/${path})`).join('\n')}`);
    for (const { path, text } of pages) {
      mkdirSync(dirname(join(outDir, path)), { recursive: true });
      writeFileSync(join(outDir, path), text);
    }
  }
  writeFileSync(join(outDir, 'llms.txt'), `${index.join('\n\n')}\n`);
  writeFileSync(
    join(outDir, 'llms-full.txt'),
    sections.flatMap(({ pages }) => pages.map(({ text }) => text)).join('\n'),
  );
}
