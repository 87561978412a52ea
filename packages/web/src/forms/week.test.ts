import { expect, test } from 'vitest';
import { controlValue } from '../read/controls.js';
import { HTML } from '../tree/node-types.js';
import { createElement } from '../tree/nodes.js';
import { setNumber } from './values.js';

test.each([
  ['2021-01-02', '2020-W53'],
  ['2021-01-04', '2021-W01'],
  ['2024-12-30', '2025-W01'],
  ['2026-07-05T23:59Z', '2026-W27'],
])('a week field that is set to %s holds %s', (day, week) => {
  const input = createElement('input', HTML);
  input.attribs.type = 'week';
  setNumber(input, Date.parse(day));
  expect(controlValue(input)).toBe(week);
});
