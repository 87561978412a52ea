// A person at a real window: the input comes from the X server, as from a mouse and a keyboard.
// Nothing is typed into the address bar, which drops letters on a busy machine and then goes to a search engine.
import { describe, expect, test } from 'vitest';
import { html, needs, start } from '../../../../test/support/index.js';
import { PASSWORD, POLL, serveShop, workspace } from './support.js';

describe.skipIf(!needs('Xvfb') || !needs('xdotool') || !needs('chromium'))('by showing', () => {
  test('clicks, typing and navigations are recorded across frames and pages, without the password', async () => {
    const site = await serveShop({
      '/gift': html(
        '<h1>Gift</h1><iframe id="wrap" width="500" height="300"></iframe><script>wrap.src = location.origin.replace("127.0.0.1", "localhost") + "/frame"</script>',
      ),
      '/frame':
        html(`<form action="/echo" method="post" target="_top"><label id="bow"><input type="checkbox" name="bow" hidden>Bow</label>
        <input type="checkbox" name="card"><input name="note"><div id="menu">More <button><b>Send</b></button></div></form>
        <style>#menu button { display: none } #menu:hover button { display: inline }</style>`),
    });
    const { output } = start(needs('Xvfb'), ['-displayfd', '1', '-screen', '0', '1280x900x24', '-nolisten', 'tcp']);
    await expect.poll(() => output.stdout, POLL).toMatch(/\d\n/);
    const env = { DISPLAY: `:${output.stdout.trim()}` };
    const { ok, log, read, everythingKept } = workspace({}, env);
    const xdotool = async (...args) =>
      expect(await start(needs('xdotool'), args.map(String), { env }).done).toMatchObject({ code: 0 });
    async function clickOn(locator, button = ['click', 1]) {
      const where = `const box = await ${locator}.boundingBox();
        const [left, top] = await page.evaluate(() => [screenX + (outerWidth - innerWidth) / 2, screenY + outerHeight - innerHeight - (outerWidth - innerWidth) / 2]);
        [left + box.x + box.width / 2, top + box.y + box.height / 2].map(Math.round)`;
      await xdotool('mousemove', ...JSON.parse(await ok('exec', where)), ...button);
    }
    const recorded = (action, count = 1) =>
      expect.poll(() => log('actions').filter((entry) => entry.action === action).length, POLL).toBe(count);
    const isAt = (path) =>
      expect.poll(() => ok('snapshot', '--no-screenshot'), POLL).toContain(`URL: ${site.base}${path}`);
    const inFrame = (selector) => `page.frameLocator('iframe').locator('${selector}')`;

    await ok('open', site.base, '--headed', '--allow-hosts', '127.0.0.1,localhost');
    await clickOn("page.getByLabel('User')");
    await recorded('click');
    await xdotool('type', `ada\t${PASSWORD}\n`);
    await isAt('/home');
    await ok('save', 'shop');
    await clickOn("page.getByRole('link')");
    await isAt('/gift');
    await recorded('click', 2);
    // A step back just after a click counts as the page's own.
    await expect.poll(() => Date.now() - Date.parse(log('actions').at(-1).ts), POLL).toBeGreaterThan(1500);
    await xdotool('key', 'alt+Left');
    await recorded('back');
    await isAt('/home');
    await xdotool('key', 'alt+Right');
    await recorded('forward');
    await clickOn(inFrame('#bow'));
    await recorded('click', 3);
    await clickOn(inFrame('[name=card]'));
    await recorded('setChecked');
    await xdotool('type', '\t`${hi}` "you"');
    await expect.poll(() => log('actions').at(-1).value, POLL).toBe('`${hi}` "you"');
    await clickOn(inFrame('#menu'), []);
    await clickOn(inFrame('b'));
    await expect.poll(() => site.writes().length, POLL).toBe(2);
    await recorded('click', 4);

    expect(
      log('actions')
        .slice(1)
        .map(({ source }) => source),
    ).not.toContain('agent');
    await ok('codegen', '--out', 'gift.lp');
    expect(read('gift.lp').replaceAll(site.base, 'SITE')).toMatchInlineSnapshot(`
      "GOTO SITE
      TYPE 'input[name="user"]' 'ada'
      TYPE 'input[name="word"]' '$LP_PASSWORD'
      PRESS 'input[name="word"]' 'Enter'
      CLICK 'a[href="/gift"]'
      BACK
      FORWARD
      CLICK '#wrap #bow'
      CHECK '#wrap input[name="card"]'
      TYPE '#wrap input[name="note"]' '\`\${hi}\` "you"'
      HOVER '#wrap #menu'
      CLICK '#wrap button'
      "
    `);
    await ok('codegen', '--out', 'gift.ts', '--validate');
    const bodies = site.writes().map(({ body }) => body);
    expect(bodies.slice(2)).toEqual(bodies.slice(0, 2));
    expect(everythingKept() + read('gift.ts')).not.toContain('horse');
    expect(await ok('fetch', `${site.base}/home`, '--auth', 'shop')).toContain('Kettle');
  });
});
