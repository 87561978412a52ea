// A user's program, written from the manual of 0.1.0. It takes the address of the demo site.
import { writeFileSync } from 'node:fs';
import { crawl, createBrowser, fetchPage, LpError } from '@lp/core';
import { createHandler } from '@lp/core/worker';
import { runScript } from '@lp/pandascript';

const [site, script] = process.argv.slice(2);
const seen = {};

const { data, engine, warnings, error } = await fetchPage(`${site}/books/owls`, { extract: { price: '#price' } });
seen.page = { data, engine, warnings, error };

const browser = createBrowser();
try {
  const page = await browser.newPage();
  await page.goto(`${site}/login`);
  await page.fill('#user', 'ada');
  await page.fill('#password', 'barn-owl-42');
  await page.click('button');
  seen.flow = await page.extract({ points: '#points' });
  seen.cookies = (await page.getCookies()).map(({ name, value }) => `${name}=${value}`);
  seen.evaluated = await page.evaluate('document.title');
  seen.failure = await page
    .click('#gone', { timeout: 200 })
    .catch((thrown) => thrown instanceof LpError && thrown.code);

  writeFileSync(script, `GOTO ${site}/account\nEXTRACT '{"name":"#name"}'\n`);
  const end = await runScript(script, { browser, onEvent: () => {} });
  seen.script = [end.status, end.final_state];
} finally {
  await browser.close();
}

seen.crawl = [];
for await (const row of crawl(site, { extract: { title: 'h1' }, include: ['*/books/*'], maxPages: 100 }))
  seen.crawl.push(row.error?.message ?? row.data.title);
seen.crawl.sort();

const handler = createHandler({ token: 'a long random text', allowPrivateNetworks: true });
const body = JSON.stringify({ url: site, extract: { title: 'h1' } });
const headers = { authorization: 'Bearer a long random text' };
const response = await handler(new Request('http://localhost/fetch', { method: 'POST', headers, body }));
seen.handler = (await response.json()).data;
await handler.close();

console.log(JSON.stringify(seen));
