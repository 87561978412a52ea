import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { LpError } from '@lp/core/base';
import { interruption, wholeNumber } from '@lp/core/frontend';
import type { Command } from 'commander';
import { createDemoSite } from '../demo/site.js';

interface Flags {
  serve?: boolean;
  port?: number;
  redesigned?: boolean;
}

const PORT = 4400;

async function tour(base: string): Promise<void> {
  const { createBrowser } = await import('@lp/core');
  const browser = createBrowser();
  const say = (text: string) => process.stdout.write(`${text}\n`);
  const stops = [{ path: '/' }, { path: '/books/owls', extract: '{"title":"h1","price":"#price"}' }];
  try {
    for (const { path, extract } of stops) {
      say(`$ lp fetch ${base}${path}${extract ? ` --extract '${extract}'` : ''}`);
      const { content, data, engine, escalations, error } = await browser.fetch(base + path, { extract });
      if (error) throw new LpError(error.code, error.message, error);
      say(content?.trim() ?? JSON.stringify(data));
      say(`(engine: ${engine}, because ${escalations.at(-1)?.reason ?? 'nothing in the page can run'})\n`);
    }
    say('To keep this site running for your own commands: lp demo --serve');
  } finally {
    await browser.close();
  }
}

export function define(command: Command): void {
  command
    .option('--serve', 'serve the site until Ctrl-C (log in as ada, password barn-owl-42)')
    .option('--port <n>', `the port to serve on; 0 takes a free one (default ${PORT})`, wholeNumber('--port', 0))
    .option('--redesigned', 'serve a login form with other ids, to try --self-heal')
    .action(async ({ serve, port = serve ? PORT : 0, redesigned = false }: Flags) => {
      const site = createDemoSite(redesigned);
      try {
        await once(site.listen(port, '127.0.0.1'), 'listening');
      } catch (cause) {
        throw new LpError('io', `Cannot listen on port ${port}.`, { hint: 'Choose another with --port.', cause });
      }
      const base = `http://127.0.0.1:${(site.address() as AddressInfo).port}`;
      if (!serve) return tour(base);
      process.stdout.write(`The demo site is at ${base}\n`);
      await once(interruption, 'abort');
    });
}
