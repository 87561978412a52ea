// What a plain-English step means. Texts may hold {{variables}}, which are filled in when the step runs.
import type { Secrets } from '@lp/core/base';

/** `field` is anything that takes text, and `select` anything that offers options. The rest are ARIA roles. */
export type ElementKind =
  | 'button'
  | 'link'
  | 'heading'
  | 'checkbox'
  | 'radio'
  | 'field'
  | 'select'
  | 'tab'
  | 'dialog'
  | 'menuitem'
  | 'option'
  | 'row'
  | 'form'
  | 'alert';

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
}

export type Comparison = 'is' | 'contains' | 'shows' | 'starts' | 'ends';

/** Something that has a text. */
export type Source =
  | { of: 'url' | 'title' }
  | { of: 'stored'; name: string }
  | { of: 'element'; element: ElementRef; attribute?: string }
  | { of: 'count'; css: string };

export type Check = {
  negated: boolean;
  /** How something must be absent: `never` there after the last action, or there for a time and then `gone`. */
  absence?: 'never' | 'gone';
} & (
  | { test: 'text'; text: string /** Part of a word will do. */; isPart?: boolean }
  | { test: 'visible' | 'checked' | 'disabled'; element: ElementRef }
  | { test: 'compare'; source: Source; comparison: Comparison; expected: string }
);

export type Meaning =
  | { verb: 'open'; url: string }
  | { verb: 'back' | 'reload' | 'acceptCookies' | 'settle' }
  | { verb: 'click' | 'hover'; element: ElementRef }
  | { verb: 'type' | 'select'; element: ElementRef; value: string }
  | { verb: 'check'; element: ElementRef; checked: boolean }
  | { verb: 'press'; key: string; element?: ElementRef }
  | { verb: 'login'; username: string; password: string }
  | { verb: 'scroll'; to: 'top' | 'bottom' }
  | { verb: 'pause'; ms: number }
  | { verb: 'wait' | 'verify'; check: Check }
  | { verb: 'store'; source: Source; name: string; after?: string; before?: string }
  | { verb: 'request'; method: string; url: string; body?: string }
  | { verb: 'expect'; status: number; stores: { path: string; name: string }[] };

/** Outside the grammar: a task for a model to carry out, or a check for it to judge. */
export type ForModel = { verb: 'task' | 'judge' };

export type Clause = (Meaning | ForModel) & { text: string };

export type Of<Verb extends Meaning['verb']> = Meaning & { verb: Verb; text: string };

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
