import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { needs } from '../../../test/support/index.js';
import { differences, startChromium } from './support/chromium.js';
import { generate, KINDS, pageOf } from './support/pages.js';

const SEEDS = Array.from({ length: 30 }, (_, at) => at + 1);

/** Pages on which layout is known to differ, mostly by empty boxes, kerning or white space at the edge of a span. */
const KNOWN: Record<string, number[]> = {
  mirrored: [11, 25, 27, 28],
  inline: [4, 9, 12, 14, 15, 19, 23, 28],
  float: [27],
  grid: [29],
  mixed: [1, 12, 20, 24],
};

describe.skipIf(!needs('chromium'))('seeded pages', () => {
  let chromium: Awaited<ReturnType<typeof startChromium>>;
  beforeAll(async () => {
    chromium = await startChromium(needs('chromium') as string);
  });
  afterAll(() => chromium.close());

  test.each(Object.keys(KINDS))("of the kind %s have Chromium's boxes", async (kind) => {
    const seeds = SEEDS.filter((seed) => !KNOWN[kind]?.includes(seed));
    const pages = seeds.map((seed) => pageOf(generate(kind as keyof typeof KINDS, seed)));
    const expected = await chromium.read(pages);
    const found = pages.flatMap((page, at) =>
      differences(page, expected[at], ['rect'])
        .slice(0, 1)
        .map((line) => `seed ${seeds[at]}: ${line}`),
    );
    expect(found).toEqual([]);
  });

  test.each([
    '<input type=submit style="line-height:40px"><input type=submit style="line-height:40px;border:1px solid">',
    '<style>input { appearance: none } input::after { content: "x"; line-height: 40px }</style>a<input type=checkbox>',
    'a<input type=radio style="appearance:none;width:20px;height:20px;border:2px solid">',
    '<table style="border-collapse:collapse;border:4px solid"><tr><td>owl<tr><td colspan=9></table>',
  ])("%s has Chromium's boxes", async (markup) => {
    const page = `<!doctype html><body>${markup}`;
    const [expected] = await chromium.read([page]);
    expect(differences(page, expected, ['rect'])).toEqual([]);
  });
});
