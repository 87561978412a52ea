// The ways in which pages drift. The element under test carries MARK, which lp never sees.
import { createHash } from 'node:crypto';
import type { CheerioAPI } from 'cheerio';

export const MARK = 'data-truth';

export type Selection = ReturnType<CheerioAPI>;
type Mutate = ($: CheerioAPI, target: Selection) => void;

const REFERENCES = ['id', 'for', 'form', 'aria-labelledby', 'aria-describedby', 'aria-controls'];

function renameAll($: CheerioAPI, rename: (name: string) => string): void {
  for (const attribute of ['class', ...REFERENCES])
    $(`[${attribute}]`).attr(attribute, (_, names) => names.replace(/\S+/g, rename));
}

/** As a CSS-in-JS build would: nothing of the old names is left. */
const scramble: Mutate = ($) => renameAll($, (name) => `x${createHash('sha1').update(name).digest('hex').slice(0, 7)}`);

/** As a change of convention would: `place-order` becomes `js-placeOrder`. */
const respell: Mutate = ($) =>
  renameAll($, (name) => `js-${name.replace(/-(\w)/g, (_, letter) => letter.toUpperCase())}`);

const wrap: Mutate = (_, target) => {
  const outer = target.parents().slice(0, 2);
  for (const each of [target, outer])
    each
      .not('body, html, table, thead, tbody, tr, td, th, li, dd, summary, legend')
      .wrap('<span class="shell"></span>');
};

/** The target or the nearest of its ancestors that has siblings like itself: a row, a card, a field, a button. */
function repeatedUnit(target: Selection, skip = 0): Selection {
  const chain = [
    target,
    ...target
      .parents()
      .toArray()
      .map((_, index) => target.parents().eq(index)),
  ];
  const units = chain.filter(
    (each) =>
      !each.is('td, th, dd, body, html') &&
      each.siblings(each.prop('tagName') ?? '').length > 0 &&
      !each.is('input:not([placeholder]), input + *'),
  );
  return units[skip] ?? units[0] ?? target;
}

const reorder: Mutate = (_, target) => {
  for (const unit of new Set([repeatedUnit(target), repeatedUnit(target, 1)].map((each) => each.get(0)))) {
    const self = target
      .parents()
      .addBack()
      .filter((_index, node) => node === unit);
    const peers = self.siblings(self.prop('tagName') ?? '');
    // A bare label and its field belong together, and moving one alone would change what the page means.
    if (self.find('input, select').length > 0 && !self.text().trim() && !self.is('p')) continue;
    if (self.is('dd, td')) continue;
    if (self.nextAll(self.prop('tagName') ?? '').length > 0) peers.last().after(self);
    else peers.first().before(self);
  }
};

const remove: Mutate = (_, target) => void target.remove();

const removeUnit: Mutate = (_, target) => {
  const row = target.closest('tr, li');
  (row.length > 0 ? row : repeatedUnit(target, target.siblings().length > 0 ? 1 : 0)).remove();
  target.remove();
};

/** The target's row gives way to a new row with the same controls, about something else. */
const replaceUnit: Mutate = ($, target) => {
  const row = target.closest('tr, li, .card, .thread, .comment, .plan, .env');
  const label = target.text();
  const hasLookAlike = row
    .siblings()
    .find(target.prop('tagName') ?? '')
    .is((_, other) => $(other).text() === label);
  if (!hasLookAlike || target.is('[data-value], [data-values], [name=acct], [name=pw]')) return remove($, target);
  for (const node of row.find('*').not('button').contents().toArray())
    if (node.type === 'text' && node.data.trim() && node.data !== label)
      node.data = node.data.replace(/\d/g, '9').replace(/\p{L}+/u, 'Other');
  row
    .find('[href]')
    .attr('href', (_, href) => href.replace(/[\w-]+(?=\/?$)/, (end) => (/^\d+$/.test(end) ? '999' : 'other')));
  target.removeAttr(MARK);
};

/** The target's id and classes go to a neighbour with another label, so that its selector matches the wrong control. */
const swapNames: Mutate = ($, target) => {
  const other = target
    .siblings(target.prop('tagName') ?? '')
    .filter((_, each) => $(each).text() !== target.text())
    .first();
  if (!target.is('button') || other.length === 0) return;
  for (const name of ['id', 'class']) {
    const [mine = null, theirs = null] = [target.attr(name), other.attr(name)];
    target.attr(name, theirs);
    other.attr(name, mine);
  }
};

/** A field is gone from its form, and the footer asks for the same thing. */
const copyToFooter: Mutate = ($, target) => {
  if (!target.is('input:not([type=submit])') || target.closest('footer').length > 0) return remove($, target);
  const label = target.closest('label').text() || $(`label[for="${target.attr('id')}"]`).text();
  const copy = target.remove().clone().removeAttr(MARK);
  $('<footer><form></form></footer>')
    .appendTo('body')
    .find('form')
    .append($('<label></label>').text(label).append(copy));
};

const both =
  (...parts: Mutate[]): Mutate =>
  ($, target) => {
    for (const part of parts) part($, target);
  };

export const MUTATIONS = {
  'ids and classes respelled': respell,
  'ids and classes scrambled': scramble,
  'new wrappers': wrap,
  reordered: reorder,
  'reordered, wrapped and scrambled': both(reorder, wrap, scramble),
  'removed beside a look-alike': remove,
  'removed, and the rest scrambled': both(remove, scramble),
  'its row removed, and the rest scrambled': both(removeUnit, scramble),
  'its row replaced, and the rest scrambled': both(replaceUnit, scramble),
  'names swapped with a neighbour': swapNames,
  'removed, with a copy in the footer': both(copyToFooter, scramble),
} satisfies Record<string, Mutate>;

export type Mutation = keyof typeof MUTATIONS;
