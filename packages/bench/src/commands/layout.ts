import { createBrowser } from '@lp/core';
import { messageOf } from '@lp/core/base';
import { interruption } from '@lp/core/frontend';
import type { Command } from 'commander';
import { type Case, findCases, servedFrom } from '../fidelity/cases.js';
import { type PageBox, readBoxes } from '../layout/boxes.js';
import { type Comparison, compareBoxes, rankCauses } from '../layout/compare.js';
import { startReference } from '../layout/reference.js';
import { markdownTable, progress } from '../measure/report.js';
import { serveFolder } from '../sites/folder.js';

interface Flags {
  root?: string;
  chrome?: string;
  json?: boolean;
}

interface Row extends Comparison {
  name: string;
  /** Why the page would have moved up. */
  warnings: string[];
}

const CAUSES_SHOWN = 15;

const percent = (part: number, whole: number): string => `${((100 * part) / Math.max(1, whole)).toFixed(1)}%`;

async function boxesOnDom(url: string, isLocal: boolean): Promise<{ boxes: PageBox[]; warnings: string[] }> {
  await using browser = createBrowser({ engine: 'dom', allowHosts: isLocal ? [new URL(url).host] : undefined });
  const page = await browser.newPage();
  const warnings = new Set<string>();
  page.on((event) => event.type === 'warning' && warnings.add(event.text));
  await page.goto(url);
  const boxes = (await page.evaluate(`(${readBoxes})()`)) as PageBox[];
  return { boxes, warnings: [...warnings] };
}

async function compare(
  { name, root, url, kind }: Case,
  reference: Awaited<ReturnType<typeof startReference>>,
): Promise<Row> {
  const site = root === undefined ? undefined : await serveFolder(root, kind === 'app');
  try {
    const address = (site?.origin ?? '') + url;
    const [theirs, { boxes, warnings }] = await Promise.all([
      reference.boxesOf(address, !!site),
      boxesOnDom(address, !!site),
    ]);
    return { name, ...compareBoxes(theirs, boxes), warnings };
  } finally {
    site?.close();
  }
}

function summaryOf(rows: Row[]): string {
  const causes = rankCauses(
    rows.flatMap((row) => row.causes.map((cause) => ({ ...cause, example: `${row.name}: ${cause.example}` }))),
  );
  const [boxes, within] = (['boxes', 'within'] as const).map((key) => rows.reduce((sum, row) => sum + row[key], 0)) as [
    number,
    number,
  ];
  const table = markdownTable(
    ['Cause', 'Boxes', 'Example'],
    causes.slice(0, CAUSES_SHOWN).map(({ cause, boxes, example }) => [cause, boxes, example]),
  );
  return `${causes.length > 0 ? `${table}\n` : ''}${percent(within, boxes)} of ${boxes} boxes on ${rows.length} pages are within 2 px or 2% of Chromium's\n`;
}

export function define(command: Command): void {
  command
    .argument('<source...>', 'a folder of pages and apps, an HTML file, a file of URLs, or a URL')
    .option('--root <folder>', 'serve local pages from this folder, where they use files above their own')
    .option('--chrome <path>', 'the browser to compare with')
    .option('--json', 'print one line of JSON for each page')
    .action(async (sources: string[], { root, chrome, json }: Flags) => {
      const cases = (await findCases(sources)).map((each) => (root ? servedFrom(root, each) : each));
      const reference = await startReference(chrome);
      const rows: Row[] = [];
      try {
        for (const each of cases) {
          interruption.throwIfAborted();
          const row = await compare(each, reference).catch((error) => progress(`${each.name}: ${messageOf(error)}`));
          if (!row) process.exitCode = 1;
          else if (json) process.stdout.write(`${JSON.stringify(row)}\n`);
          else
            progress(
              `${percent(row.within, row.boxes).padStart(6)} of ${row.boxes} ${[row.name, ...row.warnings].join('\n       ')}`,
            );
          if (row) rows.push(row);
        }
      } finally {
        await reference.close();
      }
      if (!json) process.stdout.write(summaryOf(rows));
    });
}
