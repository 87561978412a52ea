import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { checkSelector, optionsOf, queryAll, textOf, uniqueSelector } from '../src/read/index.js';
import { setLive, setUserState } from '../src/tree/mutate.js';
import { load, shadow } from './page.js';

describe('queries', () => {
  const html = `<x-a id=host>${shadow('<p>shadow</p>')}<p>child</p></x-a><iframe id=pay srcdoc="<p>frame"></iframe>
    <template><p>template</template><p>light`;
  const texts = async (selector) => queryAll((await load(html)).root, selector).map(textOf);

  test('take the light tree first, then shadow roots and frames, and no template', async () => {
    expect(await texts('p')).toEqual(['child', 'light', 'shadow', 'frame']);
  });

  test('cross from a host or frame to its content', async () => {
    expect(await texts('#pay p')).toEqual(['frame']);
    expect(await texts('#host > p')).toEqual(['child', 'shadow']);
    expect(await texts('#host:host > p')).toEqual(['shadow']);
  });

  test('see live state', async () => {
    const { root, $ } = await load(
      '<p><input id=a type=checkbox checked><input id=b type=checkbox></p><x-a id=c></x-a>',
    );
    setLive($('#a'), { checked: false });
    setUserState(root, 'hovered', $('#a'));
    setLive($('#b'), { checked: true });
    setUserState(root, 'focused', $('#b'));
    const found = (selector) => queryAll(root, selector).map(({ name, attribs }) => attribs.id ?? name);
    expect([':checked', ':focus', 'body :hover', 'body :focus-within', ':not(:defined)'].map(found)).toEqual([
      ['b'],
      ['b'],
      ['p', 'a'],
      ['p', 'b'],
      ['c'],
    ]);
  });

  test.each([
    ['a:contains("x")', 'cannot match text'],
    ['//a[@id]', 'XPath'],
    ['> li', ':scope'],
    ['li:eq(2)', ':nth-child'],
    ['#1', '[id="1"]'],
    ['', 'querySelector'],
    [':not('.repeat(3000), 'querySelector'],
  ])('refuse selector %# with a hint', (selector, hint) => {
    expect(() => checkSelector(selector)).toThrow(
      expect.objectContaining({ code: 'bad_selector', hint: expect.stringContaining(hint) }),
    );
  });
});

test.each([
  ['<option>S<option>M<option selected>L', [2]],
  ['<option selected>S<option selected>M', [1]],
  ['<optgroup disabled><option>S</optgroup><option>M', [1]],
])('the chosen option of %s', async (options, chosen) => {
  const { $ } = await load(`<select>${options}</select>`);
  expect(optionsOf($('select')).flatMap(({ selected }, index) => (selected ? index : []))).toEqual(chosen);
});

describe('uniqueSelector', () => {
  test.each([
    ['<button it id=save></button>', '#save'],
    ['<input it id=":r1:" name=email><input>', 'input[name="email"]'],
    [
      '<button it id=ember1234 class="css-1q2w3e Button_root__a1B2c active buy"></button><button></button>',
      'button.buy',
    ],
    ['<input type=radio name=size value=s><input it type=radio name=size value=l>', 'input[name="size"][value="l"]'],
    ['<form id=a><input name=q></form><form id=b><p><input it name=q></form>', '#b input[name="q"]'],
    ['<ul id=list><li><p><b class=x></b><li><p><b it class=x></b></ul>', '#list > li:nth-of-type(2) b.x'],
    ['<a it aria-label=\'Say "hi"\'></a><a></a>', 'a[aria-label="Say \\"hi\\""]'],
  ])('%s', async (html, selector) => {
    const { snapshot, $ } = await load(html);
    expect(uniqueSelector($('[it]'), snapshot)).toBe(selector);
  });

  test('picks each element of any page alone', async () => {
    const pieces = [
      '<div>',
      '</div>',
      '<p class=a>',
      '<b id=x>',
      '</b>',
      '<o:p id="1 2">',
      '<svg><linearGradient/></svg>',
      '<template shadowrootmode=open>',
      '</template>',
      '<iframe srcdoc="<div><p class=a>"></iframe>',
    ];
    const property = fc.asyncProperty(
      fc.array(fc.constantFrom(...pieces), { maxLength: 14, size: 'max' }),
      async (parts) => {
        const { snapshot, root } = await load(parts.join(''));
        for (const element of queryAll(root, '*')) {
          const selector = uniqueSelector(element, snapshot);
          const found = queryAll(root, selector);
          expect(found.length === 1 && found[0] === element, selector).toBe(true);
        }
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 150 });
  });
});
