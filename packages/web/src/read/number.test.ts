import fc from 'fast-check';
import { expect, test } from 'vitest';
import { numberIn } from './number.js';

test.each([
  ['$1,299.50 each', 'en', 1299.5],
  ['1.299,50 €', 'en', 1299.5],
  ['1,299', 'en', 1299],
  ['1,299', 'de', 1.299],
  ['0,125', 'en', 0.125],
  ['4,5 of 5', 'en', 4.5],
  ['-$5', 'en', -5],
  ['SKU-5', 'en', 5],
  ['Rs.500', 'en', 500],
  ['.5 l', 'en', 0.5],
  ['₹1,23,456', 'hi', 123456],
  ['1.2k stars', 'en', 1200],
  ['5km', 'en', 5],
  ['1.299', 'not a tag', 1.299],
  ['1.2.3', 'en', null],
  ['31.12.2020', 'de', null],
  ['Sold out', 'en', null],
])('%s in %s is %s', (text, language, number) => expect(numberIn(text, language)).toBe(number));

test('reads back what each language writes', () => {
  const languages = fc.constantFrom('en', 'de', 'fr', 'de-CH', 'en-IN', 'sv');
  const property = fc.property(fc.integer(), fc.constantFrom(1, 100, 1000), languages, (digits, scale, language) => {
    expect(numberIn((digits / scale).toLocaleString(language), language)).toBe(digits / scale);
  });
  fc.assert(property, { seed: 1 });
});
