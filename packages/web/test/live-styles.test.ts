import fc from 'fast-check';
import { expect, test } from 'vitest';
import { declarationsIn } from '../src/css/declaration-list.js';
import { LiveStyles } from '../src/css/live-styles.js';
import { longhandsOf, propertyNamed, propertyNames } from '../src/css/properties.js';
import { forgetSharedStyles } from '../src/css/shared.js';
import { Styles } from '../src/css/styles.js';
import { findDeep } from '../src/read/index.js';
import { adopt, insert, remove, setAttribute, setLive } from '../src/tree/mutate.js';
import { createElement, createText } from '../src/tree/nodes.js';
import { load, shadow, VIEWPORT } from './page.js';

const OPTIONS = { viewport: VIEWPORT, sheetAt: () => undefined };

async function live(html: string) {
  const page = await load(html);
  const styles = new LiveStyles(page.root, OPTIONS);
  adopt(page.root, page.root);
  page.root.watchers = [styles.watch];
  return { ...page, styles };
}

const PAGE = `<style>.a{font-size:2em;--v:1px} .a>p{top:1px} .b+*{left:1px} .b~* p{left:2px} p:last-child{top:inherit} :nth-child(2) b{top:2px}
  div:has(.b){display:flex} :empty{width:var(--v,2px)} [title] b::before{content:"x";top:3px} :checked+p{height:1em} #a b{color:red} [title=b] p,[class^=b] b{height:2px}
  @container style(--v:1px){b{right:1px}}</style><div><p><b></b></p><input type=checkbox><p></p></div>
  <div>${shadow('<style>:host(.a) slot{font-size:3px} ::slotted(.b){top:5px}</style><p><slot name=a></slot></p><slot></slot>')}<p><b></b></p><b></b></div>`;
const PROPERTIES = ['font-size', 'top', 'left', 'right', 'width', 'height', 'display', 'color'];

const CHANGES = [
  ...['class', 'id', 'title', 'slot'].flatMap((name) =>
    ['a', 'b', undefined].map((value) => (element) => setAttribute(element, name, value)),
  ),
  ...['top:9px', 'display:grid', '--v:3px', 'font-size:50%', undefined].map(
    (css) => (element) => setAttribute(element, 'style', css),
  ),
  ...['p', 'b', 'slot'].map(
    (name) => (element) => insert(element, createElement(name, element.namespace), element.firstChild),
  ),
  (element) => insert(element, createText(element.name === 'style' ? 'b{height:7px}' : 'x')),
  (element) => setLive(element, { checked: !element.live?.checked }),
  (element) => /^(?:html|body)$/.test(element.name) || remove(element),
  (element) => element.firstChild && insert(element, element.firstChild),
];

test('styles after any changes are those of a fresh cascade, and each change is told', async () => {
  const step = fc.tuple(fc.nat(), fc.constantFrom(...CHANGES), fc.boolean());
  const property = fc.asyncProperty(fc.array(step, { minLength: 5, maxLength: 15 }), async (steps) => {
    const { root, styles } = await live(PAGE);
    const all = () => {
      const elements = [];
      findDeep(root, (element) => void elements.push(element));
      return elements;
    };
    const read = (source) =>
      all().map((element) =>
        [source.styleOf(element), source.pseudoStyleOf(element, 'before')].map((style) =>
          PROPERTIES.map((name) => style?.text(name)),
        ),
      );
    read(styles);
    for (const [at, change, reads] of steps) {
      change(all()[at % all().length]);
      if (!reads) continue;
      const actual = read(styles);
      forgetSharedStyles();
      expect(actual).toEqual(read(new Styles(root, OPTIONS)));
    }
  });
  await fc.assert(property, { seed: 1, numRuns: Number(process.env.LP_PROPERTY_RUNS ?? 200) });
});

test('a change restyles only what it reaches', async () => {
  const { $, styles } = await live('<style>.on b{color:red}</style><div><p><b></b></p></div>');
  const restyled = [];
  styles.onRestyle = ({ name }) => restyled.push(name);
  styles.styleOf($('b'));
  setAttribute($('div'), 'style', 'left:1px');
  setAttribute($('p'), 'class', 'on');
  styles.update();
  expect(restyled).toEqual(['div', 'b']);
});

test('a container query follows the size that layout tells', async () => {
  const { $, styles } = await live(
    '<style>div{container:a/inline-size} @container a (width<300px){p{width:50cqw}}</style><div><p>',
  );
  expect(styles.styleOf($('p')).width).toBe('auto');
  expect(styles.resizeContainers(() => ({ width: 200, height: 0 }))).toBe(true);
  expect(styles.styleOf($('p')).width).toBe(100);
  expect(styles.resizeContainers(() => ({ width: 200, height: 5 }))).toBe(false);
});

test('tracks, transforms and content are typed', async () => {
  const { $, styles } =
    await live(`<p style='grid-template:[a] "x y" 2em/repeat(2,[b] 1fr);transform:translateY(50%)scale(2);
    content:"a"counters(c,".") attr(d)/"e";counter-reset:c 2 d;width:min(50%,10px);top:anchor(top)'>`);
  const style = styles.styleOf($('p'));
  const share = { min: 'auto', max: { fr: 1 } };
  expect(style.gridTemplateColumns).toEqual({ tracks: [share, share], names: [['b'], ['b'], []] });
  expect(style.gridTemplateRows).toEqual({ tracks: [{ min: 32, max: 32 }], names: [['a'], []] });
  expect(style.gridTemplateAreas).toEqual([['x', 'y']]);
  expect(style.transform).toEqual([
    [1, 0, 0, 1, 0, { px: 0, percent: 50 }],
    [2, 0, 0, 2, 0, 0],
  ]);
  expect(style.content).toEqual({
    items: [
      { type: 'text', text: 'a' },
      { type: 'counter', name: 'c', style: 'decimal', separator: '.' },
      { type: 'attr', name: 'd' },
    ],
    alt: [{ type: 'text', text: 'e' }],
  });
  expect(style.counterReset).toEqual([
    ['c', 2],
    ['d', 0],
  ]);
  expect([style.width.of(10), style.width.of(100)]).toEqual([5, 10]);
  expect(style.unmodelled).toBe('top:anchor(top)');
});

test('no value makes a read throw, and a declaration list reads its own text back', async () => {
  const pieces = `0 1 -2.5px 50% 1fr 2s auto none span a red #0 "a" ' / , ( ) [ ] calc( min( repeat( minmax( rotate( url( var(--a) * + \\`;
  const value = fc.array(fc.constantFrom(' ', ...pieces.split(' ')), { maxLength: 8 }).map((parts) => parts.join(' '));
  const { $, styles } = await live('<p>');
  const property = fc.property(fc.constantFrom(...propertyNames()), value, (name, given) => {
    setAttribute($('p'), 'style', `${name}:${given}`);
    for (const longhand of longhandsOf(propertyNamed(name)))
      expect(styles.styleOf($('p')).text(longhand)).not.toContain('NaN');
    const { text, longhands } = declarationsIn(`${name}:${given}`);
    if (!/['(\\[]/.test(given)) expect(declarationsIn(text).longhands).toEqual(longhands);
  });
  fc.assert(property, { seed: 1, numRuns: Number(process.env.LP_PROPERTY_RUNS ?? 2000) });
});
