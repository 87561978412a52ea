// Seeded pages, a kind for each layout mode.

export interface Tag {
  name: string;
  attributes?: string;
  css: string[];
  children: (Tag | string)[];
}

export class Dice {
  constructor(private state: number) {}

  next() {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 15), this.state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  }

  int = (min: number, max: number) => min + Math.floor(this.next() * (max - min + 1));
  chance = (probability: number) => this.next() < probability;
  pick = <T>(choices: readonly T[]) => choices[this.int(0, choices.length - 1)];
  several = <T>(min: number, max: number, make: () => T) => Array.from({ length: this.int(min, max) }, make);

  /** Each rule is a probability and `property: one | other`. `{3,9}` in a value is a number in that range. */
  css = (rules: Rules) =>
    rules.flatMap(([probability, rule]) => {
      if (!this.chance(probability)) return [];
      const colon = rule.indexOf(':');
      return `${rule.slice(0, colon)}:${this.fill(this.pick(rule.slice(colon + 1).split('|')).trim())}`;
    });

  fill = (text: string) => text.replace(/\{(-?\d+),(\d+)\}/g, (_, min, max) => String(this.int(+min, +max)));
}

type Rules = [probability: number, rule: string][];

const WORDS =
  'a I to of the AVATAR layout Wave office well-known (paren) x-1 over, end. what? 12.5 and/or “quoted” naïve a—b Supercalifragilistic https://example.com/a-b/c?d=e'.split(
    ' ',
  );
const words = (dice: Dice, most = 8) =>
  dice.pick(['', '', ' ']) + dice.several(1, most, () => dice.pick(WORDS)).join(' ') + dice.pick(['', ' ', '  ', '\n']);
const tag = (name: string, css: string[], children: Tag['children'] = [], attributes = ''): Tag => ({
  name,
  css,
  children,
  attributes,
});

const EDGES: Rules = [
  [0.3, 'margin: {0,30}px | {0,20}px {0,20}px | {0,20}px auto | {0,5}%'],
  [0.15, 'margin-top: {-15,40}px'],
  [0.15, 'margin-bottom: {-15,40}px'],
  [0.08, 'margin-left: {-15,40}px | auto'],
  [0.25, 'padding: {0,12}px | {0,9}px {0,20}px | 0 {1,4}%'],
  [0.2, 'border: {1,5}px solid'],
  [0.2, 'box-sizing: border-box'],
];
const SIZES: Rules = [
  [0.3, 'width: {20,300}px | {10,100}% | calc(50% + {1,30}px) | min-content | max-content | fit-content'],
  [0.2, 'height: {0,120}px | {10,100}%'],
  [0.08, 'min-width: {0,200}px | {10,60}%'],
  [0.08, 'max-width: {40,300}px | {30,100}%'],
  [0.08, 'min-height: {0,100}px'],
  [0.08, 'max-height: {20,100}px'],
  [0.08, 'overflow: hidden | auto'],
];
const BOX: Rules = [...EDGES, ...SIZES];
const FONT: Rules = [
  [0.1, 'font: italic 1em serif | italic 1em Arial | 1em system-ui'],
  [0.25, 'font-family: Arial | serif | monospace | Courier New'],
  [0.25, 'font-size: {9,30}px | 0.875em | 1.2em'],
  [0.15, 'font-weight: bold'],
  [0.2, 'line-height: 1 | 1.5 | 1.42857 | {8,40}px'],
  [0.05, 'letter-spacing: 1px | -0.5px'],
  [0.05, 'word-spacing: 3px'],
  [0.05, 'text-transform: uppercase | capitalize'],
];
const WRAPPING: Rules = [
  [0.15, 'white-space: nowrap | pre | pre-wrap | pre-line'],
  [0.08, 'overflow-wrap: break-word | anywhere'],
  [0.04, 'word-break: break-all | break-word'],
];
const VERTICAL: Rules = [
  [0.3, 'vertical-align: middle | top | bottom | sub | super | text-top | text-bottom | {-5,5}px'],
];
const ALIGN = 'flex-start | flex-end | center | stretch | baseline | start | end';
const DISTRIBUTE = 'flex-start | flex-end | center | space-between | space-around | space-evenly | stretch';
const TRACK =
  'auto | 1fr | {1,3}fr | {20,120}px | {10,40}% | min-content | max-content | minmax({0,80}px, 1fr) | minmax({10,40}px, {50,150}px) | fit-content({30,150}px)';

type Make = (dice: Dice, depth: number) => Tag;

const leaf: Make = (dice) => tag('div', dice.css(BOX), dice.chance(0.75) ? [words(dice)] : []);
const nested = (make: Make, dice: Dice, depth: number, chance = 0.3) =>
  (depth > 0 && dice.chance(chance) ? make : leaf)(dice, depth - 1);
const styled = (base: Tag, css: string[]): Tag => ({ ...base, css: [...base.css, ...css] });

const block: Make = (dice, depth) =>
  tag(
    'div',
    dice.css([...BOX, [0.05, 'display: flow-root | list-item | inline-block'], [0.04, 'aspect-ratio: 2 | 1 / 2']]),
    dice.several(0, 4, () => (dice.chance(0.15) ? words(dice) : nested(block, dice, depth, 0.6))),
  );

function phrase(dice: Dice, depth: number): Tag | string {
  if (depth < 0 || dice.chance(0.5)) return words(dice);
  if (dice.chance(0.12)) return tag('br', []);
  if (dice.chance(0.25)) return styled(leaf(dice, 0), ['display:inline-block', ...dice.css(VERTICAL)]);
  const css = dice.css([
    ...FONT,
    ...WRAPPING,
    ...VERTICAL,
    [0.2, 'padding: {0,4}px {1,8}px'],
    [0.1, 'margin: 0 {1,8}px'],
    [0.1, 'border: 1px solid'],
  ]);
  return tag(
    'span',
    css,
    dice.several(1, 3, () => phrase(dice, depth - 1)),
  );
}

const inline: Make = (dice) =>
  tag(
    'div',
    dice.css([
      ...FONT,
      ...WRAPPING,
      [0.8, 'width: {60,400}px | {100,400}px | min-content | max-content'],
      [0.3, 'text-align: center | right | justify'],
      [0.1, 'text-indent: {5,40}px'],
    ]),
    dice.several(1, 6, () => phrase(dice, 2)),
  );

const float: Make = (dice, depth) =>
  tag(
    'div',
    dice.css([
      ...EDGES,
      [0.3, 'width: {150,500}px'],
      [0.15, 'overflow: hidden'],
      [0.1, 'clear: left | right | both'],
      [0.15, 'float: left | right'],
    ]),
    dice.several(1, 5, () => {
      if (dice.chance(0.3)) return tag('span', [], [words(dice, 20)]);
      return styled(
        nested(float, dice, depth, 0.4),
        dice.css([
          [0.5, 'float: left | right'],
          [0.15, 'clear: left | right | both'],
        ]),
      );
    }),
  );

const flex: Make = (dice, depth) =>
  tag(
    'div',
    dice.css([
      ...BOX,
      [1, 'display: flex | flex | flex | inline-flex'],
      [0.5, 'flex-direction: column | column | row-reverse | column-reverse'],
      [0.3, 'flex-wrap: wrap | wrap | wrap-reverse'],
      [0.4, `justify-content: ${DISTRIBUTE}`],
      [0.4, `align-items: ${ALIGN}`],
      [0.2, `align-content: ${DISTRIBUTE}`],
      [0.3, 'gap: {0,20}px | {0,9}px {0,20}px'],
    ]),
    dice.several(1, 5, () =>
      styled(
        nested(flex, dice, depth),
        dice.css([
          [0.5, 'flex: 1 | auto | none | {0,3} {0,2} {0,200}px | 1 1 {10,60}% | 0.5'],
          [0.15, `align-self: ${ALIGN}`],
          [0.08, 'order: {-1,2}'],
        ]),
      ),
    ),
  );

const grid: Make = (dice, depth) => {
  const tracks = (most: number) => dice.several(1, most, () => dice.fill(dice.pick(TRACK.split(' | ')))).join(' ');
  const placing = 'span 2 | {1,3} | 1 / -1 | {1,2} / span 2 | 2 / 4';
  return tag(
    'div',
    dice.css([
      ...BOX,
      [1, 'display: grid | grid | grid | inline-grid'],
      [
        0.85,
        `grid-template-columns: ${tracks(4)} | ${tracks(3)} | repeat(auto-fill, minmax({60,200}px, 1fr)) | repeat(auto-fit, {50,150}px)`,
      ],
      [0.35, `grid-template-rows: ${tracks(3)}`],
      [0.15, `grid-auto-rows: ${TRACK}`],
      [0.15, 'grid-auto-flow: column | dense'],
      [0.4, 'gap: {0,20}px'],
      [0.2, `justify-content: ${DISTRIBUTE}`],
      [0.2, `align-content: ${DISTRIBUTE}`],
      [0.2, `align-items: ${ALIGN}`],
      [0.2, 'justify-items: start | end | center'],
    ]),
    dice.several(1, 6, () =>
      styled(
        nested(grid, dice, depth, 0.15),
        dice.css([
          [0.25, `grid-column: ${placing}`],
          [0.2, `grid-row: ${placing}`],
        ]),
      ),
    ),
  );
};

const table: Make = (dice, depth) => {
  const columns = dice.int(1, 4);
  const cell = () =>
    tag(
      dice.pick(['td', 'td', 'th']),
      dice.css([
        [0.15, 'width: {20,200}px | {10,60}%'],
        [0.08, 'height: {10,70}px'],
        [0.3, 'padding: {0,10}px'],
        [0.3, 'border: {1,4}px solid'],
        [0.2, 'vertical-align: top | bottom | baseline'],
        [0.08, 'white-space: nowrap'],
      ]),
      depth > 0 && dice.chance(0.04)
        ? [table(dice, 0)]
        : dice.several(0, 2, () => tag(dice.pick(['span', 'div']), [], [words(dice, 5)])),
      dice.chance(0.15) ? dice.fill(dice.pick(['colspan={2,3}', 'rowspan={2,3}'])) : '',
    );
  const row = () =>
    tag(
      'tr',
      dice.css([
        [0.1, 'height: {10,70}px'],
        [0.1, 'border-bottom: {1,3}px solid'],
      ]),
      dice.several(columns, columns, cell),
    );
  const column = () => tag('col', dice.css([[0.7, 'width: {20,150}px | {10,50}%']]));
  return tag(
    'table',
    dice.css([
      [0.5, 'width: {100,700}px | 100% | {30,90}%'],
      [0.1, 'height: {50,300}px'],
      [0.4, 'border-collapse: collapse'],
      [0.2, 'border-spacing: {0,8}px'],
      [0.3, 'border: {1,6}px solid'],
      [0.15, 'table-layout: fixed'],
      [0.1, 'margin: {0,20}px auto'],
    ]),
    [
      ...(dice.chance(0.1) ? [tag('caption', dice.css([[0.3, 'caption-side: bottom']]), [words(dice)])] : []),
      ...(dice.chance(0.15) ? [tag('colgroup', [], dice.several(1, 3, column))] : []),
      ...(dice.chance(0.3) ? [tag('thead', [], [row()])] : []),
      tag('tbody', [], dice.several(1, 3, row)),
    ],
  );
};

const OFFSET = '0 | {-20,80}px | {0,60}%';
const positioned: Make = (dice, depth) =>
  tag(
    'div',
    dice.css([
      ...BOX,
      [0.15, 'display: flex | grid'],
      [0.15, 'align-items: center | end'],
      [0.15, 'justify-content: center | end'],
    ]),
    dice.several(1, 4, () =>
      styled(
        dice.chance(0.15) ? tag('span', [], [words(dice)]) : nested(positioned, dice, depth, 0.5),
        dice.css([
          [0.75, 'position: absolute | absolute | relative | relative | fixed | sticky'],
          ...['top', 'right', 'bottom', 'left'].map((side): Rules[0] => [0.35, `${side}: ${OFFSET}`]),
          [0.2, 'z-index: {-1,3}'],
          [0.12, 'transform: translate(-50%, {0,20}px) | scale(1.5) | rotate({1,90}deg) | translate3d(5px, 8px, 0)'],
        ]),
      ),
    ),
  );

const CONTROLS = [
  ...'text checkbox radio range color submit number search file'.split(' ').map((type) => `input type=${type}`),
  'input size={1,40}',
  'textarea rows={1,5} cols={5,40}',
  'canvas width={10,200} height={10,100}',
  'svg viewBox="0 0 {10,40} {10,40}"',
  'svg width={10,60} height={10,60}',
  ...'button button select iframe progress video hr'.split(' '),
];
const control: Make = (dice) => {
  const [name, ...attributes] = dice.fill(dice.pick(CONTROLS)).split(' ');
  const content = { button: [words(dice, 2)], select: dice.several(1, 3, () => tag('option', [], [words(dice, 2)])) }[
    name
  ];
  const sizes: Rules = [
    [0.2, 'width: {20,200}px | {10,100}%'],
    [0.2, 'height: {20,80}px'],
    [0.1, 'max-width: 100% | {30,90}px'],
    [0.15, 'display: block'],
  ];
  const css = dice.css([
    ...sizes,
    ...VERTICAL,
    [0.2, 'font: inherit | {10,20}px Arial'],
    [0.15, 'padding: {0,8}px'],
    [0.1, 'margin: {0,8}px'],
  ]);
  return tag(name, css, content, attributes.join(' '));
};
const controls: Make = (dice) =>
  tag(
    dice.pick(['div', 'div', 'fieldset']),
    dice.css([
      [0.4, 'display: flex | grid | inline-block'],
      [0.5, 'width: {100,500}px'],
      [0.15, 'flex-direction: column'],
      ...FONT,
    ]),
    [
      ...(dice.chance(0.2) ? [tag('legend', [], [words(dice, 2)])] : []),
      ...dice.several(1, 4, () => (dice.chance(0.2) ? words(dice) : control(dice, 0))),
    ],
  );

const columns: Make = (dice) =>
  tag(
    'div',
    dice.css([[1, 'columns: {2,4} | {100,300}px'], [0.4, 'column-gap: {0,40}px'], [0.3, 'padding: {0,12}px'], ...FONT]),
    dice.several(1, 8, () =>
      tag(
        'div',
        dice.css([
          [0.4, 'margin: {0,16}px 0'],
          [0.2, 'break-inside: avoid'],
          [0.15, 'padding: {1,8}px'],
        ]),
        [tag('span', [], [words(dice, 25)])],
      ),
    ),
  );

const mixed: Make = (dice, depth) => {
  const outer = dice.pick([block, flex, grid, float, positioned])(dice, 0);
  const inner = () =>
    depth > 1 && dice.chance(0.3)
      ? mixed(dice, depth - 1)
      : dice.pick([block, inline, flex, grid, table, controls])(dice, 0);
  return {
    ...outer,
    children: outer.children
      .slice(0, 3)
      .map((child) => (typeof child === 'string' ? child : { ...child, children: [inner()] })),
  };
};

const mirrored: Make = (dice, depth) => styled(dice.pick([block, flex, positioned])(dice, depth), ['direction:rtl']);

export const KINDS = { mirrored, block, inline, float, flex, grid, table, positioned, controls, columns, mixed };

export const generate = (kind: keyof typeof KINDS, seed: number): Tag =>
  tag('div', ['width:700px'], [KINDS[kind](new Dice(seed), 2), tag('div', [], ['end'])]);

const VOID = new Set(['br', 'input', 'col', 'hr']);

export function markupOf(node: Tag | string): string {
  if (typeof node === 'string') return node;
  const open = [node.name, node.attributes, node.css.length > 0 && `style="${node.css.join(';')}"`]
    .filter(Boolean)
    .join(' ');
  return VOID.has(node.name) ? `<${open}>` : `<${open}>${node.children.map(markupOf).join('')}</${node.name}>`;
}

export const pageOf = (node: Tag) => `<!doctype html><body>${markupOf(node)}`;
