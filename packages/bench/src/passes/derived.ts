// Makes objectives from any saved page, and the changes that make each false.
import { type CheerioAPI, load } from 'cheerio';
import type { Claim } from './claim.js';

type Change = ($: CheerioAPI) => unknown;
type Derived = [objective: string, changes: Record<string, Change>];

const squash = (text: string): string => text.replace(/\s+/g, ' ').trim();
/** Text that can stand between quotes in a sentence. */
const isPlain = (text: string): boolean => /^[\p{L}\p{N}][\p{L}\p{N} ]{2,40}$/u.test(text);
const lettersOf = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
const NEVER_SAID = 'Zebra quilt';

const textNodes = ($: CheerioAPI) =>
  $('body, body *')
    .not('script, style, noscript')
    .contents()
    .toArray()
    .filter((node) => node.type === 'text');

const rewriting =
  (word: string, to: string): Change =>
  ($) => {
    for (const node of textNodes($)) node.data = node.data.replace(new RegExp(word, 'gi'), to);
  };

const inPlaceOf =
  (word: string, html: string): Change =>
  ($) => {
    rewriting(word, 'other')($);
    $('body').append(html);
  };

function aboutWords($: CheerioAPI): Derived[][] {
  const text = textNodes($)
    .map(({ data }) => data)
    .join(' ');
  const markup = $('body').html()?.toLowerCase() ?? '';
  // A word that the markup has once cannot come back from an attribute or from another place.
  const once = (pattern: RegExp) =>
    [...new Set(text.match(pattern))].slice(0, 500).filter((word) => markup.split(word.toLowerCase()).length === 2);
  return [
    once(/(?<= )\p{Ll}{6,12}(?= )/gu).map((word) => [
      `Verify "${word}" is visible`,
      {
        'made part of a word': rewriting(word, `un${word}`),
        hidden: inPlaceOf(word, `<p style="display: none">${word}</p>`),
        'made an option that is not chosen': inPlaceOf(word, `<select><option>One<option>${word}</select>`),
        'put in closed details': inPlaceOf(word, `<details><summary>More</summary>${word}</details>`),
      },
    ]),
    once(/(?<= )\d{2,6}(?= )/g).map((number) => [
      `Verify the page shows "${number}"`,
      { 'given another digit': rewriting(number, `1${number}`), 'given decimals': rewriting(number, `${number}.5`) },
    ]),
    [
      [
        `I should not see "${NEVER_SAID}"`,
        { 'added across two elements': (root) => root('body').append('<p><b>Zebra</b> quilt</p>') },
      ],
    ],
  ];
}

function aboutElements($: CheerioAPI): Derived[][] {
  const textsOf = (selector: string) =>
    [
      ...new Set(
        $(selector)
          .toArray()
          .map((each) => squash($(each).text())),
      ),
    ].filter(isPlain);
  const holding = (root: CheerioAPI, selector: string, text: string) =>
    root(selector).filter((_, each) => lettersOf(root.html(each) + root(each).text()).includes(lettersOf(text)));
  return [
    textsOf('a[href]').map((name) => [
      `Verify the "${name}" link is visible`,
      {
        'made plain text': (root) => holding(root, 'a', name).removeAttr('href').removeAttr('role'),
        'hidden by style': (root) =>
          holding(root, 'a', name).attr('style', 'visibility: hidden !important').find('*').remove(),
      },
    ]),
    textsOf('h1')
      .slice(0, 1)
      .map((text) => [`The main heading should say "${text}"`, { lengthened: (root) => root('h1').append(' 2') }]),
    textsOf('title').map((text) => [
      `Verify the title is "${text}"`,
      { lengthened: (root) => root('title').text(`${text} 2`) },
    ]),
  ];
}

function aboutValues($: CheerioAPI): Derived[][] {
  const pairs = $('dt + dd, tr > :first-child + td')
    .toArray()
    .map((cell) => ({ label: squash($(cell).prev().text()), value: squash($(cell).text()), isRow: cell.name === 'td' }))
    .filter(
      ({ label, value }) => isPlain(label) && isPlain(value) && !label.toLowerCase().includes(value.toLowerCase()),
    );
  const moved =
    (value: string): Change =>
    (root) =>
      inPlaceOf(value.replaceAll(' ', '\\s+'), `<table><tr><td>Another<td>${value}</table>`)(root);
  return [
    pairs
      .filter(({ isRow }) => isRow)
      .map(({ label, value }) => [
        `Verify the "${label}" row shows "${value}"`,
        { 'moved to another row': moved(value) },
      ]),
    pairs.map(({ label, value }) => [`Verify "${label}" is "${value}"`, { 'moved to another label': moved(value) }]),
  ];
}

/** At most `most` objectives of each kind, spread over the page. */
export function claimsOf(page: string, html: string, most: number): Claim[] {
  const $ = load(html);
  const kinds = [aboutWords, aboutElements, aboutValues].flatMap((derive) => derive($));
  const chosen = kinds.flatMap((all) => all.filter((_, index) => index % Math.ceil(all.length / most) === 0));
  const applied = (change: Change): string => {
    const copy = load(html);
    change(copy);
    return copy.html();
  };
  return chosen.map(([objective, changes]) => ({
    page,
    objective,
    html: $.html(),
    changed: Object.fromEntries(Object.entries(changes).map(([name, change]) => [name, applied(change)])),
  }));
}
