// A quote mark inside a word is an apostrophe, so a quotation starts and ends at the edge of one.
const QUOTATION = /(?<![\p{L}\p{N}])(?:`[^`\n]*`|'.*?'|".*?"|‘.*?’|“.*?”)(?![\p{L}\p{N}])/gu;

/** Matches one quotation in a skeleton. */
export const QUOTED = '\uE000\\d+\uE001';
const WHOLE = new RegExp(`^${QUOTED}$`);

/** A sentence whose quotations are replaced by marks, so that no pattern can match the words inside them. */
export class Skeleton {
  readonly text: string;
  readonly #quotations: string[] = [];

  constructor(sentence: string) {
    this.text = sentence
      .replace(/[\uE000\uE001]/g, '\uFFFD')
      .replace(QUOTATION, (quotation) => `\uE000${this.#quotations.push(quotation) - 1}\uE001`)
      .replace(/\{\{\s*([\w.-]+)\s*\}\}/g, '{{$1}}')
      .replace(/\s+/g, ' ')
      .trim();
  }

  /** The text between the quote marks, if `part` is exactly one quotation. */
  quoted(part: string): string | undefined {
    return this.#quotation(part)?.slice(1, -1);
  }

  /** The same for a selector, which is in backticks. With a capital, as in `Save`, it is a name set as code. */
  code(part: string): string | undefined {
    return /^`\P{Lu}/u.test(this.#quotation(part) ?? '') ? this.quoted(part) : undefined;
  }

  #quotation(part: string): string | undefined {
    return WHOLE.test(part) ? this.#quotations[Number(part.slice(1, -1))] : undefined;
  }
}

export const hasQuotation = (part: string): boolean => part.includes('\uE000');

/** The same length as `text`, with quotations and bracketed data blanked out. */
export function blankQuotations(text: string): string {
  const blanked = text.replace(QUOTATION, (quotation) => '_'.repeat(quotation.length)).split('');
  const opened: number[] = [];
  for (const [index, char] of blanked.entries()) {
    if ('{[('.includes(char)) opened.push(index);
    else if ('}])'.includes(char) && opened.length > 0) {
      const start = opened.pop();
      if (opened.length === 0) blanked.fill('_', start, index + 1);
    }
  }
  return blanked.join('');
}

/** Puts `text` in quote marks that the grammar reads back as the same text. Undefined when none would. */
export function quote(text: string): string | undefined {
  return [`'${text}'`, `"${text}"`, `“${text}”`].find((candidate) => {
    const skeleton = new Skeleton(candidate);
    return skeleton.quoted(skeleton.text) === text;
  });
}
