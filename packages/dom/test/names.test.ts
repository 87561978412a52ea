import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createBrowser } from '@lp/core';
import { viewOf } from '@lp/core/internal';
import { nameOf, queryAll } from '@lp/core/readers';
import { expect, onTestFinished, test } from 'vitest';
import { serve, sharedData } from '../../../test/support/index.js';

const folder = sharedData('data', 'accname');

test.skipIf(!folder)("at least 95% of web-platform-tests' accessible names are right on dom", async ({ annotate }) => {
  const files = readdirSync(folder);
  const { base } = await serve(
    Object.fromEntries(files.map((file) => [`/${file}`, readFileSync(join(folder, file), 'utf8')])),
  );
  const browser = createBrowser({ engine: 'dom', allowHosts: ['127.0.0.1'] });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const outcomes = [];
  for (const file of files) {
    await page.goto(`${base}/${file}`);
    for (const element of queryAll((await viewOf(page)).snapshot.root, '[data-expectedlabel]'))
      outcomes.push(nameOf(element) === element.attribs['data-expectedlabel']);
  }
  const right = outcomes.filter(Boolean).length;
  await annotate(`${right} of ${outcomes.length}`);
  expect(outcomes.length).toBeGreaterThan(300);
  expect(right / outcomes.length).toBeGreaterThanOrEqual(0.95);
});
