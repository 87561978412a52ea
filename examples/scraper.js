// Logs in, walks through the pages of a list, prints its rows, and saves a download.
//
//   npx lp demo --serve &
//   SHOP_PASSWORD=barn-owl-42 node scraper.js http://127.0.0.1:4400
import { createWriteStream } from 'node:fs';
import { Writable } from 'node:stream';
import { createBrowser } from '@lp/core';

const [site = 'http://127.0.0.1:4400'] = process.argv.slice(2);
const browser = createBrowser();

try {
  const page = await browser.newPage();
  await page.goto(`${site}/login`);
  await page.fill({ label: 'User name' }, 'ada');
  await page.fill({ label: 'Password' }, process.env.SHOP_PASSWORD ?? '');
  await page.click({ role: 'button', name: 'Log in' });
  await page.waitForSelector({ text: 'Signed in as ada' });

  await page.goto(`${site}/orders`);
  for (;;) {
    // The schema gives the type: each order is { book: string, total: number }.
    const { orders, next } = await page.extract({
      orders: [
        {
          selector: '.order',
          required: true,
          fields: {
            book: { selector: '.book', required: true },
            total: { selector: '.total', number: true, required: true },
          },
        },
      ],
      next: 'a[rel=next]',
    });
    for (const { book, total } of orders) console.log(JSON.stringify({ book, cents: Math.round(total * 100) }));
    if (next === null) break;
    await page.click({ role: 'link', name: 'Next' });
  }

  // The request carries the login's cookies, and its body goes to the disk as it comes.
  const response = await browser.request(`${site}/orders.csv`);
  if (!response.ok || response.redirected) throw new Error(`The download failed with status ${response.status}.`);
  await response.body?.pipeTo(Writable.toWeb(createWriteStream('orders.csv')));
} finally {
  await browser.close();
}
