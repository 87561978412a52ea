// With no fingerprint, finds an element from what its selector and the comment above it say.
import {
  closest,
  controlsOf,
  formOwnerOf,
  inputType,
  matches,
  type PageElement,
  queryAll,
  queryFirst,
  roleOf,
  tokensOf,
} from '@lp/core/readers';
import { ancestorsOf, isField, isPresent, type Kind, kindOf } from '../elements/names.js';
import { regionOf } from './fingerprint.js';
import { clearWinner, type Match } from './match.js';
import { type Compound, compoundsOf } from './selector.js';
import type { Survey } from './survey.js';
import { addsHarm, agree, covers, sameWords, wordsOf } from './words.js';

const KINDS: Record<string, Kind[]> = {
  fill: ['text', 'password'],
  type: ['text', 'password'],
  selectOption: ['select'],
  setChecked: ['checkbox', 'radio'],
  upload: ['file'],
  press: ['text', 'password', 'press'],
};
const CLICKABLE: Kind[] = ['press', 'checkbox', 'radio'];

/** What a comment says about the step and not about its element. */
const INSTRUCTION =
  /^(?:click|press|tap|hit|type|enter|fill|choose|pick|tick|untick|check|uncheck|hover|over|open|go|then|first|it|page|out)$/;
const NAMING = /^(?:id|name|placeholder|title|autocomplete|aria-label|action|data-(?:test-?id|test|cy|qa|action))$/;

export const candidatesFor = (tool: string, survey: Survey): PageElement[] =>
  survey.elements.filter((element) => (KINDS[tool] ?? CLICKABLE).includes(kindOf(element)) && isPresent(element));

/** The element's own names, each as its words. */
export function namesOf(element: PageElement): string[][] {
  const { href, value, class: classes } = element.attribs;
  const attributes = Object.entries(element.attribs).flatMap(([name, text]) => (NAMING.test(name) ? [text] : []));
  const isChoice = !/^(?:text|password)$/.test(kindOf(element));
  return [...attributes, ...tokensOf(classes), href, isChoice ? value : '']
    .map((text) => wordsOf(text ?? ''))
    .filter((words) => words.length > 0);
}

/** The words of the containers around an element: their names and headings. */
function wordsAround(element: PageElement, survey: Survey): string[] {
  const containers = [...ancestorsOf(element)].filter(({ name }) => name !== 'body' && name !== 'html');
  return [
    ...containers.flatMap((each) => namesOf(each).flat()),
    ...wordsOf(`${survey.headingOf(element) ?? ''} , ${survey.itemOf(element) ?? ''}`),
  ];
}

/** Whether the parts before the last still describe the element's containers, as they are or renamed. */
function isInScope(element: PageElement, scopes: Compound[], survey: Survey): boolean {
  const containers = [...ancestorsOf(element)];
  return scopes.every(({ own, words, isConditional }) => {
    if (containers.some((container) => matches(container, own))) return !isConditional;
    // A container that is still on the page, but not around this element, rules it out.
    if (isConditional || (words.length > 0 && queryAll(survey.root, own, 1).length > 0)) return false;
    return words.length === 0 || containers.some((container) => namesOf(container).some((name) => agree(words, name)));
  });
}

function fitsSelector(element: PageElement, target: Compound, survey: Survey): number {
  const title = wordsOf(survey.titleOf(element));
  const { own, words, type, isConditional } = target;
  if (isConditional) return 0;
  const isSubmit =
    inputType(element) === 'submit' ||
    (element.name === 'button' && !/^(?:button|reset)$/.test(element.attribs.type ?? ''));
  if (
    type &&
    (type === 'submit'
      ? !isSubmit
      : isField(kindOf(element)) && (type === 'password') !== (kindOf(element) === 'password'))
  )
    return 0;
  if (matches(element, own)) return words.length > 0 || type ? 3 : 0;
  if (words.length === 0) return type === 'submit' ? 2 : 0;
  // A field's type names it only where no label says more.
  const names = [...namesOf(element), title.length === 0 ? wordsOf(inputType(element) ?? '') : []];
  if ([title, ...names].some((name) => sameWords(words, name))) return 3;
  if ([title, ...names].some((name) => agree(words, name))) return 2;
  if (sameWords(words, ['submit']))
    return isSubmit &&
      element.attribs.name === undefined &&
      [...ancestorsOf(element)].some(({ name }) => name === 'form')
      ? 1
      : 0;
  // `#billing-city` may have become a "City" field in the billing section.
  return title.length > 0 &&
    covers(words, title) &&
    covers([...title, ...names.flat(), ...wordsAround(element, survey)], words)
    ? 2
    : 0;
}

function fitsComment(element: PageElement, comment: string, survey: Survey): number {
  const title = wordsOf(survey.titleOf(element));
  // The comment is read as far as the clause that completes the title. What follows gives the step's purpose.
  const clauses = comment.split(/[,;:(]|\. |\s(?=(?:to|so|because|before|after|which|since|and)\s)/i);
  const said = clauses
    .map((_, index) => wordsOf(clauses.slice(0, index + 1).join(' ')))
    .find((words) => covers(words, title));
  if (title.length === 0 || !said) return 0;
  const known = [...title, ...namesOf(element).flat(), ...wordsAround(element, survey)];
  return covers(
    known,
    said.filter((word) => !INSTRUCTION.test(word)),
  )
    ? 2
    : 0;
}

/** How a button stands to the form that was just filled: 1 if it is of that form, -1 if it cannot be meant, else 0. */
function tieToForm(element: PageElement, form: PageElement | undefined): number {
  if (!form || kindOf(element) !== 'press') return 0;
  const own = formOwnerOf(element) ?? closest(element, ({ name }) => name === 'form');
  if (own) return own === form ? 1 : -1;
  return controlsOf(form).some((control) => kindOf(control) === 'press') ? 0 : -1;
}

/** A field in a footer or a sidebar, such as a newsletter's, is meant only where the script says so. */
function isOutOfTheWay(
  element: PageElement,
  form: PageElement | undefined,
  expected: string[],
  survey: Survey,
): boolean {
  if (!isField(kindOf(element)) || !['footer', 'aside'].includes(regionOf(element))) return false;
  if (form) return formOwnerOf(element) !== form;
  const own = [...wordsOf(survey.titleOf(element)), ...wordsOf(inputType(element) ?? '')];
  const around = [regionOf(element), ...wordsAround(element, survey), ...namesOf(element).flat()];
  return !expected.some((word) => around.includes(word) && !own.includes(word));
}

/** Whether the selector's tag, or a word such as `btn`, names this sort of element. */
function hasNamedRole(element: PageElement, { own, tag }: Compound): boolean {
  if (tag) return tag === element.name;
  return /btn|button/i.test(own) ? roleOf(element) === 'button' : /link/i.test(own) && roleOf(element) === 'link';
}

/** What a script says about a step's element. */
export interface Clues {
  tool: string;
  selector: string;
  comment?: string;
  /** The selector of the field that the step before filled. */
  filled?: string;
}

export function guessElement({ tool, selector, comment, filled }: Clues, survey: Survey): Match {
  const field = filled ? queryFirst(survey.root, filled) : undefined;
  const form = field && formOwnerOf(field);
  const compounds = compoundsOf(selector);
  const target = compounds.at(-1);
  const scopes = compounds.slice(0, -1);
  const expected = [...compounds.flatMap(({ words }) => words), ...wordsOf(comment ?? '')];
  const holding = scopes.findLast(({ upTo }) => queryAll(survey.root, upTo, 1).length > 0);
  const boxes = holding && queryAll(survey.root, holding.upTo);
  const drifted = scopes.slice(holding ? scopes.indexOf(holding) + 1 : 0);
  // A number names a row, and no comment makes another row the right one.
  const numbers = expected.filter((word) => /^\d+$/.test(word) && compounds.some(({ words }) => words.includes(word)));

  // A span or a div can be a button too, but only its tag in the selector tells it from a container of that name.
  const plain =
    target?.tag && !KINDS[tool] ? survey.peers('other', target.tag).filter((each) => survey.countTexts(each) <= 1) : [];

  const scored = [...candidatesFor(tool, survey), ...plain].map((element) => {
    const title = wordsOf(survey.titleOf(element));
    const isElsewhere = boxes
      ? !boxes.some((box) => survey.contains(box, element))
      : isOutOfTheWay(element, form, expected, survey);
    if (addsHarm(title, expected) || isElsewhere) return { element, score: 0 };
    const bySelector = target && isInScope(element, drifted, survey) ? fitsSelector(element, target, survey) : 0;
    const byComment = comment ? fitsComment(element, comment, survey) : 0;
    const hasNumbers =
      numbers.length === 0 || covers([...title, ...namesOf(element).flat(), ...wordsAround(element, survey)], numbers);
    const fit = hasNumbers || (byComment > 0 && title.length > 1) ? bySelector + byComment : 0;
    const tie = tieToForm(element, form);
    // These two only choose between elements that fit.
    return {
      element,
      score: fit > 0 && tie >= 0 ? fit + 3 * tie + 2 * Number(!!target && hasNamedRole(element, target)) : 0,
    };
  });
  return clearWinner(
    scored,
    2,
    'there is no fingerprint, and no element clearly fits the selector or the comment above it',
  );
}
