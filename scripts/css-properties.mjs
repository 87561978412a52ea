// Asks Chromium which CSS properties it has, and writes packages/web/src/css/properties.json.
// Usage: node scripts/css-properties.mjs PATH_OF_CHROMIUM
import { writeFileSync } from 'node:fs';
import { chromium } from 'playwright-core';

/** Runs in the page. */
function survey() {
  const parent = document.body.appendChild(document.createElement('div'));
  const child = parent.appendChild(document.createElement('x-child'));
  const { style } = document.createElement('div');
  const names = Object.keys(style)
    .filter((member) => member !== 'cssFloat')
    .map((member) => member.replace(/^webkit|[A-Z]/g, '-$&').toLowerCase())
    .filter((name) => name !== 'all' && CSS.supports(name, 'initial'));

  const samples =
    `7px|7|0.5|7s|red|"x"|url(x)|--x|"abcd" 1|"a" "b"|1px 1px red|none|auto|hidden|normal|center|right|both|
    italic|uppercase|rtl|collapse|bottom|inside|nowrap|balance|break-all|break-word|anywhere|dark|vertical-rl|upright|pointer|
    hide|small-caps|condensed|evenodd|round|stroke|all|pixelated|optimizespeed|linearrgb|under|over|dot|red red|disc|exact|
    tabular-nums|jis78|sub|text|compact|inert|after|visual|read-write|manual|historical-forms|space-all|no-autospace|
    allow-keywords|standard|middle|preserve`.split(/\s*\|\s*/);
  const computed = (element, name) => getComputedStyle(element).getPropertyValue(name);
  const isInherited = (name, initial) =>
    samples.some((sample) => {
      parent.style.cssText = `display: none; ${name}: ${sample}`;
      return computed(child, name) !== initial;
    });

  const table = { inherited: {}, reset: {}, shorthands: {}, aliases: {} };
  for (const name of names) {
    style.cssText = `${name}: initial`;
    const longhands = [...style].join(' ');
    const twin = Object.keys(table.shorthands).find((other) => table.shorthands[other] === longhands);
    if (twin) table.aliases[name] = twin;
    else if (style.length > 1) table.shorthands[name] = longhands;
    else if (style[0] !== name) table.aliases[name] = style[0];
    else {
      parent.style.cssText = 'display: none';
      const initial = computed(child, name);
      const followsColor = name !== 'color' && initial === computed(child, 'color');
      const kind = isInherited(name, initial) ? 'inherited' : 'reset';
      parent.style.cssText = 'display: none; color: red';
      table[kind][name] = followsColor && computed(child, name) !== initial ? 'currentcolor' : initial;
    }
  }
  return table;
}

const browser = await chromium.launch({ executablePath: process.argv[2] });
const page = await browser.newPage();
await page.setContent('<!doctype html><body>');
const table = await page.evaluate(survey);
await browser.close();
writeFileSync(
  new URL('../packages/web/src/css/properties.json', import.meta.url),
  `${JSON.stringify(table, null, 2)}\n`,
);
