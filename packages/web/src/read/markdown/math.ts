// Formulas as TeX, from MathML, from images and from what MathJax and KaTeX leave in a page.
import type { AnyNode, PageElement } from '../snapshot.js';
import { normalizeSpaces, textOf } from '../text.js';
import { childElements, findElement, isElement, tokensOf } from '../walk.js';

export interface Formula {
  /** Empty for the drawing of a formula whose source stands beside it. */
  tex: string;
  isBlock: boolean;
}

const FORMULA_CLASS = /(?:^|[\s-])(?:math|latex|tex|arithmatex)(?:$|[\s-])/;
/** TeX that waits for a typesetter, between \( \) or \[ \]. */
const DELIMITED = /^\\([([])(.*)\\[)\]]$/s;
const FUNCTIONS = new Set(tokensOf('sin cos tan sinh cosh tanh log ln exp lim min max det gcd'));
const ACCENTS = new Map(
  Object.entries({ '^': 'hat', ˆ: 'hat', '¯': 'bar', '‾': 'bar', '→': 'vec', '~': 'tilde', '˙': 'dot' }),
);
/** Function application, and the unwritten signs for times, comma and plus. */
const INVISIBLE_OPERATORS = /[\u2061-\u2064]/g;

const tokenText = (token: AnyNode) =>
  normalizeSpaces(textOf(token))
    .replace(INVISIBLE_OPERATORS, '')
    .replace(/[{}$%#&_\\]/g, (sign) => (sign === '\\' ? '\\backslash ' : `\\${sign}`));

const group = (tex = '') => ([...tex].length === 1 ? tex : `{${tex}}`);

function fromMathMl(element: PageElement): string {
  const { name, attribs } = element;
  const parts = childElements(element).map(fromMathMl);
  const [first = '', second = '', third = ''] = parts;
  switch (name) {
    case 'mi':
      return FUNCTIONS.has(tokenText(element)) ? `\\${tokenText(element)} ` : tokenText(element);
    case 'mtext':
    case 'ms':
      return `\\text{${tokenText(element)}}`;
    case 'mspace':
      return ' ';
    case 'mphantom':
      return '';
    case 'semantics':
    case 'maction':
      return first;
    case 'mfrac':
      return /^0\D*$/.test(attribs.linethickness ?? '') ? `{${first} \\atop ${second}}` : `\\frac{${first}}{${second}}`;
    case 'msqrt':
      return `\\sqrt{${parts.join('')}}`;
    case 'mroot':
      return `\\sqrt[${second}]{${first}}`;
    case 'msub':
    case 'munder':
      return `${group(first)}_${group(second)}`;
    case 'mover':
    case 'msup':
      return name === 'mover' && ACCENTS.has(second)
        ? `\\${ACCENTS.get(second)}{${first}}`
        : `${group(first)}^${group(second)}`;
    case 'msubsup':
    case 'munderover':
      return `${group(first)}_${group(second)}^${group(third)}`;
    case 'mfenced':
      return `${attribs.open ?? '('}${parts.join(attribs.separators?.[0] ?? ',')}${attribs.close ?? ')'}`;
    case 'mtable':
      return `\\begin{matrix}${parts.join(' \\\\ ')}\\end{matrix}`;
    case 'mtr':
      return parts.join(' & ');
    default:
      return parts.length > 0 ? parts.join('') : tokenText(element);
  }
}

function fromMath(math: PageElement): Formula {
  const source = findElement(
    math,
    ({ name, attribs }) => name === 'annotation' && attribs.encoding === 'application/x-tex',
  );
  const tex = (source ? textOf(source) : math.attribs.alttext) || fromMathMl(math);
  return { tex: normalizeSpaces(tex), isBlock: math.attribs.display === 'block' };
}

/** MathJax 2 keeps each formula's source in a script, after its preview and its drawing. */
export const isTexScript = ({ name, attribs }: PageElement): boolean =>
  name === 'script' && attribs.type?.startsWith('math/tex') === true;

const isMathJax = ({ attribs }: PageElement) => /^(?:MathJax|mjx-chtml|MJXc-display)/.test(attribs.class ?? '');

function hasSourceAfter({ next }: AnyNode): boolean {
  return next !== null && isElement(next) && (isTexScript(next) || (isMathJax(next) && hasSourceAfter(next)));
}

/** Undefined unless the element stands for a formula. */
export function formulaOf(element: PageElement): Formula | undefined {
  const { name, attribs } = element;
  if (name === 'math') return fromMath(element);
  if (isTexScript(element))
    return { tex: normalizeSpaces(textOf(element)), isBlock: /display/.test(attribs.type ?? '') };
  if (attribs.class === undefined) return undefined;
  if (isMathJax(element) && hasSourceAfter(element)) return { tex: '', isBlock: false };
  if (isMathJax(element) || attribs.class === 'katex') {
    // Both draw a formula with boxes, and add its MathML for screen readers.
    const math = findElement(element, (inner) => inner.name === 'math');
    return math && fromMath(math);
  }
  if (!FORMULA_CLASS.test(attribs.class)) return undefined;
  if (name === 'img') return attribs.alt ? { tex: normalizeSpaces(attribs.alt), isBlock: false } : undefined;
  const [, bracket, tex] = DELIMITED.exec(textOf(element).trim()) ?? [];
  return tex === undefined ? undefined : { tex: normalizeSpaces(tex), isBlock: bracket === '[' };
}
