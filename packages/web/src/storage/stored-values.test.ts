import { expect, test } from 'vitest';
import { decodeValue, encodeValue } from './stored-values.js';

const base64Of = (binary) => Buffer.from(binary.buffer ?? binary).toString('base64');
const LEAVES = [
  null,
  undefined,
  true,
  '',
  'o',
  0,
  -0,
  1.5,
  Number.NaN,
  -Infinity,
  7n,
  new Date(5),
  /a/gi,
  new Uint16Array([1, 300]),
  new ArrayBuffer(2),
];

function generate(pick, made, depth) {
  const kind = pick(depth ? ['leaf', 'seen', 'array', 'object', 'map', 'set'] : ['leaf']);
  if (kind === 'leaf') return pick(LEAVES);
  if (kind === 'seen') return pick([...made, null]);
  const container = { array: [], object: {}, map: new Map(), set: new Set() }[kind];
  made.push(container);
  for (let left = pick([0, 1, 3]); left > 0; left--) {
    const member = generate(pick, made, depth - 1);
    if (kind === 'array') container.push(member);
    else if (kind === 'object') container[pick(['v', 'ref', 'a', 'o'])] = member;
    else if (kind === 'map') container.set(pick([1, 'k', null]), member);
    else container.add(member);
  }
  return container;
}

test('any value comes back from JSON as it was', () => {
  let state = 1;
  const pick = (list) => {
    state = (state * 48_271) % 2_147_483_647;
    return list[state % list.length];
  };
  for (let round = 0; round < 500; round++) {
    const value = generate(pick, [], 3);
    const encoded = encodeValue(value, base64Of);
    const back = JSON.parse(JSON.stringify(encoded ?? value));
    expect(encoded === undefined ? back : decodeValue(back)).toStrictEqual(value);
  }
});

test('the encoding of earlier Playwright releases is read', () => {
  const encoded = {
    o: [
      { k: 'at', v: { d: '2020-01-01T00:00:00.000Z' } },
      { k: 'all', v: { a: [{ ref: 1 }], id: 2 } },
    ],
    id: 1,
  };
  const value = decodeValue(encoded);
  expect(value.at).toEqual(new Date('2020-01-01'));
  expect(value.all[0]).toBe(value);
});
