import { expect, test } from 'vitest';
import { compareBoxes } from './compare.js';

const box = (path: string, y: number, height: number) => ({
  path,
  parent: path.split('>').slice(0, -1).join('>'),
  kind: path.split('>').at(-1) as string,
  x: 0,
  y,
  width: 500,
  height,
});

test('allows 2 px or 2%, and blames the box that the others follow from', () => {
  const chromium = [
    box('body', 0, 100),
    box('body>a', 0, 40),
    box('body>b', 40, 60),
    box('tall', 0, 1000),
    box('gone', 0, 1),
  ];
  const dom = [box('body', 0, 110), box('body>a', 0, 50), box('body>b', 50, 62), box('tall', 0, 1020)];
  const { boxes, within, causes } = compareBoxes(chromium, dom);
  expect([boxes, within]).toEqual([5, 1]);
  expect(causes.map(({ cause }) => cause)).toEqual(['height of a', 'gone is not rendered']);
});
