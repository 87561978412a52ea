import { LpError } from '@lp/core/base';
import { type Clause, type ElementRef, elementOf, needsModel } from './clause.js';
import { nearestWording, parseClause } from './grammar/index.js';
import { blankQuotations } from './grammar/quotes.js';
import { describeElement } from './locate.js';

export const MAX_OBJECTIVE_LENGTH = 20_000;

const SENTENCE_END = /[.;](?:\s+|$)|(?:,|,? and)?[ \t]?\n\s*/g;
const JOINT = /,\s+(?:and\s+)?(?:then\s+)?|\s(?:and\s+)?then\s+|\sand\s+/g;
const LIST_MARKER = /^[ \t]*(?:[-*+]|\d+[.)])[ \t]+/gm;
const JUDGEMENT =
  /^(?:(?:and|then|finally),? )*(?:verify|assert|ensure|expect|make sure|(?:check|confirm) (?:that|whether))\b/i;
/** Words that put the clauses around them under a condition or a loop. */
const GOVERNS =
  /\b(?:if|unless|when(?:ever)?|while|otherwise|else|only|but|except|instead|without|before|after|once|each|every|repeat|until|never|don['’]t|do not)\b/i;
/** After a check, a piece that starts so is the next thing to do, and any other piece goes on with the check. */
const NEXT_ACTION =
  /^(?:add|buy|cancel|change|check|choose|click|close|complete|create|delete|do|edit|else|enter|fill|find|finish|go|if|log|navigate|open|otherwise|pay|pick|place|press|proceed|remove|return|save|scroll|search|select|send|set|sign|sort|store|submit|then|type|update|upload|wait)\b/i;
const SHARED_VERB = /^(?:verify|assert|ensure|make sure|(?:check|confirm) that|store|type|enter|set|fill(?: in)?)\b/i;
/** The most pieces that one clause is made of, as in "log in with user a and password b". */
const MAX_PIECES = 4;

interface Span {
  start: number;
  end: number;
}

function split(blanked: string, { start, end }: Span, separator: RegExp): Span[] {
  const spans: Span[] = [];
  let from = start;
  for (const match of blanked.slice(start, end).matchAll(separator)) {
    spans.push({ start: from, end: start + match.index });
    from = start + match.index + match[0].length;
  }
  return [...spans, { start: from, end }].filter((span) => blanked.slice(span.start, span.end).trim());
}

/** As 'B' in "verify the page shows 'A' and 'B'". */
const isShownToo = (last: Clause | undefined, piece: string): boolean =>
  last?.verb === 'verify' && last.check.test === 'text' && !last.check.negated && /^_+$/.test(blankQuotations(piece));

const IT =
  /\b(?:it|its (?=value|text))(?= ?(?:is|should|has|shows|says|reads|contains|becomes|disappears|value|text)\b)/i;

/** "Tick Terms and verify it is checked" names its element once. */
function withElement(text: string, last: Clause | undefined): string {
  const element: ElementRef | undefined =
    last && ('check' in last ? elementOf(last.check) : 'element' in last ? last.element : undefined);
  const pronoun = IT.exec(blankQuotations(text));
  if (!element || !pronoun) return text;
  return `${text.slice(0, pronoun.index)}${describeElement(element)}${pronoun[0].length > 2 ? ' ' : ''}${text.slice(pronoun.index + pronoun[0].length)}`;
}

function parseSentence(source: string, blanked: string, sentence: Span, before: Clause | undefined): (Clause & Span)[] {
  const textOf = ({ start, end }: Span) => source.slice(start, end).trim();
  const forModel = (span: Span): Clause & Span => {
    const text = textOf(span);
    return { verb: JUDGEMENT.test(text) ? 'judge' : 'task', text, ...span };
  };
  const pieces = split(blanked, sentence, JOINT);
  const clauses: (Clause & Span)[] = [];

  /** The longest run of pieces at `index` that is one clause, without swallowing a piece that stands alone. */
  const longest = (index: number, start: number) => {
    const run = pieces.slice(index, index + MAX_PIECES);
    const alone = run.findIndex((piece, at) => at > 0 && parseClause(textOf(piece)));
    for (let count = alone < 0 ? run.length : alone; count > 0; count--) {
      const span = { start, end: run[count - 1]?.end ?? start };
      const text = withElement(textOf(span), clauses.at(-1) ?? before);
      const meaning = parseClause(text);
      if (meaning) return { count, clause: { ...meaning, text, ...span } };
    }
    return undefined;
  };

  for (let index = 0, piece = pieces[0]; piece; piece = pieces[index]) {
    const found = longest(index, piece.start);
    index += found?.count ?? 1;
    if (found) {
      clauses.push(found.clause);
      continue;
    }
    if (/^(?:first|then|next|now|finally)$/i.test(textOf(piece))) continue;
    const last = clauses.at(-1);
    // "Store the title as 't' and the URL as 'u'" says its verb once.
    const said = `${SHARED_VERB.exec(last?.text ?? '')?.[0] ?? ''} ${withElement(textOf(piece), last)}`;
    const text = isShownToo(last, textOf(piece)) ? `${said} is visible` : said;
    // In "verify Ann and Bob are listed", the two pieces are one subject.
    const shared = last?.verb === 'judge' && /\bare\b/.test(text) ? undefined : parseClause(text);
    const clause = forModel(piece);
    const goesOn = clause.verb === 'task' && !NEXT_ACTION.test(clause.text);
    if (shared) clauses.push({ ...shared, text, ...piece });
    else if (goesOn && last?.verb === 'judge')
      Object.assign(last, { end: piece.end, text: last.text + source.slice(last.end, piece.end).trimEnd() });
    else if (goesOn && last?.verb === 'verify' && !GOVERNS.test(clause.text))
      clauses.push({ ...clause, verb: 'judge', text: `Verify ${clause.text}` });
    else clauses.push(clause);
  }

  const governed = clauses.some(({ verb, start, end }) => verb === 'task' && GOVERNS.test(blanked.slice(start, end)));
  if (!governed) return clauses;
  // Opening the first page comes before any condition.
  const [first, second] = clauses;
  if (first?.verb === 'open' && second && !/^(?:but|only|unless|except|instead)\b/i.test(second.text))
    return [first, { ...forModel({ start: second.start, end: sentence.end }), verb: 'task' }];
  return [{ ...forModel(sentence), verb: 'task' }];
}

/**
 * Splits an objective or a step into clauses, in order. What the grammar does not cover comes back as a `task`
 * or a `judge`, with neighbouring tasks joined.
 */
export function parseObjective(objective: string): Clause[] {
  if (objective.length > MAX_OBJECTIVE_LENGTH)
    throw new LpError(
      'input_too_large',
      `A step or objective is over the limit of ${MAX_OBJECTIVE_LENGTH} characters.`,
      {
        hint: 'Split it into the steps of a *_test.md file.',
      },
    );
  const source = objective.replace(/\r\n?/g, '\n').replace(LIST_MARKER, '');
  const blanked = blankQuotations(source);
  const clauses: (Clause & Span)[] = [];
  for (const sentence of split(blanked, { start: 0, end: source.length }, SENTENCE_END)) {
    for (const clause of parseSentence(source, blanked, sentence, clauses.at(-1))) {
      const last = clauses.at(-1);
      if (clause.verb !== 'task' || last?.verb !== 'task') clauses.push(clause);
      else Object.assign(last, { end: clause.end, text: source.slice(last.start, clause.end).trim() });
    }
  }
  return clauses.map(({ start, end, ...clause }) => {
    const said = source.slice(start, end).trim();
    return said === clause.text ? clause : { ...clause, said };
  });
}

/** For each part of these clauses that the grammar does not cover, a line with the nearest wording that it does. */
export function wordingsFor(clauses: readonly Clause[]): string[] {
  return clauses.filter(needsModel).flatMap(({ text, verb }) => {
    const blanked = blankQuotations(text);
    const sentences = split(blanked, { start: 0, end: text.length }, SENTENCE_END);
    const pieces = verb === 'judge' ? sentences : sentences.flatMap((sentence) => split(blanked, sentence, JOINT));
    const unknown = pieces
      .map(({ start, end }) => text.slice(start, end).trim())
      .filter((piece) => !parseClause(piece));
    return unknown.map(
      (piece) => `  "${piece}" is outside the grammar. The nearest that it has: ${nearestWording(piece)}`,
    );
  });
}
