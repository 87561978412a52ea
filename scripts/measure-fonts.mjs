// Writes the tables that layout measures text with: `node scripts/measure-fonts.mjs`.
// Needs Debian's chromium-headless-shell, fonts-liberation, fonts-dejavu-core and fontconfig.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { chromium } from 'playwright-core';

const OUTPUT = new URL('../packages/layout/src/text/faces.json', import.meta.url);
/** Text at this size measures in font units. */
const UNITS_PER_EM = 2048;
const ALL_STYLES = ['', 'bold', 'italic', 'bold italic'];
/** A style that is left out has the widths of the upright or the regular one. */
const FAMILIES = {
  'Liberation Sans': ALL_STYLES,
  'Liberation Serif': ALL_STYLES,
  'Liberation Mono': [''],
  'DejaVu Sans': ['', 'bold'],
  'DejaVu Serif': ['', 'bold'],
  'DejaVu Sans Mono': [''],
};

function codePointsOf(family) {
  const ranges = execFileSync('fc-match', ['--format=%{charset}', family], { encoding: 'utf8' }).split(' ');
  return ranges.flatMap((range) => {
    const [first, last = first] = range.split('-').map((hex) => Number.parseInt(hex, 16));
    return Array.from({ length: last - first + 1 }, (_, offset) => first + offset);
  });
}

/** Runs in Chromium. */
function measure({ font, codePoints }) {
  const context = new OffscreenCanvas(1, 1).getContext('2d');
  context.font = font;
  context.textRendering = 'optimizeLegibility';
  const widthOf = (text) => Math.round(context.measureText(text).width);

  const advances = [];
  let previous = { codePoint: -1 };
  for (const codePoint of codePoints) {
    const character = String.fromCodePoint(codePoint);
    const advance = /\p{Mn}/u.test(character) ? 0 : widthOf(character);
    if (codePoint !== previous.codePoint + 1) advances.push(`@${codePoint.toString(36)}`);
    advances.push(advance === previous.advance ? '' : advance.toString(36));
    previous = { codePoint, advance };
  }

  const kerned = [...Array.from({ length: 95 }, (_, offset) => String.fromCharCode(32 + offset)), ...'‘’“”'];
  const kerning = kerned
    .flatMap((left) => kerned.map((right) => [left + right, widthOf(left + right) - widthOf(left) - widthOf(right)]))
    .filter(([, change]) => change !== 0)
    .map(([pair, change]) => pair + change.toString(36));

  const { fontBoundingBoxAscent: ascent, fontBoundingBoxDescent: descent } = context.measureText('x');
  const probe = document.body.appendChild(document.createElement('div'));
  probe.style.font = font;
  probe.textContent = 'x';
  const lineGap = probe.offsetHeight - ascent - descent;
  probe.style.width = '1ex';
  const field = document.body.appendChild(document.createElement('input'));
  field.style.cssText = `font: ${font}; padding: 0; border: 0`;
  const [maxWidth, twoWide] = [1, 2].map((size) => Object.assign(field, { size }).offsetWidth);
  const widths = { averageWidth: twoWide - maxWidth, maxWidth, missingWidth: widthOf('\u65e5') };
  const metrics = { ascent, descent, lineGap, xHeight: probe.offsetWidth, ...widths };
  return { ...metrics, advances: advances.join(), kerning: kerning.join('\n') };
}

const browser = await chromium.launch({
  executablePath: process.env.CHROME_PATH ?? '/usr/bin/chromium-headless-shell',
});
const page = await browser.newPage();
const faces = {};
for (const [family, styles] of Object.entries(FAMILIES))
  for (const style of styles)
    faces[`${family} ${style}`.trim()] = await page.evaluate(measure, {
      font: `${style} ${UNITS_PER_EM}px "${family}"`,
      codePoints: codePointsOf(family),
    });
await browser.close();
writeFileSync(OUTPUT, `${JSON.stringify(faces, null, 2)}\n`);
