import { DEFAULT_LIMITS } from '@lp/base/limits';
import { BLOCK } from '@lp/layout/modes/block';
import { Box } from '@lp/layout/tree/box';
import { parseHtml } from '@lp/web/html/parse';
import { filterElements, isText } from '@lp/web/read/walk';
import { insert, remove, setAttribute, setData } from '@lp/web/tree/mutate';
import { createElement, createText } from '@lp/web/tree/nodes';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { open } from './support/open.js';
import { Dice, generate, KINDS, pageOf } from './support/pages.js';

const SEEDS = 6;
const HTML = 'http://www.w3.org/1999/xhtml';
const isMovable = ({ name }) => name === 'div' || name === 'span' || name === 'p';

/** Makes the same change to any copy of a page. */
function change(page: ReturnType<typeof open>, seed: number, styles: string[]) {
  const dice = new Dice(seed);
  const elements = page.elements().slice(3);
  const [one, other] = [dice.pick(elements), dice.pick(elements)];
  const text = one.children.find(isText);
  const contains = (outer, inner) => inner === outer || (inner.parent && contains(outer, inner.parent));
  const kind = dice.int(0, 6);
  if (kind === 0 && text) setData(text, 'some other words '.repeat(dice.int(0, 4)));
  else if (kind === 1 && elements.length > 3 && one !== elements[0]) remove(one);
  else if (kind === 2 && isMovable(one) && isMovable(other) && !contains(one, other))
    insert(other, one, dice.chance(0.5) ? other.firstChild : null);
  else if (kind === 3 && isMovable(one)) {
    const added = createElement('div', HTML);
    insert(added, createText('added'));
    insert(dice.chance(0.5) ? one : page.elements()[2], added);
  } else if (kind === 4)
    setAttribute(
      one,
      'style',
      dice.pick([
        'display:none',
        'display:contents',
        'position:absolute',
        'position:absolute;top:9px;left:0',
        'font-size:22px',
        '',
      ]),
    );
  else
    setAttribute(
      one,
      one.name === 'td' && dice.chance(0.5) ? 'colspan' : 'style',
      one.name === 'td' ? '2' : dice.pick(styles),
    );
}

const readings = ({ layout, elements }: ReturnType<typeof open>) =>
  elements().map((element) => [element.name, layout.clientRects(element), layout.scrollSize(element)]);

afterEach(() => void vi.restoreAllMocks());

describe('a layout that follows changes', () => {
  test.each(Object.keys(KINDS))('equals a fresh one on %s pages', (kind) => {
    for (let seed = 1; seed <= SEEDS; seed++) {
      const html =
        pageOf(generate(kind as keyof typeof KINDS, seed)) + '<p>one of many</p>\n'.repeat(seed % 2 ? 0 : 12);
      const styles = filterElements(parseHtml(html, 'about:blank', DEFAULT_LIMITS), isMovable).map(
        ({ attribs }) => attribs.style ?? '',
      );
      const [followed, fresh] = [open(html), open(html)];
      for (let step = 0; step < 8; step++) {
        readings(followed);
        for (const page of [followed, fresh]) change(page, seed * 100 + step, styles);
      }
      expect(readings(followed), `seed ${seed}`).toEqual(readings(fresh));
    }
  });

  test.each(Object.keys(KINDS))(
    'gives the same sizes from a part of the layout as from all of it, on %s pages',
    (kind) => {
      for (let seed = 1; seed <= SEEDS; seed++) {
        const html = pageOf(generate(kind as keyof typeof KINDS, seed));
        const whole = open(html);
        const dice = new Dice(seed);
        const part = open(html);
        for (const [aspect, side] of [
          ['width', 'width'],
          ['width', 'width'],
          ['size', 'height'],
        ] as const) {
          const at = dice.int(0, whole.elements().length - 1);
          const element = part.elements()[at];
          const size = part.layout.reading(element, aspect, () => part.layout.offsetRect(element)[side]);
          expect(size, `seed ${seed}, element ${at}`).toBe(whole.layout.offsetRect(whole.elements()[at])[side]);
        }
        expect(readings(part), `seed ${seed}`).toEqual(readings(whole));
      }
    },
  );

  test('does the same work for each row that is added and measured, however many there are', () => {
    const { layout, byId } = open('<!doctype html><div id=list></div>');
    const workFor = (rows: number) => {
      const reads = vi.spyOn(Box.prototype, 'marginWidth', 'get');
      for (let row = 0; row < rows; row++) {
        const added = createElement('p', HTML);
        insert(added, createText('row'));
        insert(byId('list'), added);
        expect(layout.offsetRect(added).height).toBe(18);
      }
      const { length } = reads.mock.calls;
      reads.mockRestore();
      return length;
    };
    const [, early, , late] = [20, 10, 100, 10].map(workFor);
    expect(late).toBe(early);
  });

  test('lays out only the box that changed, and its ancestors', () => {
    const { layout, byId } = open(`<!doctype html>${'<p>words</p>'.repeat(200)}<p id=last>words</p>`);
    expect(layout.offsetRect(byId('last')).height).toBe(18);
    const layOut = vi.spyOn(BLOCK, 'layOut');
    setAttribute(byId('last'), 'style', 'padding: 5px');
    expect(layout.offsetRect(byId('last')).height).toBe(28);
    expect(layOut.mock.calls.map(([box]) => box.element?.name)).toEqual([undefined, 'html', 'body', 'p']);
  });

  test('takes no exponential time over nested flex containers', () => {
    const directions = Array.from({ length: 40 }, (_, depth) => (depth % 2 ? 'row' : 'column'));
    const { layout, byId } = open(
      `<!doctype html>${directions.map((each) => `<div style="display:flex;flex-direction:${each}"><p>x</p>`).join('')}<p id=deep>x`,
    );
    const layOut = vi.spyOn(BLOCK, 'layOut');
    expect(layout.offsetRect(byId('deep')).height).toBe(18);
    expect(layOut.mock.calls.length).toBeLessThan(2000);
  });
});
