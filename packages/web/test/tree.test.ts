import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { sharedData } from '../../../test/support/index.js';
import { detailsOf, findElements, interactiveElementsOf, nameOf, queryAll, toTree } from '../src/read/index.js';
import { load, shadow } from './page.js';

/** The lines under the root, without their ids. */
const linesOf = (view, options = {}) =>
  toTree(view, options)
    .trimEnd()
    .split('\n')
    .slice(1)
    .map((line) => line.replace(/^ ( *)\d+ /, '$1'));
const tree = async (html, options) => linesOf(await load(html), options);

test('the format', async () => {
  const view =
    await load(`<title>Log in</title><form><label>User <input value=ann></label><input type=password value=hunter2 disabled>
    <label><input type=checkbox checked> Stay</label><select aria-label=Size><option>S<option selected>L</select>
    <input type=submit value=login></form>`);
  expect(toTree(view)).toBe(`1 RootWebArea 'Log in'
 2 form
  3 [i] textbox 'User' value='ann'
  4 [i:disabled] textbox value='*****'
  5 [i] checkbox 'Stay' [checked]
  6 [i] combobox 'Size' value='L' options=['S','L'*]
  7 [i] button 'login' value='login'
`);
  expect(view.nodeOf(7)).toBe(view.$('[type=submit]'));
});

test.each([
  [
    'wrappers go, and a line of text is one node',
    '<main><ul><li><p>a <b>b</b>c</p><li>d</ul></main>',
    ["'a bc'", "'d'"],
  ],
  [
    'a row is one line',
    '<table><tr><th>a<td>b<tr><td>c<td><a href=/>d</a></table>',
    ["'a | b'", "'c'", "[i] link 'd'"],
  ],
  ['a control inside a heading is kept', '<h2>See <a href=/>more</a></h2>', ["heading 'See more'", " [i] link 'more'"]],
  [
    'a named landmark stays',
    '<nav aria-label=Site><a href=/>a</a> | <a href=/>b</a></nav>',
    ["navigation 'Site'", " [i] link 'a'", " [i] link 'b'"],
  ],
  [
    'labels that say more than values',
    '<select><option value=1>Oak</select>',
    ["[i] combobox value='1' options=['1'*] labels=['Oak']"],
  ],
  [
    'states',
    '<details><summary>a</summary>b</details><i role=tab aria-selected=true>c</i>',
    ["[i] button 'a' [collapsed]", "[i] tab 'c' [selected]"],
  ],
  ['a value cannot start a line', '<textarea>a\n9 [i] b</textarea>', ["[i] textbox value='a\\n9 [i] b'"]],
  [
    'hidden things go',
    '<p hidden>a<p aria-hidden=true>b<p inert><button>c</button><p><input type=hidden><img alt="">d',
    ["'d'"],
  ],
  [
    'a label stands for its hidden checkbox',
    '<label><input type=checkbox hidden checked>Agree</label>',
    ["[i] checkbox 'Agree' [checked]"],
  ],
  [
    'a hand cursor or a handler marks an element',
    '<div style="cursor:pointer"><b>a</b></div><p onclick=go()>b',
    ["[i] 'a'", "[i] paragraph 'b'"],
  ],
  ['an editor shows its text as its value', '<div contenteditable>a <b>b</b></div>', ["[i] textbox value='a b'"]],
  [
    'frames',
    '<iframe style="cursor:pointer" title=Pay srcdoc="<button>Go</button>"></iframe>',
    ["Iframe 'Pay'", " [i] button 'Go'"],
  ],
  [
    'inputs that take something special',
    '<input type=file><input type=date aria-label=From>',
    ["[i] button 'Choose File' [file]", "[i] textbox 'From' [date]"],
  ],
  ['an icon is not repeated', '<button aria-label=Close>×</button>', ["[i] button 'Close'"]],
  [
    'aria-hidden loses no control',
    '<p aria-hidden=true>a<i title=Close onclick=go()></i><a href=/ tabindex=-1>b</a><button>c</button>',
    ["[i] 'Close'", "[i] button 'c'"],
  ],
  ['an image map', '<map><area href=/n alt=North></map>', ["[i] link 'North'"]],
  ['shadow roots', `<x-a>${shadow('<button><slot></slot></button>')}Save</x-a>`, ["[i] button 'Save'"]],
])('%s', async (_name, html, expected) => expect(await tree(html)).toEqual(expected));

test('a listener marks its element, but not the root of a framework', async () => {
  const view = await load('<div id=app><span>Close</span><p>Text</div>');
  view.$('#app').live.listeners = ['click', 'dblclick', 'mousedown', 'mouseup', 'pointerdown', 'pointerup', 'keydown'];
  view.$('span').live.listeners = ['click'];
  expect(linesOf(view)).toEqual(["[i] 'Close'", "'Text'"]);
  expect(interactiveElementsOf(view)).toMatchObject([
    { tagName: 'span', role: null, name: 'Close', type: 'listener', listeners: ['click'] },
  ]);
});

test('options narrow it', async () => {
  const view = await load('<h1>Shop</h1><form>Find <input placeholder=Search><button>Go</button></form>');
  expect(linesOf(view, { maxDepth: 1 })).toEqual(["heading 'Shop'", 'form']);
  expect(linesOf(view, { controls: true })).toEqual(["[i] textbox 'Search'", "[i] button 'Go'"]);
  expect(linesOf(view, { match: 'SEARCH' })).toEqual(['form', " [i] textbox 'Search'"]);
  expect(toTree(view, { scope: view.$('button') })).toMatch(/^\d+ \[i\] button 'Go'\n$/);
});

describe('findElements', () => {
  const html =
    '<h1>Save time</h1><button>Save&nbsp;all</button><button hidden>Save</button><iframe srcdoc="<h2>Inner</h2>Fine print"></iframe>';
  const find = async (query) => findElements(await load(html), query).map(({ role, name, type }) => [role, name, type]);

  test('prefers controls', async () =>
    expect(await find({ name: 'save a' })).toEqual([['button', 'Save\u00a0all', 'native']]));

  test('finds whatever else the tree shows, in frames too', async () => {
    expect(await find({ role: 'Heading', name: 'inner' })).toEqual([['heading', 'Inner', 'content']]);
    expect(await find({ name: 'fine' })).toEqual([[null, 'Fine print', 'content']]);
    expect(await find({ role: 'link' })).toEqual([]);
  });
});

test('details mask a password, also one that has been revealed', async () => {
  const view = await load('<input id=pw autocomplete=current-password value=hunter2 placeholder=Password>');
  expect(detailsOf(view, view.$('#pw'))).toEqual({
    backendNodeId: 1,
    tagName: 'input',
    role: 'textbox',
    name: 'Password',
    isInteractive: true,
    value: '*****',
    inputType: 'text',
    placeholder: 'Password',
    id: 'pw',
    selector: '#pw',
  });
});

describe('accessible names', () => {
  test.each([
    ['<b id=a hidden>One</b><b id=b>Two</b><button id=it aria-labelledby="a b" aria-label=No>No</button>', 'One Two'],
    ['<label for=it>Send <input value=3> copies</label><input id=it type=checkbox>', 'Send 3 copies'],
    ['<label for=it>Key <input type=password value=hunter2></label><input id=it>', 'Key *****'],
    ['<style>a::before{content:"Go "}</style><a id=it href=/><img alt=home><i hidden>x</i></a>', 'Go home'],
    ['<button id=it><svg><title>Close</title></svg></button>', 'Close'],
    ['<fieldset id=it><legend>Ship</legend>x</fieldset>', 'Ship'],
    ['<button id=it aria-labelledby=it title=Tip></button>', 'Tip'],
  ])('%s', async (html, name) => expect(nameOf((await load(html)).$('#it'))).toBe(name));

  const folder = sharedData('data', 'accname');
  test.skipIf(!folder)('agree with the web platform tests', async () => {
    const results = [];
    for (const file of readdirSync(folder)) {
      const { root } = await load(readFileSync(`${folder}/${file}`, 'utf8'));
      for (const element of queryAll(root, '[data-expectedlabel]'))
        results.push(nameOf(element) === element.attribs['data-expectedlabel']);
    }
    expect(results.filter(Boolean).length / results.length).toBeGreaterThan(0.99);
  });
});
