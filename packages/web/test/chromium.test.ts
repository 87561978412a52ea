// Selectors, styles, text and values, each compared with what Chromium gives for the same page.
import { type Browser, chromium, type Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { needs } from '../../../test/support/index.js';
import {
  controlValue,
  filterElements,
  isVisible,
  queryAll,
  resolveUrl,
  textOf,
  toHtml,
  visibleText,
} from '../src/read/index.js';
import { load, PAGE_URL, shadow, VIEWPORT } from './page.js';

const SELECTOR_PAGE = `<div id=Top class="a B" lang=en-GB dir=rtl><p id=p1 title="x y-z"> </p><p></p><span class="1x w:5"><b></b></span><p><a href=/x></a><a></a></p></div>
  <form><fieldset disabled><legend><input required></legend><input type=RADIO name=r checked><input type=radio name=r checked></fieldset>
  <select><option>a<optgroup disabled><option>b</select><input placeholder=p readonly><input type=radio name=s><button></button><button></button></form>
  <svg viewBox="0 0 1 1"><linearGradient/><a href=/y /></svg><details open></details><x-y contenteditable><i></i></x-y><progress></progress>
  <form><fieldset><input type=number min=2 value=1><input type=number max=2 value=1><input type=number min=2></fieldset><input type=range><input pattern=a value=b><input type=reset><input type=image></form>`;

const SELECTORS = String.raw`
  * ; P ; #top ; .b ; .\31 x ; .w\:5 ; [title~=x] ; [title|=x] ; [title$="Z" i] ; [type=radio] ; [class=""] ; *|p ; lineargradient ;
  linearGradient ; [viewBox] ; p + p ; p ~ p ; div > p a ; p~span>b ; :root ; :scope > body ; :empty ; :first-child ; :only-child ;
  :last-of-type ; :only-of-type ; :nth-child(2n + 1) ; :nth-last-child(-n+2) ; :nth-of-type(even) ; :nth-child(2 of p, .a) ;
  :is(p, :nonsense) ; :where(div p):not(:has(a)) ; :has(> b) ; :has(+ span b) ; :has(~ p > a) ; :has(div p) ; div:has(body p) ; :not(p, div *) ;
  :link ; :any-link ; :visited ; :checked ; :default ; :indeterminate ; :disabled ; :enabled ; :required ; :optional ; :read-write ;
  :read-only ; :placeholder-shown ; :valid ; :invalid ; :in-range ; :out-of-range ; :defined ; :open ; :lang(en) ; :dir(rtl) ; :target ; :focus ; p::before ; p /* note */ a ;
  p > ; > p ; p,,a ; #1 ; .1x ; [a=/b] ; [a=1] ; [a!=b] ; p < div ; :contains(a) ; :first ; :input ; :visible ; :matches(p) ; :nth-child(x) ;
  :not(:nonsense) ; ::nonsense ; svg|a ; p! ; $p ; p[title]b`
  .split(' ;')
  .map((selector) => selector.trim());

/** Each page is some CSS or markup that shows, hides or reshapes text. */
const STYLE_PAGES = {
  specificity: `<style>#a{display:block} p.x{display:none} p{display:block} :where(#c){display:none} :is(#z,.y){display:none} .y.y{display:block}</style>
    <p id=a class=x>a<p class=x>b<p id=c>c<p class=y>d`,
  importance: `<style>.a{display:none!important} .b{display:none} [hidden].c{display:flex}</style>
    <p class=a style="display:block">a<p class=b style="display:block">b<p class=a style="display:block ! IMPORTANT">c<p class=c hidden>d`,
  layers: `<style>@layer b,a; @layer a{#a{display:none} #c{display:block!important}} @layer b{p#a{display:block} #b{display:none} p.c{display:none!important}}
    .b{display:block}</style><p id=a>a<p id=b class=b>b<p id=c class=c>c`,
  media: `<style>@media (max-width:767.98px){.a{display:none}} @media screen and (min-width:48em){.b{display:none}} @media print{.c{display:none}}
    @media (600px <= width < 1300px){.d{display:none}} @media not all and (min-width:1400px){.e{display:none}} @media (nonsense), (prefers-color-scheme:dark){.f{display:none}}
    @media (min-width:calc(80rem + 1px)){.g{display:none}} @media (hover) and ((orientation:portrait) or (min-resolution:1dppx)){.h{display:none}}</style>
    <style media=print>p{display:none}</style><p class=a>a<p class=b>b<p class=c>c<p class=d>d<p class=e>e<p class=f>f<p class=g>g<p class=h>h`,
  supports: `<style>@supports (display:grid){.a{display:none}} @supports not (display:grid){.b{display:none}} @supports (-moz-appearance:none){.c{display:none}}
    @supports selector(:has(a)) and (color:red){.d{display:none}}</style><p class=a>a<p class=b>b<p class=c>c<p class=d>d`,
  nesting: `<style>.a{color:red; .b{display:none} &.c{display:none} > i{display:none} u &{display:none} @media (min-width:1px){b:first-child{display:none}}}
    @scope (.s){em{display:none}}</style><p class=a><b>b</b><s class=b>s</s><i>i</i>a<p class="a c">c</p><u><s class=a>u</s></u><p class=s><em>e</em><p><em>f</em>`,
  variables: `<style>:root{--d:none;--on: ;--loop:var(--loop)} .a{display:var(--d)} .b{--d:block} .c{display:var(--none,var(--d))} .d{display:var(--loop)}
    .e{display:var(--on) none} .f::after{--t:"x";content:var(--t)}</style><p class=a>a</p><div class=b><p class=a>b</div><p class=c>c<p class=d>d<p class=e>e<p class=a style="--d:flex">f`,
  errors: `<style><!-- .a{display:none;display:-ms-flexbox} .b,::-moz-selection{display:none} .c{*display:none;background:url(a;}/*b)} .d{content:"}";DISPLAY:NONE}
    /* .e{display:none} */ @unknown{.e{display:none}} .md\\:f{display:none} .\\32xl{display:none} .g{display:none</style>
    <p class=a>a<p class=b>b<p class=c>c<p class=d>d<p class=e>e<p class=md:f>f<p class=2xl>h<p class=g>g`,
  keywords: `<style>p{display:none} .a{display:revert} .b{all:unset} .c{display:inherit} div{visibility:hidden} b{visibility:initial}</style>
    <p class=a>a<p class=b>b<p class=c>c</p><div>d<b>e</b></div><section style="content-visibility:hidden"><i>f</i></section><p><b style="content-visibility:hidden"><i>g</i></b>`,
  sheets: `<link rel=stylesheet href=/css/main.css><link rel="alternate stylesheet" title=x href=/css/all.css><link rel=stylesheet href=/css/all.css disabled>
    <link rel=stylesheet href=/none.css><p class=a>a<p class=b>b<p class=c>c`,
  states: `<style>.m{display:none} :checked~.m,li:hover>.m,:target{display:block} div:has(.x){display:none}</style><ul><li><b class=m>a</b></ul><div><i class=x>b</i></div>
    <input type=checkbox checked><p class=m>c</p><details><summary>d</summary><p>e</details><dialog>f</dialog><div popover>g</div><video><p>h</video><p hidden=until-found>i`,
  shadows: `<style>b{display:none} x-a::part(p){display:none} #o{display:block}</style>
    <x-a>${shadow('<style>i{display:none} ::slotted(.s){display:none} :host(.h) u,x-a b{display:none}</style><b>a</b><i>b</i><s part="q p">c</s><u>d</u><slot></slot>')}<i>e</i><em class=s>f</em><em slot=none>g</em></x-a>
    <x-b>${shadow('<style>:host{display:none}</style>')}</x-b><x-b id=o>${shadow('<style>:host{display:none}</style>')}</x-b>`,
  text: `<div> a  <b> b </b> c<br> d <img> e</div><p>f<p style="text-transform:capitalize">g h<b>i</b> it's</p><pre> j\n  k</pre><div style="white-space:pre-line"> l \n m</div>
    <table><tr><td> n <td>o<tr><td><td>p</table><select><option> q<option>r</select> <button> s </button> t<div style="display:grid"><i>u</i><i>v</i></div>w<b style="float:left">x</b>`,
};
const SHEETS = {
  '/css/main.css':
    '@charset "utf-8"; @import url(inner.css) layer(x) screen; @import "all.css" print; .b{display:block}',
  '/css/inner.css': '@import "main.css"; p.a, p.b{display:none}',
  '/css/all.css': 'p{display:none!important}',
};

describe.skipIf(!needs('chromium'))('as in Chromium', () => {
  let browser: Browser;
  let page: Page;
  let current = '';
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: needs('chromium'), args: ['--disable-background-networking'] });
    page = await browser.newPage({ viewport: VIEWPORT });
    await page.route('**', (route) => {
      const url = route.request().url();
      const sheet = SHEETS[new URL(url).pathname];
      return route.fulfill(
        url === PAGE_URL
          ? { contentType: 'text/html; charset=utf-8', body: current }
          : { status: sheet ? 200 : 404, contentType: 'text/css', body: sheet ?? '' },
      );
    });
  });
  afterAll(() => browser?.close());

  async function open(html, doctype = '<!doctype html>') {
    current = doctype + html;
    await page.goto(PAGE_URL);
    return load(html, { sheets: SHEETS, doctype });
  }

  test.each(['<!doctype html>', ''])('selectors with doctype %j', async (doctype) => {
    const { root } = await open(SELECTOR_PAGE, doctype);
    const all = queryAll(root, '*');
    const ours = SELECTORS.map((selector) => {
      try {
        return `${selector}: ${queryAll(root, selector).map((element) => all.indexOf(element))}`;
      } catch {
        return `${selector}: invalid`;
      }
    });
    const theirs = await page.evaluate((selectors) => {
      const all = [...document.querySelectorAll('*')];
      return selectors.map((selector) => {
        try {
          return `${selector}: ${[...document.querySelectorAll(selector)].map((element) => all.indexOf(element))}`;
        } catch {
          return `${selector}: invalid`;
        }
      });
    }, SELECTORS);
    expect(ours).toEqual(theirs);
  });

  test.each(Object.entries(STYLE_PAGES))('styles: %s', async (name, html) => {
    const { root, $ } = await open(html);
    const theirs = await page.evaluate(() => {
      const within = (root) =>
        [...root.querySelectorAll('*')].flatMap((element) => [
          element,
          ...(element.shadowRoot ? within(element.shadowRoot) : []),
        ]);
      const shown = within(document).filter((element) => element.checkVisibility({ visibilityProperty: true }));
      return {
        shown: shown.map(
          (element) => `${element.localName} ${element.textContent} ${getComputedStyle(element).display}`,
        ),
        // biome-ignore lint/performance/useDomNodeTextContent: it is what visibleText stands for
        text: document.body.innerText,
      };
    });
    const within = (tree) =>
      filterElements(tree, () => true).flatMap((element) => [
        element,
        ...(element.shadow ? within(element.shadow) : []),
      ]);
    const shown = within(root).filter((element) => isVisible(element) && !/^(slot|option)$/.test(element.name));
    expect(
      shown.map((element) => `${element.name} ${textOf(element)} ${element.live.style.display ?? 'inline'}`),
    ).toEqual(theirs.shown);
    // innerText stays out of shadow roots.
    if (name !== 'shadows') expect(visibleText($('body'))).toBe(theirs.text);
  });

  test('the values of inputs', async () => {
    const inputs = [
      'value="a\nb"',
      'type=email multiple value=" a@b , c@d"',
      'type=number value=1e',
      'type=range',
      'type=range min=1 step=4 max=10 value=11',
      'type=color value=#ABCDEF',
      'type=date value=2023-02-29',
      'type=datetime-local value="2024-02-29 10:00:00"',
      'type=color value=#AbC',
      'type=color value="rgb(1, 2, 300)"',
      'type=week value=2023-W53',
      'type=week value=2020-W53',
      'type=checkbox',
      'type=file value=a',
    ];
    const { root } = await open(inputs.map((attributes) => `<input ${attributes}>`).join(''));
    expect(queryAll(root, 'input').map(controlValue)).toEqual(
      await page.$$eval('input', (all) => all.map(({ value }) => value)),
    );
  });

  test('URLs', async () => {
    const urls = [
      "/a|b^c[d]`{e}?f|g^h`{i}'#j|k^l`{m}",
      ' /a b\\é?é #é',
      '//EXAMPLE.test:80/../a/%2e%2e/b%7e%zz',
      "tel:+1 2'3?'",
      '',
      '?',
      '#',
    ];
    await open('');
    const theirs = await page.evaluate(
      (all) => all.map((href) => Object.assign(document.createElement('a'), { href }).href),
      urls,
    );
    expect(urls.map((url) => resolveUrl(url, PAGE_URL))).toEqual(theirs);
  });

  test.each([
    ['nesting past 512 levels', `${'<div>a'.repeat(520)}<br><!--c--><table><tr><td>b</table>${'</div>c'.repeat(20)}`],
    [
      'markup in a select',
      '<select><button>Pick</button><div><option><img alt=a><b>One</b><option>Two<hr></div></select>x',
    ],
    [
      'a select that is left open',
      '<table><tr><td><p><select><optgroup><option><i>a<optgroup><option>b</p><td>c<select><option>d<input>e<select><select>f</table>',
    ],
  ])('the tree of %s', async (_name, html) => {
    const { snapshot, $ } = await open(html);
    expect(toHtml(snapshot, $('body'))).toBe(await page.evaluate(() => document.body.outerHTML));
  });
});
