import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createBrowser } from '@lp/core';
import { runScript } from '@lp/pandascript';
import { listen } from '../sites/server.js';
import type { Claim } from './claim.js';

export interface Trial extends Pick<Claim, 'page' | 'objective'> {
  /** Why it did not pass on the page where it holds. The changed pages are then not tried. */
  miss?: string;
  tried: number;
  /** The changes after which it still passed. */
  wrong: string[];
}

/** Runs each objective with no model on its page, and if it passes on each page that makes it false. */
export async function startTrials(engine: 'auto' | 'static') {
  let html = '';
  const site = await listen((_, response) =>
    response.writeHead(200, { 'content-type': 'text/html; charset=utf-8', 'cache-control': 'no-store' }).end(html),
  );
  const folder = await mkdtemp(join(tmpdir(), 'lp-passes-'));
  const script = join(folder, 'objective.lp');
  const browser = createBrowser({ engine, allowHosts: ['127.0.0.1'], blockUrls: ['*.css*'] });

  async function failureOn(page: string): Promise<string | undefined> {
    html = page;
    const { error } = await runScript(script, { browser, env: {} });
    await Promise.all(browser.pages().map((tab) => tab.close()));
    return error?.message.replace(`${script}:2: `, '').split('\n', 1)[0];
  }

  async function play({ page, objective, html, changed }: Claim): Promise<Trial> {
    await writeFile(script, `GOTO ${site.origin}/page\n${objective}\n`);
    const miss = await failureOn(html);
    const changes = miss ? [] : Object.entries(changed);
    const wrong: string[] = [];
    for (const [name, each] of changes) if (!(await failureOn(each))) wrong.push(name);
    return { page, objective, miss, tried: changes.length, wrong };
  }

  async function close(): Promise<void> {
    site.close();
    await browser.close();
    await rm(folder, { recursive: true, force: true });
  }

  return { play, close };
}
