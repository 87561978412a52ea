// What scripts and actions get from layout. Each case runs on Chromium too, so every expected value is Chromium's.
import { createBrowser } from '@lp/core';
import { afterAll, describe, expect, test } from 'vitest';
import { html, needs, serve } from '../../../test/support/index.js';

const FRAME = 'await new Promise((done) => requestAnimationFrame(() => setTimeout(done, 30)))';
const PRELUDE = `const box = (of) => { const { x, y, width, height } = of.getBoundingClientRect(); return [x, y, width, height].map(Math.round) };
  const log = [];`;
const SCROLLER =
  '<div id=s style="height:100px;width:200px;overflow:auto"><div style="height:300px"></div><p id=p style="margin:0;height:20px"></p><div style="height:300px"></div></div>';

/** The header of a GIF file of this size is enough for a browser, with one pixel after it. */
function gif(width: number, height: number) {
  const body = Buffer.from('R0lGODlhAQABAIAAAAAAAP///ywAAAAAAQABAAACAUQAOw==', 'base64');
  body.writeUInt16LE(width, 6);
  body.writeUInt16LE(height, 8);
  return { headers: { 'content-type': 'image/gif' }, body };
}

const READS: [name: string, markup: string, script: string, expected: unknown][] = [
  [
    'offset and client members',
    '<div id=o style="position:relative;margin:10px;border:3px solid;padding:5px"><p id=p style="width:50%;border:2px solid;padding:4px">text</p></div>',
    'return [p.offsetParent.id, p.offsetLeft, p.offsetTop, p.offsetWidth, p.offsetHeight, p.clientLeft, p.clientWidth, p.getClientRects().length]',
    ['o', 5, 21, 634, 30, 2, 630, 1],
  ],
  [
    'used values',
    '<div id=g style="display:grid;grid-template-columns:1fr 3fr;width:400px"><p id=p style="margin:0 10%;transform:translateX(50%)"></p></div><b id=a style="position:absolute;right:10%;width:80px"></b>',
    'const [ofP, ofA] = [p, a].map((each) => getComputedStyle(each)); return [getComputedStyle(g).gridTemplateColumns, ofP.width, ofP.margin, ofP.transform, ofA.left]',
    ['100px 300px', '80px', '0px 10px', 'matrix(1, 0, 0, 1, 40, 0)', '1072px'],
  ],
  [
    'the rects of a range',
    '<p id=p style="margin:0;width:60px;font:20px/30px Courier">one two</p>',
    'const range = new Range(); range.setStart(p.firstChild, 1); range.setEnd(p.firstChild, 6); return [range.getClientRects().length, box(range)]',
    [2, [0, 3, 36, 53]],
  ],
  [
    'scrolling, its limits and its events',
    SCROLLER,
    `s.onscroll = () => log.push('at ' + s.scrollTop); s.scrollTop = 9999; log.push(s.scrollTop, s.scrollHeight);
      p.scrollIntoView({ block: 'center' }); log.push(box(p)[1]); ${FRAME}; return log`,
    [520, 620, 40, 'at 260'],
  ],
  [
    'a sticky header and a fixed box, after a jump to a fragment',
    '<h1 id=h style="position:sticky;top:5px;margin:0;height:30px"></h1><i id=f style="position:fixed;bottom:0;height:10px"></i><p id=p style="margin:2000px 0"></p><hr>',
    `location.hash = 'p'; ${FRAME}; return [scrollY, box(h)[1], box(f)[1]]`,
    [1320, 5, 710],
  ],
  [
    'the hit test',
    '<div id=a style="position:absolute;inset:0;z-index:1"></div><div id=b style="position:absolute;inset:0"></div><div style="position:fixed;inset:0;z-index:2;pointer-events:none"></div>',
    'return [document.elementsFromPoint(9, 9).map((each) => each.id || each.localName), document.elementFromPoint(-5, 0)]',
    [['a', 'b', 'html'], null],
  ],
  [
    'a ResizeObserver',
    '<p id=p style="width:100px;padding:5px"></p>',
    `new ResizeObserver(([entry]) => log.push([entry.contentRect.width, entry.borderBoxSize[0].inlineSize])).observe(p);
      ${FRAME}; p.style.color = 'red'; ${FRAME}; p.style.width = '40px'; ${FRAME}; return log`,
    [
      [100, 110],
      [40, 50],
    ],
  ],
  [
    'an IntersectionObserver',
    SCROLLER,
    `new IntersectionObserver(([entry]) => log.push([entry.isIntersecting, entry.intersectionRatio]), { root: s, rootMargin: '10px', threshold: [0, 1] }).observe(p);
      ${FRAME}; s.scrollTop = 200; ${FRAME}; s.scrollTop = 250; ${FRAME}; return log`,
    [
      [false, 0],
      [true, 0.5],
      [true, 1],
    ],
  ],
  [
    'images, by their files',
    '<img id=a src=/wide.gif style="display:block;width:50px"><img id=b srcset="/wide.gif 2x"><img id=c src=/missing.gif alt="">',
    'await a.decode(); await b.decode(); return [box(a), b.width, a.naturalWidth, c.naturalWidth]',
    [[0, 0, 50, 25], 100, 200, 0],
  ],
  [
    'a container query',
    '<style>@container (max-width: 300px) { p { height: 7px } }</style><div id=c style="container-type:inline-size"><p id=p></p></div>',
    `log.push(p.offsetHeight); c.style.width = '200px'; log.push(p.offsetHeight); return log`,
    [0, 7],
  ],
  [
    'a shadow tree, a frame and a modal dialog',
    `<div id=h><template shadowrootmode=open><div style="padding:9px"><slot></slot></div></template><p id=p style="margin:0;height:5px"></p></div>
      <iframe id=f srcdoc="<p>" style="width:250px"></iframe><dialog id=d style="width:100px;height:50px"></dialog>`,
    `d.showModal(); ${FRAME}; return [box(p), f.contentWindow.innerWidth, box(d), document.elementFromPoint(1, 1).id]`,
    [[9, 9, 1262, 5], 250, [571, 316, 138, 88], 'd'],
  ],
  [
    'shapes and text of SVG',
    '<svg width=200 height=100 viewBox="0 0 100 50" style="display:block"><g id=g transform="translate(10 5)"><circle id=c cx=10 cy=10 r=5 /><path id=p d="M20 0h30v40" fill="none" /></g><text id=t x=50 y=40 font-size=10 font-family=Courier text-anchor=middle>four</text></svg>',
    'return [box(c), g.getBBox().width, p.getTotalLength(), Math.round(t.getComputedTextLength()), Math.round(t.getBBox().x), document.elementFromPoint(40, 30).id]',
    [[30, 20, 20, 20], 45, 70, 24, 38, 'c'],
  ],
];

describe.each(['dom', 'browser'] as const)('on %s', (engine) => {
  if (engine === 'browser' && !needs('chromium')) return test.skip('needs Chromium');
  const browser = createBrowser({ engine });
  afterAll(() => browser.close());

  async function open(markup: string) {
    const site = await serve({ '/': html(`<body style="margin:0">${markup}`), '/wide.gif': gif(200, 100) });
    const [page, warnings] = [await browser.newPage(), [] as string[]];
    page.on((event) => event.type === 'warning' && warnings.push(event.text));
    await page.goto(site.base);
    return { page, site, warnings };
  }

  test.each(READS)('%s', async (_name, markup, script, expected) => {
    const { page, warnings } = await open(markup);
    expect(await page.evaluate(`(async () => { ${PRELUDE} ${script} })()`)).toEqual(expected);
    expect(warnings).toEqual([]);
  });

  test('a click scrolls to its target, lands on what is at the centre, and says where', async () => {
    const { page } =
      await open(`<div style="height:3000px"></div><div id=row style="display:flex;width:300px;height:40px">
      <a style="flex:1"></a><a id=middle style="flex:1"></a><a style="flex:1"></a></div><div style="height:3000px"></div>
      <script>row.onclick = (event) => { window.seen = [event.target.id, event.clientX, event.clientY, event.pageY, event.offsetX] }</script>`);
    await page.click('#row');
    expect(await page.evaluate('seen')).toEqual(['middle', 150, 360, 3020, 50]);
  });

  test('a click waits until its target is uncovered', async () => {
    const { page } = await open(
      `<button onclick="window.seen = veil.hidden">Go</button><div id=veil style="position:fixed;inset:0"></div>`,
    );
    await page.evaluate('void setTimeout(() => { veil.hidden = true }, 1500)');
    await page.click('button');
    expect(await page.evaluate('seen')).toBe(true);
  });

  test.concurrent('a covered element is refused', async () => {
    const { page } = await open('<button>Go</button><div id="veil" style="position:fixed;inset:0"></div>');
    await expect(page.click('button')).rejects.toMatchObject({
      code: 'not_actionable',
      message: expect.stringContaining('<div id="veil"> covers it'),
    });
  });

  test('the tree leaves out what is behind a modal dialog', async () => {
    const { page } = await open(
      '<button>Behind</button><dialog id=d><button>Front</button></dialog><script>d.showModal()</script>',
    );
    const tree = await page.tree();
    expect([tree.includes('Front'), tree.includes('Behind')]).toEqual([true, false]);
  });

  if (engine === 'browser') return;

  test('only a measurement that rests on what layout lacks would move the page up', async () => {
    const { page, warnings } = await open(
      `<p id=before>one</p><div id=odd style="writing-mode:vertical-rl">two</div><p id=after>three</p>`,
    );
    await page.evaluate(
      '[before.getBoundingClientRect().top, after.offsetWidth, after.getBoundingClientRect().height]',
    );
    expect(warnings).toEqual([]);
    await page.evaluate('after.offsetTop');
    expect(warnings.join()).toContain('writing-mode: vertical-rl');
  });

  test('an image is fetched only for a measurement that depends on it', async () => {
    const { page, site } = await open('<p id=before>one</p><img src=/wide.gif><p id=after>two</p>');
    const fetches = () => site.seen.filter(({ path }) => path === '/wide.gif').length;
    expect([await page.evaluate('before.offsetTop'), fetches()]).toEqual([16, 0]);
    expect([await page.evaluate('after.offsetTop'), fetches()]).toEqual([170, 1]);
  });
});
