// Whether the element that a selector matches today still means what the one in its fingerprint did.
import type { PageElement } from '@lp/core/readers';
import { actorOf, isField, kindOf } from '../elements/names.js';
import { type Fingerprint, signaturesOf } from './fingerprint.js';
import type { Survey } from './survey.js';
import { addsHarm, covers, isSameName, meaningOf } from './words.js';

/** A label with one of these words tells what will be done, where any other may only show data. */
const COMMAND =
  /^(?:accept|add|agree|allow|apply|approve|archive|back|block|book|buy|checkout|close|confirm|create|downgrade|download|edit|enable|finish|follow|hide|install|invite|join|keep|leave|login|merge|next|ok|order|pause|pay|previous|publish|renew|resume|save|search|share|show|signup|skip|start|submit|subscribe|transfer|upgrade|upload|yes)$/;
/** Words that make a command reach further or less far. */
const SCOPE = /^(?:all|everything|everyone|permanently|draft|later|only)$/;
/** The most words in a link that is a command, and not a headline. */
const COMMAND_WORDS = 4;

const isCommand = (words: string[]): boolean => words.some((word) => COMMAND.test(word)) || addsHarm(words, []);

/** One label has all the words of the other, and those that it adds change nothing. */
function isReworded(was: string[], now: string[]): boolean {
  const [shorter, longer] = was.length < now.length ? [was, now] : [now, was];
  const added = longer.filter((word) => !shorter.includes(word));
  return shorter.length > 0 && covers(longer, shorter) && !isCommand(added) && !added.some((word) => SCOPE.test(word));
}

export function hasChangedMeaning(target: PageElement, print: Fingerprint, survey: Survey): boolean {
  const element = actorOf(target);
  const [kind, name] = [kindOf(element), survey.titleOf(element)];
  if (!name || !print.name || isSameName(name, print.name)) return false;
  // Amounts and dates in a label change from run to run.
  const [was = [], now = []] = [print.name, name].map((each) => meaningOf(each.replace(/\d+/g, ' ')));
  if (isReworded(was, now) || was.length + now.length === 0) return false;

  const isNeighbour = print.others.includes(signaturesOf(element, survey)[0]);
  if (isField(kind)) {
    const staysItself = was.some((word) => now.includes(word)) && !addsHarm(now, was) && !addsHarm(was, now);
    return isNeighbour || !staysItself;
  }
  const isControl = kind === 'press' && print.role !== 'link';
  const isShort = Math.max(was.length, now.length) <= COMMAND_WORDS;
  return (isControl && isNeighbour) || ((isControl || isShort) && (isCommand(was) || isCommand(now)));
}
