import { setTimeout as pause } from 'node:timers/promises';
import { LpError } from '@lp/core/base';
import { networkOf } from '@lp/core/internal';
import { uniqueSelector } from '@lp/core/readers';
import type { ToolContext } from '@lp/core/tools';
import { performCall } from '../run/perform.js';
import { type ApiResponse, expandBody, sendRequest } from './api.js';
import { Checker } from './checker.js';
import type { Meaning, Of } from './clause.js';
import { Finder } from './finder.js';
import * as forms from './forms.js';
import { Hands, type PerformOptions } from './hands.js';
import { describeElement } from './locate.js';
import * as windows from './windows.js';

/** A timer cannot count past this, and no page is this tall. */
const FARTHEST = 2 ** 31 - 1;

type Verb = Meaning['verb'];
/** What a clause's step events call it, and how it is carried out. That returns a line on what it did. */
type Doing<V extends Verb> = [action: string, perform: (clause: Of<V>, hands: Hands) => Promise<string>];

const responses = new WeakMap<ToolContext, ApiResponse>();

/** A path is on the site of the current page. */
async function absolute(url: string, context: ToolContext): Promise<string> {
  if (!context.secrets.expand(url).startsWith('/')) return url;
  const { origin } = new URL((await context.page()).url);
  if (origin !== 'null') return origin + url;
  throw new LpError('bad_url', `${url} is only a path, and no site is open.`, {
    hint: 'Give a whole URL, or start with --url.',
  });
}

async function repeat<T>(times: number | undefined, work: () => Promise<T>): Promise<T> {
  for (let left = times ?? 1; left > 1; left--) await work();
  return work();
}

const onElement =
  (tool: string, done: string, args: object = {}) =>
  async ({ element, times }: Of<'click' | 'dblclick' | 'rightClick' | 'hover'>, hands: Hands) =>
    `${done} ${await repeat(times, () => hands.act(tool, element, 'click', args))}`;

const onPage = (tool: string, done: string) => async (_: unknown, hands: Hands) =>
  `${done} ${(await hands.call(tool)).url}`;

const DOINGS: { [V in Verb]: Doing<V> } = {
  open: [
    'navigate',
    async ({ url }, hands) => {
      const page = await hands.call('goto', { url: await absolute(url, hands.context) });
      return `Opened ${page.url}${page.status < 400 ? '' : `, which answered ${page.status}`}`;
    },
  ],
  back: ['back', onPage('back', 'Went back to')],
  forward: ['forward', onPage('forward', 'Went forward to')],
  reload: ['navigate', onPage('reload', 'Reloaded')],
  tab: ['tabs', windows.tab],
  dialog: ['dialog', windows.dialog],
  resize: [
    'resize',
    ({ width, height }, hands) =>
      hands.call('resize', { width, height }).then(() => `Resized the window to ${width}x${height}`),
  ],
  screenshot: [
    'screenshot',
    ({ path }, hands) => hands.call('screenshot', { path }).then(() => `Saved a screenshot to ${path}`),
  ],
  scroll: [
    'scroll',
    ({ to }, hands) =>
      hands.call('scroll', { x: 0, y: to === 'top' ? 0 : FARTHEST }).then(() => `Scrolled to the ${to}`),
  ],
  acceptCookies: [
    'accept_cookies',
    async ({ verb }, { context, options: { signal } }) =>
      (await performCall({ tool: verb, args: {} }, context, { signal })).text,
  ],

  click: ['click', onElement('click', 'Clicked')],
  dblclick: ['dblclick', onElement('dblclick', 'Double-clicked')],
  rightClick: ['click', onElement('click', 'Right-clicked', { button: 'right' })],
  hover: ['hover', onElement('hover', 'Hovered over')],
  drag: [
    'drag',
    async ({ element, target }, hands) => {
      const { element: place, view } = await hands.find(target, 'see');
      return `Dragged ${await hands.act('drag', element, 'click', { to: uniqueSelector(place, view.snapshot) })} to ${describeElement(target)}`;
    },
  ],
  press: [
    'press',
    async ({ element, key, times }, hands) => {
      await repeat<unknown>(times, () =>
        element ? hands.act('press', element, 'type', { key }) : hands.call('press', { key }),
      );
      return `Pressed ${key}`;
    },
  ],

  type: ['type_text', forms.type],
  set: ['type_text', forms.set],
  select: ['select', forms.select],
  choose: ['select', forms.choose],
  search: ['type_text', forms.search],
  submit: ['click', forms.submit],
  login: ['login', forms.login],
  check: [
    'check',
    async ({ element, checked }, hands) =>
      `${checked ? 'Checked' : 'Unchecked'} ${await hands.act('setChecked', element, 'check', { checked })}`,
  ],
  upload: [
    'upload',
    async ({ element, path }, hands) => `Attached ${path} to ${await hands.act('upload', element, 'upload', { path })}`,
  ],

  settle: [
    'wait_for',
    (_, { context, options: { signal } }) =>
      context.call('waitForState', { state: 'done' }, { signal }).then(() => 'The page is ready'),
  ],
  pause: [
    'wait_for',
    ({ ms }, { options: { signal } }) => pause(Math.min(ms, FARTHEST), `Waited ${ms} ms`, { signal }),
  ],
  wait: ['wait_for', (clause, { checker, options }) => checker.check(clause, options)],
  verify: ['verify', (clause, { checker, options }) => checker.check(clause, options)],
  store: ['extract', (clause, { checker, options }) => checker.store(clause, options)],

  request: [
    'api',
    async (clause, { context, options }) => {
      const url = context.secrets.expand(await absolute(clause.url, context));
      const body = clause.body && expandBody(clause.body, context.secrets);
      const response = await sendRequest(networkOf(context.browser), { ...clause, url, body }, options.signal);
      responses.set(context, response);
      return `${clause.method} ${url} answered ${response.status}`;
    },
  ],
  expect: [
    'api',
    async (clause, { context, checker, options }) => checker.expect(clause, responses.get(context), options.run),
  ],
};

/** The `action` of a clause's step events. */
export const actionOfClause = ({ verb }: Meaning): string => DOINGS[verb][0];

/** Carries out the clauses of the grammar, one after another, on the current tab. */
export class Performer {
  readonly checker: Checker;
  readonly #finder: Finder;

  constructor(private readonly context: ToolContext) {
    this.#finder = new Finder(context);
    this.checker = new Checker(context);
  }

  /** Returns a line on what it did. Rejects with `Unresolved` where a model might still manage. */
  perform<V extends Verb>(clause: Of<V> & { verb: V }, options: PerformOptions): Promise<string> {
    const [, perform]: Doing<V> = DOINGS[clause.verb as V];
    return perform(clause, new Hands(this.context, this.#finder, this.checker, options));
  }
}
