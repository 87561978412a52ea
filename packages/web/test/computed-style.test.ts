// Computed values, compared with Chromium's. Nothing is rendered there, so that it gives no used values.
import { type Browser, chromium, type Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { needs } from '../../../test/support/index.js';
import { dashed, LONGHANDS } from '../src/css/properties.js';
import { Styles } from '../src/css/styles.js';
import { VALUE_TYPES } from '../src/css/value-types.js';
import { filterElements } from '../src/read/index.js';
import { load, shadow, VIEWPORT } from './page.js';

/** These are written as they were declared, or wait for a box. The typed values have tests of their own. */
const UNWRITTEN = /^(?:min-|transform$|counter-|grid-template-|content$)/;
const PROPERTIES = [
  ...Object.keys(VALUE_TYPES).map(dashed),
  ...[...LONGHANDS.keys()].filter((name) => /^(?:transition|animation|background|text-decoration)-|radius$/.test(name)),
  ...['color', 'box-shadow', '-webkit-border-horizontal-spacing', '--x'],
].filter((name) => !UNWRITTEN.test(name));

const TAGS =
  `a abbr address article aside b bdi bdo big blockquote button canvas center cite code data dd del details dfn
  dialog dir div dl dt em embed fieldset figcaption figure font footer form h1 h2 h3 h4 h5 h6 header hgroup i iframe ins kbd
  label legend li main map mark menu meter nav nobr object ol output p picture pre progress q rt ruby s samp search section
  select slot small span strike strong sub summary sup textarea time tt u ul var video`.split(/\s+/);
const INPUTS = 'text search number password checkbox radio range file image color date submit button hidden'.split(' ');
const styled = (list: string) =>
  list
    .split('|')
    .map((css) => `<div style='${css}'><span></span></div>`)
    .join('');

const PAGES = {
  'elements with no styles': `${TAGS.map((tag) => `<${tag}></${tag}>`).join('')}<hr><img><br>`,
  controls: `${INPUTS.map((type) => `<input type=${type}>`).join('')}<select multiple><optgroup><option></select><dialog open></dialog><p popover>`,
  'lists and tables': `<ul><li><ol type=A><li><ul><li></ul></ol></ul><details open><summary></summary></details><pre><code><small></small></code></pre>
    <table border=2 cellpadding=4 cellspacing=0 width=50% align=center><caption></caption><tr valign=top align=right><th><td nowrap height=9 bgcolor=red></table><table><tr><th><td></table>`,
  hints: `<img width=10 height=20 align=left hspace=3 border=1><font size=+2 face="Courier New" color=#123><b></b></font><div align=center dir=rtl><ul></ul></div><h2 align=right></h2><iframe frameborder=0 width=9></iframe>`,
  lengths:
    styled(`margin:1em auto 2rem|padding:1px 5%;padding:-1px|width:calc(50% - 2em);height:10vh|inset:1pt 2mm;position:absolute;float:left|
    width:clamp(10px,5vw,3em);max-width:-webkit-fill-available|font-size:150%;line-height:120%;text-indent:2em|line-height:1.5;letter-spacing:.1em|
    direction:rtl;margin-inline:1px 2px;margin-left:3px;padding-block-start:4px;inline-size:5px|width:10;height:calc(1px+2px);top:round(up,7px,5px)|
    z-index:2147483648;order:1.5;opacity:150%|overflow:hidden visible|font:bold 2em/2 monospace|font-family:monospace;font-size:2em|font-size:small;font-weight:lighter`),
  shorthands:
    styled(`border:2.5px solid;border-left:none|border-width:1px 2px;border-style:dashed none|flex:1;flex-flow:wrap column|flex:0 0 auto|flex:2 10px|
    display:grid;gap:1px 2px;place-items:center end;grid-area:a|grid-column:1/span 2;grid-row:-1|font:italic small-caps 700 12px/14px "A B",serif|list-style:none|list-style:inside square|
    white-space:pre-line|columns:2 10em|transition:opacity .3s ease-in 1s,top 20ms|animation:1s infinite spin linear both|border-radius:1px 2px/3px|
    background:#FFF url(data:,) no-repeat 1px 50%/cover|text-decoration:underline dotted red|container:card/inline-size|all:initial;display:inline flex|aspect-ratio:16/9`),
  colours: styled(
    `color:hsl(120 50% 50%/.3)|color:#f008;background-color:currentcolor|color:RED;color:nonsense|box-shadow:inset 0 1px,0 0 1px #000|color:oklch(50% .1 20)`,
  ),
  variables: `<style>@property --p{syntax:"*";inherits:false;initial-value:3px} div{--p:5px} span{top:var(--p)}</style>${styled(`--x:1px 2px;margin:var(--x)|
    --x:a;width:1px;width:var(--x)|--x:var(--x);height:var(--x,2px)|--x: 2 ;width:calc(var(--x)*1px);height:var(--x)px|padding:env(safe-area-inset-top,9px)`)}`,
  'layers and importance': `<style>@layer a,b;@layer a{p{top:1px!important;left:1px;right:1px}}@layer b{p{top:2px!important;left:2px;right:revert-layer}}
    p{top:3px!important;margin:0;margin-top:revert;& b{top:4px}} @supports (gap:1px) and (not (gap:a)){b{left:1px}}
    @container style(--x:1){b{right:2px}} @container (width>1px){b{bottom:1px}}</style><p style="--x:1"><b></b>`,
  'shadow trees': `<style>div{top:1px;left:1px!important} ::part(a){top:3px}</style><div>${shadow('<style>:host{top:2px;left:2px!important} ::slotted(b){top:4px} slot{color:red}</style><slot></slot>')}<b></b></div>`,
};

describe.skipIf(!needs('chromium'))('computed style', () => {
  let browser: Browser;
  let page: Page;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: needs('chromium') });
    page = await browser.newPage({ viewport: VIEWPORT });
  });
  afterAll(() => browser?.close());

  const cases = Object.entries(PAGES).map(([name, html]) => ({ name, html, doctype: '<!doctype html>' }));
  cases.push({
    name: 'quirks mode',
    html: '<b><table><tr><td style="width:10;color:f00"></table></b><form><input></form>',
    doctype: '',
  });

  test.each(cases)('$name', async ({ html, doctype }) => {
    const markup = `<body style="display:none">${html}`;
    await page.setContent(doctype + markup);
    const expected = await page.$$eval(
      'xpath=//body//*',
      (elements, names) =>
        elements.map((element) => names.map((name) => getComputedStyle(element).getPropertyValue(name))),
      PROPERTIES,
    );
    const { root, $ } = await load(markup, { doctype });
    const styles = new Styles(root, { viewport: VIEWPORT, sheetAt: () => undefined });
    const elements = filterElements($('body'), () => true);
    const differences = elements.flatMap((element, at) =>
      PROPERTIES.flatMap((name, index) => {
        const [actual, wanted] = [styles.styleOf(element).text(name), expected[at][index]];
        return actual === wanted
          ? []
          : `${element.name} ${Object.values(element.attribs)} ${name}: ${actual}, not ${wanted}`;
      }),
    );
    expect(elements).toHaveLength(expected.length);
    expect(differences).toEqual([]);
  });
});
