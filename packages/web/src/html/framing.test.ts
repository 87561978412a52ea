import { expect, test } from 'vitest';
import { forbidsFraming } from './framing.js';

const xfo = (value) => ({ 'x-frame-options': value });
const csp = (sources) => ({ 'content-security-policy': `default-src *; frame-ancestors ${sources}`, ...xfo('DENY') });

test.each([
  [{}, ['https://b.test/'], false],
  [xfo('DENY'), ['https://a.test/'], true],
  [xfo('SAMEORIGIN'), ['https://a.test/x'], false],
  [xfo('SAMEORIGIN'), ['https://a.test/x', 'https://b.test/'], true],
  [csp("'none'"), ['https://a.test/'], true],
  [csp("'self' *.b.test"), ['https://a.test/', 'https://www.b.test/'], false],
  [csp('*.b.test'), ['https://notb.test/'], true],
  [csp('https://b.test'), ['https://b.test:8443/'], true],
  [csp('http://b.test:*'), ['https://b.test:8443/'], false],
])('%j inside %j is refused: %s', (headers, ancestors, refused) => {
  expect(forbidsFraming(headers, 'https://a.test/frame', ancestors)).toBe(refused);
});
