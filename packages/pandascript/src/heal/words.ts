// The words in names and labels, brought to a form in which `loginBtn`, `#sign-in` and "Log in" are the same.

const SYNONYMS: [RegExp, string][] = [
  [/\b(?:log|sign) ?(?:in|on)\b/g, 'login'],
  [/\b(?:log|sign) ?(?:out|off)\b/g, 'logout'],
  [/\b(?:sign ?up|register|create (?:an )?account)\b/g, 'signup'],
  [/\b(?:user ?name|user ?id|uname|usr|acct)\b/g, 'user'],
  [/\b(?:pass ?word|passwd|pass|pwd|pw)\b/g, 'password'],
  [/\be ?mail\b/g, 'email'],
  [/\bcheck out\b/g, 'checkout'],
  [/\b(?:basket|bag)\b/g, 'cart'],
  [/\b(?:telephone|tel)\b/g, 'phone'],
  [/\bqty\b/g, 'quantity'],
  [/\bdel\b/g, 'delete'],
  [/\b(?:zip|post(?:al)?) ?code\b/g, 'zip'],
];

/** Words that say what kind of element it is, or which edition of the page, and never which element. */
const NOISE = new Set(
  `a an the to of on in into for with and my your our this that it please now here
  btn button link input field box textbox checkbox radio select dropdown control ctl txt el elem js qa test testid cta
  form wrapper wrap container primary main renamed`.split(/\s+/),
);

const DESTRUCTIVE =
  /^(?:delete|remove|erase|destroy|discard|cancel|clear|reset|revoke|reject|decline|deny|disable|deactivate|stop|logout|no|not|don|un\w{3,})$/;

/** A build's hash, or a version such as `v2`. A plain number is kept, since it may name a row. */
const isGenerated = (word: string): boolean => /^v\d+$/.test(word) || /^(?=.*\d[a-z])[a-z\d]{5,}$/.test(word);

/** The words of a text that people read. */
export function spokenWordsOf(text: string): string[] {
  const spaced = (
    text
      .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? []
  ).join(' ');
  const plain = SYNONYMS.reduce((result, [pattern, word]) => result.replace(pattern, word), spaced);
  return [...new Set(plain.split(' '))].filter((word) => word && !NOISE.has(word));
}

/** The words of a name in markup. */
export const wordsOf = (text: string): string[] => spokenWordsOf(text).filter((word) => !isGenerated(word));

export const covers = (all: readonly string[], some: readonly string[]): boolean =>
  some.every((word) => all.includes(word));

export const sameWords = (a: readonly string[], b: readonly string[]): boolean =>
  a.length > 0 && covers(a, b) && covers(b, a);

/** What a label's word may become with no change of meaning. */
const REWORDINGS = new Map(
  Object.entries({
    send: ['submit'],
    continue: ['next'],
    proceed: ['next'],
    purchase: ['buy'],
    find: ['search'],
    update: ['save'],
    stay: ['keep'],
    changes: [],
  }),
);

/** The words of a label, with one for each of its usual synonyms. */
export const meaningOf = (label: string): string[] =>
  spokenWordsOf(label).flatMap((word) => REWORDINGS.get(word) ?? word);

/** Names are the same across case, punctuation, synonyms and a counter such as that of "Cart (3)". */
export const isSameName = (a: string, b: string): boolean =>
  a === b || sameWords(meaningOf(a.replace(/\(\d+\)/, '')), meaningOf(b.replace(/\(\d+\)/, '')));

/** Words that a rename may add or drop and still mean the same element. */
const EDITION = /^(?:new|old|submit)$/;
const HARMLESS = /^(?:new|old|submit|action|nav|user|login|address|text|query)$/;

/** Whether two names are the same but for harmless words. A new password is not the old one, though. */
export function agree(a: string[], b: string[]): boolean {
  const without = (words: string[], dropped: RegExp) => words.filter((word) => !dropped.test(word));
  const isVersioned = [...a, ...b].some((word) => word === 'new' || word === 'old');
  if (isVersioned && a.some((word) => /^(?:password|user|email|price)$/.test(word))) return sameWords(a, b);
  return [EDITION, HARMLESS].some((dropped) => sameWords(without(a, dropped), without(b, dropped)));
}

/** Whether `words` undo or destroy something that `expected` did not. */
export const addsHarm = (words: readonly string[], expected: readonly string[]): boolean =>
  words.some((word) => DESTRUCTIVE.test(word) && !expected.includes(word));

/** A short stand-in for a text that only needs comparing, and may be private. */
export function digest(text: string): string {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index += 1) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return (hash >>> 0).toString(36);
}
