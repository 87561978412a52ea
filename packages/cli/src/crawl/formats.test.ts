import fc from 'fast-check';
import { expect, test } from 'vitest';
import { csvCell } from './csv.js';
import { pathFor } from './formats.js';

test.each([
  ['=1+1', "'=1+1"],
  [' @SUM(A1)', "' @SUM(A1)"],
  ['-2+3', "'-2+3"],
  ['-2.5', '-2.5'],
  ['a "b",\nc', '"a ""b"",\nc"'],
  [['x'], '"[""x""]"'],
  [null, ''],
])('the cell for %j is %j', (value, cell) => expect(csvCell(value)).toBe(cell));

test.each([
  ['https://a.test/', /^a\.test\/index\.md$/],
  ['http://a.test:8080/docs/intro', /^a\.test_8080\/docs\/intro\.md$/],
  ['https://a.test/docs/?page=2', /^a\.test\/docs\/index~\w{10}\.md$/],
  ['https://a.test/%2e%2e%2f%2e%2e%2fCON/nul', /^a\.test\/[\w.]+\/_nul~\w{10}\.md$/],
])('%s is saved as %s', (url, path) => expect(pathFor(url)).toMatch(path));

test('two URLs never share a file, on any system, and none leaves the folder', () => {
  const unit = fc.constantFrom('/', 'a', 'A', '.', '%2F', '%5C', 'index', '.md', '?', ':', '_', '語'.repeat(40));
  const url = fc.string({ unit, maxLength: 6 }).map((path) => new URL(`https://a.test/${path}`).href);
  fc.assert(
    fc.property(url, url, (a, b) => {
      expect(pathFor(a).toLowerCase() === pathFor(b).toLowerCase()).toBe(a === b);
      for (const segment of pathFor(a).split('/')) {
        expect(segment).toMatch(/^[^.\\:?][^\\:?]*(?<!\.)$/);
        expect(Buffer.byteLength(segment)).toBeLessThan(255);
      }
    }),
    { seed: 1, numRuns: 1000 },
  );
});
