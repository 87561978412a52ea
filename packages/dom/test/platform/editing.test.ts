import { type Probe, probes } from './probe.js';

/** Logs the editor's markup and the text before the caret, after each edit. */
const watchEditor = () => {
  watch('beforeinput', 'inputType data');
  $('#e').addEventListener('input', () => {
    const before = new Range();
    before.setStart($('#e'), 0);
    before.setEnd(getSelection().focusNode, getSelection().focusOffset);
    log($('#e').innerHTML, `${before}`);
  });
};

const typing = (content: string, keys: string, attributes = ''): Probe => [
  `<div id=e contenteditable ${attributes}>${content}</div>`,
  watchEditor,
  async (page) => {
    await page.click('#e');
    for (const key of keys.split(' ')) await page.press(null, key);
  },
];

const filling = (content: string, text: string, attributes = ''): Probe => [
  `<div id=e contenteditable ${attributes}>${content}</div>`,
  () => $('#e').addEventListener('input', () => setTimeout(() => (notes[0] = JSON.stringify($('#e').innerHTML)))),
  (page) => page.fill('#e', text),
];

declare const notes: string[];

probes('editing', {
  'typing into an empty editor': typing('', 'a Space b Space Space c Backspace Backspace'),
  'typing where spaces are kept': typing('<p>x</p>', 'Space Space b', 'style="white-space:pre-wrap"'),
  'typing into an empty paragraph': typing('<p><br></p>', 'a Backspace b'),
  'paragraphs split and join': typing('<p class=c>ab</p>', 'ArrowLeft Enter x Backspace Backspace Delete'),
  'Enter in bare text': typing('a', 'Enter b Enter'),
  'selecting all': typing('<p>a</p>', 'Enter b Control+a c'),
  'filling bare text': filling('old', 'new text'),
  'filling paragraphs': filling('<p class=c>one</p>\n<p>two</p>', 'new'),
  'filling marked text': filling('<div><span class=k>let</span> x</div><div>y</div>', 'z'),
  'filling with lines': filling('<div class=line><br></div>', 'a\n\nb ', 'style="white-space:pre"'),
  'filling with nothing': filling('<p>one</p><p>two</p>', ''),
  'an edit that the page cancels': [
    '<div id=e contenteditable>a</div>',
    () => {
      watch('input');
      $('#e').addEventListener('beforeinput', (event) => {
        event.preventDefault();
        log(event.getTargetRanges().map(({ startOffset, endOffset }) => [startOffset, endOffset]));
      });
    },
    (page) => page.press('#e', 'Delete'),
  ],
  'ranges follow the tree': [
    '<p id=p>one <b id=b>two</b> three</p>',
    () => {
      const range = new Range();
      const place = () => log(range.startContainer, range.startOffset, range.endContainer, range.endOffset, `${range}`);
      range.setStart($('#p').firstChild, 2);
      range.setEnd($('#p').lastChild, 3);
      $('#p').firstChild.insertData(0, '1');
      place();
      $('#p').firstChild.splitText(1);
      place();
      $('#p').normalize();
      place();
      range.selectNodeContents($('#b'));
      $('#p').prepend('zero');
      $('#b').remove();
      place();
      log(
        range.comparePoint($('#p'), 0),
        range.intersectsNode($('#p')),
        attempt(() => range.setEnd($('#p'), 9)),
      );
    },
  ],
  'the selection has a direction': [
    '<p id=p>one two</p>',
    async () => {
      const [selection, text] = [getSelection(), $('#p').firstChild];
      selection.setBaseAndExtent(text, 5, text, 1);
      log(
        selection.type,
        selection.direction,
        selection.anchorOffset,
        selection.getRangeAt(0).startOffset,
        `${selection}`,
      );
      selection.extend(text, 7);
      const range = selection.getRangeAt(0);
      log(selection.direction, range === selection.getRangeAt(0));
      await once(document, 'selectionchange');
      selection.deleteFromDocument();
      log($('#p').textContent, selection.isCollapsed);
    },
  ],
});
