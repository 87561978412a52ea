import { serializeChildren } from '@lp/web/read/html';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Parse } from './parser.js';
import { World } from './world.js';

/** The markup of a document that comes in these pieces. */
function markupOf(pieces: string[], stopsAtScripts: boolean) {
  const world = new World({ nodeLimit: 1000, exceedNodeLimit() {} });
  const document = world.createDocument('text/html');
  const parse = new Parse(world, 1, document, { scripting: true, stopsAtScripts });
  const waiting = [...pieces, ''];
  while (waiting.length > 0) if (parse.feed(waiting.shift(), waiting.length === 0)) waiting.unshift(parse.unparsed);
  return serializeChildren(document, { scripting: true });
}

const MARKUP = [
  ...'<p> </p> <b> </b> <table> <td> </table> <template> </template> <svg> </svg> <pre> <textarea> </textarea>'.split(
    ' ',
  ),
  ...[
    '<script>a<b</script>',
    '<script>',
    '</script>',
    '<a href="x&amp;y" id=z>',
    '<!-- c -->',
    '&amp;',
    '&no',
    'text ',
    '\n',
    '\r\n',
    '😀',
    '<',
  ],
];

test('the tree is the same however document.write cuts the text, and wherever scripts stop the parser', () => {
  const document = fc.array(fc.constantFrom(...MARKUP), { maxLength: 25 }).map((parts) => parts.join(''));
  const property = fc.property(document, fc.integer({ min: 1, max: 12 }), (text, size) => {
    const pieces = text.match(new RegExp(`.{1,${size}}`, 'gs')) ?? [];
    expect(markupOf(pieces, true)).toEqual(markupOf([text], false));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
