import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:https';
import { createBrowser } from '@lp/core';
import { adoptOpenTabs } from '@lp/core/internal';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startChromium } from '../../../test/support/chromium.js';
import { descendantsOf, html, isRunning, needs, serve, startLp, tempDir } from '../../../test/support/index.js';

function browserWith(options) {
  const browser = createBrowser({ engine: 'browser', ...options });
  onTestFinished(() => browser.close());
  return browser;
}

describe.skipIf(!needs('chromium') || process.platform !== 'linux')('Chromium', () => {
  test('a page that spins costs that page alone', async () => {
    const { base } = await serve({ '/spin': html('<script>for (;;);</script>'), '/': html('fine') });
    const page = await browserWith({ limits: { scriptMs: 3000 } }).newPage();
    await expect(page.goto(`${base}/spin`)).rejects.toMatchObject({ code: 'script_time_limit' });
    expect((await page.goto(base)).status).toBe(200);
  });

  test('after it is killed, calls say so, and the next navigation starts another with the cookies', async () => {
    const { base } = await serve({ '/': { headers: { 'set-cookie': 'sid=1' }, body: html('one') } });
    const page = await browserWith({}).newPage();
    await page.goto(base);
    for (const pid of descendantsOf(process.pid)) if (isRunning(pid)) process.kill(pid, 'SIGKILL');
    await expect(page.markdown()).rejects.toMatchObject({ code: 'browser_crashed' });
    await expect.poll(() => page.markdown().catch(({ message }) => message)).toMatch(/has stopped/);
    await page.goto(`${base}/echo`);
    expect(await page.extract({ cookie: '#cookie' })).toEqual({ cookie: 'sid=1' });
  });

  test.each([
    ['SIGINT', 130],
    ['SIGKILL', null],
  ])('none is left after lp gets %s', async (signal, code) => {
    const { base, seen } = await serve({ '/': () => undefined });
    const { child, done } = startLp(['fetch', base, '--engine', 'browser']);
    await expect.poll(() => seen.length, { timeout: 60_000 }).toBe(1);
    const started = descendantsOf(child.pid);
    expect(started.length).toBeGreaterThan(0);
    child.kill(signal);
    expect(await done).toMatchObject({ code, stdout: '' });
    await expect.poll(() => started.filter(isRunning), { timeout: 30_000 }).toEqual([]);
  });

  test('an attached browser lends its tab and its login, and keeps running', async () => {
    const { base } = await serve({ '/': { headers: { 'set-cookie': 'sid=1' }, body: html('<h1>Mine</h1>') } });
    const own = await startChromium();
    onTestFinished(own.close);
    await own.context.pages()[0].goto(base);
    const cdpEndpoint = own.http;
    for (let round = 0; round < 2; round++) {
      const browser = createBrowser({ cdpEndpoint });
      const [page] = await adoptOpenTabs(browser);
      await page.waitForSelector('h1', { timeout: 30_000 });
      const row = await browser.fetch(`${base}/echo`, { extract: { cookie: '#cookie' } });
      expect(row).toMatchObject({ engine: 'browser', data: { cookie: 'sid=1' } });
      await browser.close();
      await expect.poll(() => own.context.pages().length).toBe(1);
    }
  });

  test('it trusts the authority in NODE_EXTRA_CA_CERTS, and no other', async () => {
    const certificate = () => {
      const flags = '-x509 -newkey rsa:2048 -nodes -subj /CN=site -addext subjectAltName=IP:127.0.0.1 -keyout - -out -';
      return execFileSync('openssl', ['req', ...flags.split(' ')], { stdio: 'pipe' });
    };
    const pem = certificate();
    const server = createServer({ key: pem, cert: pem }, ({ url, headers }, response) =>
      url === '/'
        ? response.writeHead(302, { location: '/in', 'set-cookie': 'sid=1' }).end()
        : response.writeHead(200, { 'content-type': 'text/html' }).end(`<p>Hello ${headers.cookie}</p>`),
    );
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    const cwd = tempDir({ 'own.pem': pem, 'other.pem': certificate() });
    const args = ['fetch', `https://127.0.0.1:${server.address().port}`, '--engine', 'browser'];
    const trusting = (file) => startLp(args, { cwd, env: { NODE_EXTRA_CA_CERTS: file } }).done;
    expect(await trusting('own.pem')).toMatchObject({ code: 0, stdout: expect.stringContaining('Hello sid=1') });
    expect(await trusting('other.pem')).toMatchObject({ code: 2, stdout: '' });
  });

  test("an endpoint's key is not in the error", async () => {
    const dead = await serve({});
    dead.close();
    const { error } = await browserWith({ cdpEndpoint: `${dead.base.replace('http', 'ws')}/?key=hidden` }).fetch(
      dead.base,
    );
    expect(error.code).toBe('no_browser');
    expect(JSON.stringify(error)).not.toContain('hidden');
  });
});
