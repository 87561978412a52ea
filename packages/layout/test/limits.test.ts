import { expect, test } from 'vitest';
import { open } from './support/open.js';

const page = (odd: string) =>
  open(
    `<!doctype html><p id=before>one</p><div id=around><div id=odd style="${odd}"><p id=inside>two</p></div></div><p id=after>three</p>`,
  );

/** The measurements that are in doubt, as `id aspect`. */
function doubtsOn({ layout, byId }: ReturnType<typeof open>) {
  return ['before', 'around', 'inside', 'after'].flatMap(
    (id) =>
      (['width', 'size', 'position'] as const)
        .find((aspect) => layout.lackIn(byId(id), aspect))
        ?.replace(/^/, `${id} `) ?? [],
  );
}

test.each([
  ['', []],
  ['writing-mode: vertical-rl', ['around size', 'inside width', 'after position']],
  ['writing-mode: vertical-rl; width: 50px; height: 50px', ['inside width']],
  ['writing-mode: vertical-rl; position: absolute', ['inside width']],
  ['transform: rotateY(30deg)', ['inside position']],
])('doubt from "%s" goes only where sizes do', (odd, expected) => {
  expect(doubtsOn(page(odd))).toEqual(expected);
});

test('a lack names its property and value', () => {
  const { layout, byId } = page('zoom: 2');
  expect(layout.lackIn(byId('after'), 'position')?.feature).toBe('zoom: 2');
});

test.each([
  ['a far grid line', '<div style="display:grid"><p id=p style="grid-area: 99999999 / 99999999">x</p></div>'],
  ['a wide span', '<table><tr><td colspan=99999999 rowspan=99999999><p id=p>x</p></table>'],
  ['many columns', '<div style="columns: 99999999; column-gap: 0"><p id=p>x</p></div>'],
  ['a huge size', '<p id=p style="width: 1e30px; margin: -1e30px">x</p>'],
])('%s gives finite boxes', (_name, html) => {
  const { layout, byId } = open(`<!doctype html>${html}`);
  expect(Object.values(layout.boundingRect(byId('p'))).every(Number.isFinite)).toBe(true);
});

test('boxes nested too deep for the stack are a lack, and no crash', () => {
  const { layout, byId } = open(`<!doctype html>${'<div style="display:flex">'.repeat(500)}<p id=p>x`);
  expect(layout.lackIn(byId('p'), 'size')?.feature).toContain('nested');
});
