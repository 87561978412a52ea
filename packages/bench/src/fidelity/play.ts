import { type BrowserOptions, createBrowser, type EngineName, type Page } from '@lp/core';
import { toLpError } from '@lp/core/base';
import type { Case, Step } from './cases.js';

/** What one engine made of one case. */
export interface Playback {
  /** The lines that were read after the load, and then after each step. A failure is the last reading. */
  readings: string[][];
  engine: EngineName;
  reasons: string[];
  warnings: string[];
  /** The load or a step failed with this message. */
  failure?: string;
}

function perform(page: Page, step: Step): Promise<unknown> {
  switch (step[0]) {
    case 'back':
      return page.back();
    case 'press':
      return page.press(step[1], step[2]);
    case 'fill':
    case 'selectOption':
      return page[step[0]](step[1], step[2]);
    default:
      return page[step[0]](step[1]);
  }
}

/** Markdown has the text and links; the tree adds roles, names and the state of controls. */
async function read(page: Page): Promise<string> {
  const markdown = await page.markdown();
  // Node ids are handed out by first sight, so they differ between engines.
  const tree = (await page.tree()).replace(/^( *)\d+ /gm, '$1');
  const { url, title } = await page.info();
  return `${url}\n${title}\n${markdown}\n${tree}`;
}

/** Plays a case in a browser of its own. `origin` is where its folder is served. */
export async function play(testCase: Case, origin: string, options: BrowserOptions): Promise<Playback> {
  // The port differs from run to run, and pages also put it in query strings.
  const port = origin && new RegExp(`(127\\.0\\.0\\.1(?::|%3A|%253A))${new URL(origin).port}`, 'gi');
  const scrub = (text: string) => (port ? text.replace(port, '$1PORT') : text);
  const warnings: string[] = [];
  const browser = createBrowser({
    ...(origin && { allowHosts: ['127.0.0.1'] }),
    ...options,
    onEvent: (event) => void (event.type === 'warning' && warnings.push(scrub(event.text))),
  });
  try {
    const page = await browser.newPage();
    const readings: string[][] = [];
    let failure: string | undefined;
    try {
      for (const step of [undefined, ...testCase.steps]) {
        await (step ? perform(page, step) : page.goto(origin + testCase.url));
        readings.push(scrub(await read(page)).split('\n'));
      }
    } catch (thrown) {
      const error = toLpError(thrown);
      if (error.code === 'no_browser') throw error;
      readings.push([`Failed: ${error.code}`]);
      failure = scrub(error.message);
    }
    return {
      readings,
      engine: page.engine,
      reasons: page.escalations.filter((move) => move.to === 'browser').map((move) => move.reason),
      warnings,
      failure,
    };
  } finally {
    await browser.close();
  }
}
