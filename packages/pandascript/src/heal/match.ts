// Finds a fingerprinted element on a changed page. Each rule errs towards finding nothing.
import { controlsOf, formOwnerOf, type PageElement, queryAll } from '@lp/core/readers';
import { actorOf, isField, isPresent, type Kind, kindOf } from '../elements/names.js';
import { attributesOf, type Fingerprint, formKeyOf, formOf, regionOf, signaturesOf } from './fingerprint.js';
import type { Survey } from './survey.js';
import { addsHarm, isSameName, wordsOf } from './words.js';

/** One element, or why there is none. */
export type Match = { element: PageElement } | { problem: string };

/** The most texts in a row or a card. */
const SMALL_SCOPE = 8;

/** Attributes that name the record which an element is about. */
const RECORD_ATTRIBUTE = /^(?:href|formaction|data-(?!test).*(?:id|key|sku))$/;

const LAST_PART = /[^/=]+\/?$/;

/** What an element has in common with a fingerprint. */
interface Evidence {
  named: boolean;
  /** The attributes that it has kept. */
  shared: string[];
  /** One of those is enough to tell it from its peers. */
  identified: boolean;
  anchored: boolean;
  heading: boolean;
  form: boolean;
  /** It is under another heading, while the old one is still on the page. */
  movedAway: boolean;
}

/** A version or a cache-buster names no other record. */
const withoutVersion = (value: string): string => value.replace(/[?&](?:v|t|ts|_)=\d+|\bv\d+\b/g, '');

/** Whether two values differ in a number alone, as those of two records do. */
function isRenumbered(was = '', now = ''): boolean {
  const [a, b] = [withoutVersion(was), withoutVersion(now)];
  return a !== b && a.replace(/\d+/g, '0') === b.replace(/\d+/g, '0');
}

/** Whether two addresses differ only in their last part, below a host, folder or parameter that they share, as those of two records do. */
function isSiblingAddress(was = '', now = ''): boolean {
  const parentOf = (address: string) => address.replace(LAST_PART, '');
  const parent = parentOf(was);
  return parent.length > '/'.length && parent === parentOf(now) && withoutVersion(was) !== withoutVersion(now);
}

/** A form that is only a button says nothing about what the button is for. */
function hasFields(element: PageElement): boolean {
  const form = formOwnerOf(element);
  return !!form && controlsOf(form).some((control) => isField(kindOf(control)));
}

const isKnownOther = (element: PageElement, print: Fingerprint, survey: Survey): boolean =>
  signaturesOf(actorOf(element), survey).some((signature) => print.others.includes(signature));

/** A fingerprint from before regions were kept has none. */
export const hasLeftRegion = (element: PageElement, { region }: Fingerprint): boolean =>
  region !== undefined && regionOf(element) !== region;

/** Weighs the elements of one page against one fingerprint. */
class Comparison {
  readonly peers: PageElement[];
  readonly #named: Set<PageElement>;
  readonly #print: Fingerprint;
  readonly #survey: Survey;
  readonly #formRemains: boolean;

  constructor(print: Fingerprint, survey: Survey) {
    this.#print = print;
    this.#survey = survey;
    // A field that is known by its name alone may be of either kind.
    const kinds: Kind[] = print.kind === 'text' && !print.tag ? ['text', 'password'] : [print.kind];
    this.peers = kinds.flatMap((kind) => survey.peers(kind, print.tag));
    this.#named = new Set(this.peers.filter((peer) => isSameName(survey.titleOf(peer), print.name)));
    this.#formRemains =
      !!print.form && survey.elements.some((each) => each.name === 'form' && formKeyOf(each, survey) === print.form);
  }

  /** How well an element fits, or 0 if it cannot be the one. */
  scoreOf(element: PageElement): number {
    const [print, survey] = [this.#print, this.#survey];
    const attributes = attributesOf(element, survey);
    const shared = Object.keys(print.attributes).filter((key) => attributes[key] === print.attributes[key]);
    const named = this.#named.has(element);
    if ((!named && shared.length === 0) || isKnownOther(element, print, survey) || this.#belongsElsewhere(element))
      return 0;

    const heading = survey.headingOf(element);
    const evidence: Evidence = {
      named,
      shared,
      // A number in an id or a name often counts rows, and passes to another row when they move.
      identified: shared.some(
        (key) => RECORD_ATTRIBUTE.test(key) || print.twins === 0 || !/\d/.test(print.attributes[key] ?? ''),
      ),
      anchored: this.#isAnchored(element),
      heading: !!heading && heading === print.heading,
      form: !!print.form && formOf(element, survey) === print.form,
      movedAway: !!print.heading && heading !== print.heading && survey.shows(print.heading),
    };
    if (!this.#isEnough(element, evidence)) return 0;
    const count = (...facts: boolean[]) => facts.filter(Boolean).length;
    return 2 * count(named, evidence.identified, evidence.anchored) + count(evidence.heading, evidence.form);
  }

  #isEnough(element: PageElement, evidence: Evidence): boolean {
    const { name, kind, twins, anchor, reach, telling, attributes } = this.#print;
    const { named, shared, identified, anchored, heading, form, movedAway } = evidence;
    // What deletes or cancels must still stand by the thing that it was about.
    const isAboutItsRow = anchor !== undefined && reach <= SMALL_SCOPE && addsHarm(wordsOf(name), []);
    if (isAboutItsRow && !anchored && !shared.includes('href')) return false;

    // Two forms may well ask for the same thing under the same name.
    if (movedAway && isField(kind) && !anchored && !shared.includes('id')) return false;

    if (!named) {
      const keepsItsJob = isField(kind) || shared.some((key) => key === 'href' || !/\d/.test(attributes[key] ?? ''));
      const isHarmless = !addsHarm(wordsOf(this.#survey.titleOf(element)), wordsOf(name));
      return identified && keepsItsJob && isHarmless && (anchored || form || heading);
    }
    if (twins === 0 && name) {
      const isInPlace = anchored || anchor === undefined || (heading && anchor === this.#print.heading);
      const isInForm = form && hasFields(element) && (heading || !this.#print.heading);
      return identified || (!movedAway && (isInPlace || isInForm));
    }
    const placed = telling.some((part) => evidence[part]);
    return anchor === undefined ? identified || placed : anchored || (identified && placed);
  }

  /** Whether the element stands by the fingerprint's anchor, in a scope of about the same size that has no rival. */
  #isAnchored(element: PageElement): boolean {
    const survey = this.#survey;
    const { anchor, beside, reach, twins } = this.#print;
    const scope = anchor === undefined ? undefined : survey.scopeWith(element, anchor, reach);
    if (!scope || [...this.#named].some((rival) => rival !== element && survey.contains(scope, rival))) return false;
    // Among look-alikes, a nearer landmark that is new means that this is some other row.
    const nearest = twins > 0 ? survey.scopeOf(element, beside) : undefined;
    return !nearest || survey.contains(nearest, scope);
  }

  /** Whether something shows that the element is part of another record, form or row. */
  #belongsElsewhere(element: PageElement): boolean {
    const [print, survey] = [this.#print, this.#survey];
    const attributes = attributesOf(element, survey);
    const form = formOf(element, survey);
    if (hasLeftRegion(element, print)) return true;
    if (form !== print.form && (this.#formRemains || isRenumbered(print.form, form))) return true;
    if (
      Object.entries(print.attributes).some(
        ([key, was]) => RECORD_ATTRIBUTE.test(key) && isRenumbered(was, attributes[key]),
      )
    )
      return true;
    if (isSiblingAddress(print.attributes.href, attributes.href)) return true;
    const row = survey.rowOf(element);
    return !!print.item && !!row && survey.itemOf(element) !== undefined && !survey.textsIn(row).includes(print.item);
  }
}

/** The one winner by `margin`, among scored candidates. */
export function clearWinner(scored: { element: PageElement; score: number }[], margin: number, none: string): Match {
  const [best, next] = scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
  if (!best) return { problem: none };
  return next && best.score - next.score < margin ? { problem: 'several elements fit about equally well' } : best;
}

export const describePrint = ({ role, tag, name }: Fingerprint): string =>
  `${role === 'generic' ? tag : role}${name && ` ${JSON.stringify(name)}`}`;

export function matchFingerprint(print: Fingerprint, survey: Survey): Match {
  const comparison = new Comparison(print, survey);
  const scored = comparison.peers.map((element) => ({ element, score: comparison.scoreOf(element) }));
  return clearWinner(
    scored,
    2,
    `nothing on the page is clearly the ${describePrint(print)} that this step used before`,
  );
}

/**
 * Whether a selector that counts siblings has slid onto a neighbour of its element. One that asks for the first or
 * last of a list means just that, and so does one whose element has given way to content that is new.
 */
export function hasSlid(selector: string, print: Fingerprint, survey: Survey): boolean {
  const [found, ...more] = queryAll(survey.root, selector).filter(isPresent);
  const asksForEnd = /:(?:first|last)-/.test(selector) && (print.twins > 0 || print.role === 'link');
  if (!found || more.length > 0 || asksForEnd) return false;
  const match = matchFingerprint(print, survey);
  if ('element' in match) return !survey.contains(match.element, found) && !survey.contains(found, match.element);
  const hasItsName = (element: PageElement) => isSameName(survey.titleOf(actorOf(element)), print.name);
  const isNameElsewhere = !!print.name && !hasItsName(found) && survey.peers(print.kind, print.tag).some(hasItsName);
  return isNameElsewhere || isKnownOther(found, print, survey);
}
