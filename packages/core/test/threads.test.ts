import { availableParallelism } from 'node:os';
import { createBrowser } from '@lp/core';
import { expect, onTestFinished, test } from 'vitest';
import { css, html, serve } from '../../../test/support/index.js';

const FILLER = `<!-- ${'x'.repeat(200_000)} -->`;
const PAGES = {
  plain: html(
    `<h1>Title</h1><p class=off>hidden</p><a href=next>Next</a>${FILLER}`,
    '<link rel=stylesheet href=/site.css>',
  ),
  refresh: html(FILLER, '<meta http-equiv=refresh content="0;url=/plain">'),
  scripted: html(`${FILLER}<h1>Before</h1><script>document.querySelector('h1').textContent = 'Title'</script>`),
};

// With one core, lp starts no thread.
test.skipIf(availableParallelism() < 2)(
  'a batch large enough to be read on other threads gives the answers of single pages',
  async () => {
    const site = await serve({ '/site.css': css('.off { display: none }'), '*': ({ path }) => PAGES[path.slice(1)] });
    let readOnThreads = 0;
    const listen = (worker) => worker.on('message', (message) => message.result && readOnThreads++);
    process.on('worker', listen);
    onTestFinished(() => process.off('worker', listen));
    const browser = createBrowser();
    onTestFinished(() => browser.close());
    const read = async (kind) => {
      const options = { dump: 'tree', extract: { title: 'h1' }, links: true } as const;
      const { ms: _, ...row } = await browser.fetch(`${site.base}/${kind}`, options);
      return row;
    };
    const kinds = Object.keys(PAGES);
    const alone = await Promise.all(kinds.map(read));
    expect(alone.map(({ data }) => data.title)).toEqual(['Title', 'Title', 'Title']);
    for (let round = 0; round < 500 && readOnThreads < 10; round++)
      expect(await Promise.all(kinds.map(read))).toEqual(alone);
    expect(readOnThreads).toBeGreaterThanOrEqual(10);
  },
);
