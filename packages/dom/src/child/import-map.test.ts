import { expect, test } from 'vitest';
import { ImportMap } from './import-map.js';

const BASE = 'https://a.test/app/';
const map = new ImportMap();
map.add(
  JSON.stringify({
    imports: {
      lib: './lib.js',
      'lib/': '/lib/',
      'lib/deep/': '/deep/',
      '/old.js': '/new.js',
      blocked: null,
      'bad/': '/file.js',
    },
    scopes: { '/inner/': { lib: '/inner-lib.js' } },
  }),
  BASE,
);
map.add('{"imports":{"lib":"/later.js","extra":"/extra.js"}}', BASE);

test.each([
  ['lib', BASE, '/app/lib.js'],
  ['lib', 'https://a.test/inner/x.js', '/inner-lib.js'],
  ['lib/a.js', 'https://a.test/inner/x.js', '/lib/a.js'],
  ['lib/deep/a.js', BASE, '/deep/a.js'],
  ['../old.js', BASE, '/new.js'],
  ['./plain.js', BASE, '/app/plain.js'],
  ['extra', BASE, '/extra.js'],
])('%s from %s', (specifier, base, path) => {
  expect(map.resolve(specifier, base)).toBe(`https://a.test${path}`);
});

test.each(['unknown', 'blocked', 'bad/x', 'lib/../up.js'])('%s does not resolve', (specifier) => {
  expect(map.resolve(specifier, BASE)).toBeUndefined();
});
