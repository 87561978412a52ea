// What the compiler must know of the library. packages.test.ts compiles this against the packed declarations.
import { type CrawlResult, crawl, createBrowser, fetchPage, type InteractiveElement, type Link } from '@lp/core';

const is = <T>(value: T): T => value;

const row = await fetchPage('url', { extract: { name: 'h1', price: { selector: 'b', number: true, required: true } } });
// @ts-expect-error: the row may be a failure
row.data.name;
if (!row.error) is<{ name: string | null; price: number }>(row.data);

const { content, error } = await fetchPage('url');
if (!error) is<string>(content);

is<number | undefined>((await fetchPage('url', { extract: ($) => $('li').length })).data);
for await (const page of crawl('url', { extract: async ($) => $('h1').text() })) if (!page.error) is<string>(page.data);
for await (const page of crawl('url', { extract: { name: 'h1' } })) is<CrawlResult>(page);

const page = await createBrowser().newPage();
is<number>(await page.evaluate(({ n }) => n + 1, { n: 1 }));
is<string[]>(
  await page.extract(($) =>
    $('a')
      .map((_, link) => $(link).text())
      .get(),
  ),
);
is<Document>(await page.document());
is<[Link[], InteractiveElement[]]>([await page.links(), await page.interactiveElements()]);
// @ts-expect-error: `atr` is no option
await page.extract({ link: { selector: 'a', atr: 'href' } });
const name = { selector: 'b', requird: true } as const;
// @ts-expect-error: nor is `requird`, however deep
await fetchPage('url', { extract: { items: [{ selector: 'li', fields: { name } }] } });
// @ts-expect-error: the schema has no `titel`
(await page.extract({ title: 'h1' })).titel;
