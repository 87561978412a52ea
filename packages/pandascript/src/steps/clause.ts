// What a plain-English step means. Texts may hold {{variables}}, which are filled in when the step runs.
import type { Secrets } from '@lp/core/base';

/** kinds.ts says what each is. */
export type ElementKind =
  | 'button'
  | 'link'
  | 'heading'
  | 'checkbox'
  | 'radio'
  | 'field'
  | 'select'
  | 'tab'
  | 'menuitem'
  | 'option'
  | 'image'
  | 'spinner'
  | 'dialog'
  | 'form'
  | 'row'
  | 'item'
  | 'table'
  | 'list'
  | 'menu'
  | 'section'
  | 'alert'
  | 'notice'
  | 'error';

/** The kinds that hold other things, and are known by a text in them. */
export const CONTAINERS: readonly ElementKind[] = [
  'dialog',
  'form',
  'row',
  'item',
  'table',
  'list',
  'menu',
  'section',
  'alert',
  'notice',
  'error',
];

/** An element as a person names it. */
export interface ElementRef {
  css?: string;
  name?: string;
  kind?: ElementKind;
  /** From 0, or -1 for the last. */
  nth?: number;
  within?: ElementRef;
  /** The name had no quotes, so it may be a description that only a model can match. */
  loose?: boolean;
  /** Another reading of the same words, for a page that has nothing of this one. */
  or?: ElementRef;
}

export type Comparison =
  'is' | 'contains' | 'shows' | 'starts' | 'ends' | 'greater than' | 'less than' | 'at least' | 'at most';

export type State = 'checked' | 'disabled' | 'focused' | 'required' | 'read-only' | 'expanded';

/** Something that has a text. */
export type Source =
  /** `page` is what a page is called, by its main heading or its path. `tabs` is how many are open. */
  | { of: 'url' | 'title' | 'page' | 'tabs' }
  | { of: 'stored'; name: string }
  | { of: 'element'; element: ElementRef; attribute?: string }
  /** How many visible elements fit. */
  | { of: 'number'; element: ElementRef }
  /** How many elements match, hidden ones too. */
  | { of: 'count'; css: string };

export interface Polarity {
  negated: boolean;
  /** How something must be absent: `never` there after the last action, or there for a time and then `gone`. */
  absence?: 'never' | 'gone';
}

export type Check = Polarity &
  /** With `isPart`, part of a word will do. */
  (
    | { test: 'text'; text: string; isPart?: boolean }
    | { test: 'visible' | State; element: ElementRef }
    | { test: 'compare'; source: Source; comparison: Comparison; expected: string }
  );

export type Meaning =
  | { verb: 'open'; url: string }
  | { verb: 'back' | 'forward' | 'reload' | 'acceptCookies' | 'settle' }
  | { verb: 'click' | 'dblclick' | 'rightClick' | 'hover' | 'choose' | 'submit'; element: ElementRef; times?: number }
  | { verb: 'drag'; element: ElementRef; target: ElementRef }
  /** `set` types or selects, as the element asks. */
  | { verb: 'type' | 'select' | 'set'; element: ElementRef; value: string; isKeyByKey?: boolean }
  | { verb: 'search'; value: string }
  | { verb: 'upload'; element: ElementRef; path: string }
  | { verb: 'check'; element: ElementRef; checked: boolean }
  | { verb: 'press'; key: string; element?: ElementRef; times?: number }
  | { verb: 'dialog'; accept: boolean; answer?: string; closes?: boolean }
  | { verb: 'tab'; to: number | 'newest' | 'previous' | 'new' | 'close'; url?: string }
  | { verb: 'resize'; width: number; height: number }
  | { verb: 'screenshot'; path: string }
  | { verb: 'login'; username: string; password: string }
  | { verb: 'scroll'; to: 'top' | 'bottom' }
  | { verb: 'pause'; ms: number }
  | { verb: 'wait' | 'verify'; check: Check }
  | { verb: 'store'; source: Source; name: string; after?: string; before?: string }
  | { verb: 'request'; method: string; url: string; body?: string }
  | { verb: 'expect'; status: number; stores: { path: string; name: string }[] };

/** Outside the grammar: a task for a model to carry out, or a check for it to judge. */
export type ForModel = { verb: 'task' | 'judge' };

export type Clause = (Meaning | ForModel) & {
  text: string;
  /** The user's own words, where `text` has filled in a verb or a pronoun. */
  said?: string;
};

export type Of<Verb extends Meaning['verb']> = Meaning & { verb: Verb; text: string };

/** The element that a check is about, if it is about one. */
export function elementOf(check: Check): ElementRef | undefined {
  if ('element' in check) return check.element;
  return 'source' in check && 'element' in check.source ? check.source.element : undefined;
}

/** A copy with values in place of the variables in its texts. */
export const expanded = <T extends ElementRef | Check | Source>(part: T, secrets: Secrets): T =>
  JSON.parse(JSON.stringify(part), (_, value) => (typeof value === 'string' ? secrets.expand(value) : value));

export const needsModel = (clause: Clause): clause is ForModel & { text: string } =>
  clause.verb === 'task' || clause.verb === 'judge';

/** The statuses by which a server turns a request down on purpose. */
const REFUSALS = new Set([400, 401, 403, 409, 422]);

/** Whether a clause makes an HTTP status an expected one. That something is missing from a broken page shows nothing. */
export const expectsStatus = (clause: Clause | undefined, status: number): boolean =>
  status < 400 ||
  (!!clause && isCheck(clause) && (REFUSALS.has(status) || !('check' in clause && clause.check.negated)));

export const isCheck = (clause: Clause | undefined): boolean =>
  /^(?:verify|judge|wait|expect)$/.test(clause?.verb ?? '');
