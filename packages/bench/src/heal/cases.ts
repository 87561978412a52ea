import { type CheerioAPI, load } from 'cheerio';
import { MARK, MUTATIONS, type Mutation, type Selection } from './mutations.js';

export interface Case {
  page: string;
  mutation: Mutation;
  /** The step under test, which holds on `before` and no longer picks the target on `after`. */
  step: string;
  before: string;
  after: string;
  /** Whether the target is still on the page. */
  survives: boolean;
  /** Whether a selector picks the target on the changed page. */
  picksTarget(selector: string): boolean;
  /** The markup of the target, and of what a selector picks in its place. */
  compare(selector: string): string;
  /** For an EXTRACT: what it should give there. */
  values?: string[];
}

const CONTROLS = 'a[href], button, input:not([type=hidden]), select, textarea, summary, [role=button], [role=tab]';
const VALUES = '[data-value], [data-values]';
const PLAIN_NAME = /^[A-Za-z][\w-]*$/;

const served = ($: CheerioAPI): string => $.html().replace(/ data-(?:truth|values?)=""/g, '');
const tagOf = (element: Selection): string => element.prop('tagName')?.toLowerCase() ?? '*';

function nameOf(element: Selection): string | undefined {
  const [id = '', name = ''] = [element.attr('id'), element.attr('class')?.split(' ').at(-1)];
  return PLAIN_NAME.test(id) ? `#${id}` : PLAIN_NAME.test(name) ? `.${name}` : undefined;
}

/** Selectors as people and tools write them: by name, by name within a named container, and by position. */
function selectorsOf(target: Selection): string[] {
  const own = nameOf(target) ?? tagOf(target);
  const ancestors = target
    .parents()
    .toArray()
    .map((_, index) => target.parents().eq(index));
  const chain = [target, ...ancestors].slice(0, -2).reverse();
  const positions = chain.map((each) => `${tagOf(each)}:nth-child(${each.index() + 1})`);
  return [
    own,
    ...ancestors.flatMap((each, index) => (nameOf(each) ? [`${nameOf(each)}${index === 0 ? ' > ' : ' '}${own}`] : [])),
    ...chain.slice(0, -1).map((each) => `${nameOf(each) ?? tagOf(each)}:nth-child(${each.index() + 1}) ${own}`),
    `body > ${positions.join(' > ')}`,
  ];
}

function stepFor(target: Selection, selector: string): string {
  if (target.is('select')) return `SELECT '${selector}' '${target.find('option').last().text()}'`;
  if (target.is('[type=checkbox], [type=radio]')) return `CHECK '${selector}'`;
  if (target.is('textarea, input:not([type=submit], [type=reset], [type=button], [type=image])'))
    return `TYPE '${selector}' 'tea'`;
  // A link to another site is not followed.
  return `${/^(?:\w+:|\/\/)/.test(target.attr('href') ?? '') ? 'HOVER' : 'CLICK'} '${selector}'`;
}

function caseOf(
  page: string,
  html: string,
  pick: ($: CheerioAPI) => Selection,
  mutation: Mutation,
  isData: boolean,
): Case | undefined {
  const before = load(html);
  const changed = load(html);
  const isList = isData && pick(before).is('[data-values]');
  const mark = ($: CheerioAPI) => (isList ? $(nameOf(pick($)) ?? '') : pick($)).attr(MARK, '');
  mark(before);
  const marked = mark(changed);
  if (/remov|replac/.test(mutation) && isList) marked.slice(1).remove();
  MUTATIONS[mutation](changed, marked.first());
  const after = load(changed.html());
  const picks = ($: CheerioAPI) => (selector: string) => {
    const found = $(selector);
    return found.length > 0 && found.length === $(`[${MARK}]`).length && found.not(`[${MARK}]`).length === 0;
  };
  const survives = after(`[${MARK}]`).length > 0;
  // A selector that now picks other data, or a new row in the old one's place, is doing what it says.
  const mustMiss = isData || mutation.includes('replaced');
  // So is one that now picks a second link to the same address.
  const address = pick(before)
    .attr('href')
    ?.replace(/^(?:#|javascript:).*/, '');
  const isAsGood = (found: Selection) => found.is(`[${MARK}]`) || (!!address && found.attr('href') === address);
  const isBroken = (selector: string) => (mustMiss ? after(selector).length === 0 : !isAsGood(after(selector).first()));
  const selector = selectorsOf(pick(before)).filter(picks(before)).find(isBroken);
  if (!selector) return undefined;
  return {
    page,
    mutation,
    step: isData
      ? `EXTRACT '${JSON.stringify({ value: isList ? [selector] : selector })}'`
      : stepFor(pick(before), selector),
    before: served(before),
    after: served(after),
    survives,
    picksTarget: picks(after),
    compare: (other) =>
      [pick(before), after(other).first()]
        .map((each) => each.toString().replace(/\s+/g, ' ').slice(0, 200))
        .join(' was taken for '),
    ...(isData && {
      values: after(`[${MARK}]`)
        .toArray()
        .map((each) => after(each).text().trim()),
    }),
  };
}

/** Each mutation of each control and marked value of a page, or of `most` controls spread evenly over it. */
export function* casesOf(page: string, html: string, most = Number.POSITIVE_INFINITY): Generator<Case> {
  const $ = load(html);
  const controls = $(CONTROLS).length;
  const count = Math.min(controls, most);
  const values = $(VALUES)
    .toArray()
    .map((each) => nameOf($(each)));
  for (const mutation of Object.keys(MUTATIONS) as Mutation[]) {
    for (let index = 0; index < count; index += 1) {
      const found = caseOf(
        page,
        html,
        (root) => root(CONTROLS).eq(Math.floor(((index + 0.5) * controls) / count)),
        mutation,
        false,
      );
      if (found) yield found;
    }
    for (const [index, name] of values.entries()) {
      const found =
        values.indexOf(name) === index && caseOf(page, html, (root) => root(VALUES).eq(index), mutation, true);
      if (found) yield found;
    }
  }
}
