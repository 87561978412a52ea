import fc from 'fast-check';
import { expect, test } from 'vitest';
import { OP } from '../services.js';
import { Parse } from './parser.js';

/** How many operands each step has, in the order of `OP`. */
const OPERANDS = [3, 1, 1, 3, 3, 3, 1, 2, 2, 2, 0, 1];

/** The steps for a document that comes in these pieces, with runs of text joined and the stops left out. */
function stepsOf(pieces: string[], stopsAtScripts: boolean) {
  const parse = new Parse({ scripting: true, stopsAtScripts });
  const steps = [];
  const waiting = [...pieces, ''];
  while (!parse.isDone) {
    const flat = JSON.parse(parse.feed(waiting.shift(), waiting.length === 0));
    while (flat.length > 0) {
      const step = flat.splice(0, OPERANDS[flat[0]] + 1);
      const last = steps.at(-1);
      if (step[0] === OP.script) waiting.unshift(parse.unparsed);
      else if (step[0] === OP.text && last?.[0] === OP.text && last[1] === step[1] && last[3] === step[3])
        last[2] += step[2];
      else steps.push(step);
    }
  }
  return steps;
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
    expect(stepsOf(pieces, true)).toEqual(stepsOf([text], false));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
