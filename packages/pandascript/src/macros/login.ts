// LOGIN: fills and sends an ordinary login form, in one step or two, with no model.

import type { CallOptions, Page } from '@lp/core';
import { LpError, type Secrets } from '@lp/core/base';
import { viewOf, waitInView } from '@lp/core/internal';
import { isWrite, type RequestRecord } from '@lp/core/net';
import { type PageRoot, uniqueSelector } from '@lp/core/readers';
import type { ToolCallOptions, ToolContext } from '@lp/core/tools';
import { httpError } from '../run/evidence.js';
import { clip } from '../text.js';
import { credentialsFor } from './credentials.js';
import { findCodeForm, findEntrance, findForm, type LoginForm } from './login-form.js';
import { type LoginOutcome, loginOutcome } from './login-outcome.js';

export interface LoginOptions extends ToolCallOptions {
  /** As typed, so a placeholder stays one. By default from `LP_*`. */
  username?: string;
  password?: string;
}

/** The cookies and stored values that could hold a login. */
async function stateOf(page: Page): Promise<string[]> {
  const { cookies, origins } = await page.browser.storageState();
  const values = [...cookies, ...origins.flatMap(({ localStorage }) => localStorage)];
  return values.flatMap(({ name, value }) => (/csrf|xsrf|flash|^_g/i.test(name) ? [] : `${name}=${value}`));
}

/** Sends the form, and reads from the page that follows whether it let the user in. */
async function outcomeOf(
  send: () => Promise<void>,
  {
    currentPage,
    username,
    wasCode,
    signal,
    timeout,
  }: CallOptions & { currentPage(): Promise<Page>; username: string; wasCode?: boolean },
): Promise<LoginOutcome | undefined> {
  const first = await currentPage();
  const before = await stateOf(first);
  const from = first.url;
  const writes: RequestRecord[] = [];
  const stop = first.on((event) => {
    if (event.type === 'request' && isWrite(event.request.method)) writes.push(event.request);
  });
  await send().finally(stop);
  const visited = [from, ...writes.map(({ url }) => url)].map((url) => new URL(url).pathname);
  const byScript = writes.filter(({ kind }) => kind === 'fetch' || kind === 'xhr');
  const wasTaken = byScript.length > 0 && byScript.every(({ status = 0 }) => status >= 200 && status < 300);

  const page = await currentPage();
  const info = await page.info({ signal });
  if (info.status >= 400) throw httpError(info);
  const hasNewValue = (await stateOf(page)).some((each) => !before.includes(each));
  let outcome: LoginOutcome | undefined;
  await waitInView(
    page,
    ({ snapshot: { root, url } }) => {
      const { pathname, search } = new URL(url);
      const hasMovedOn = !visited.includes(pathname) && !/log-?in|sign-?in|error|fail|denied/i.test(pathname + search);
      outcome = loginOutcome(root, { username, hasChangedState: hasNewValue || hasMovedOn, wasTaken, wasCode });
      return outcome.isIn || outcome.isFinal || undefined;
    },
    { signal, timeout },
  );
  return outcome;
}

function refusal({ why, says, wantsCode }: LoginOutcome & { isIn: false }, url: string, secrets: Secrets): LpError {
  const said = says ? `, and the page says ${JSON.stringify(clip(secrets.mask(says), 200))}` : '';
  const hint = wantsCode
    ? 'Set LP_TOTP_SECRET or LP_<SITE>_TOTP_SECRET to the key of the authenticator app.'
    : 'Check the credentials, which lp does not send a second time. If they are right, write the TYPE and CLICK steps, and an ASSERT.';
  return new LpError('verification_failed', `${why}${said}.`, { hint, url });
}

/** Logs in on the current page. Each action is a tool call, so a recording holds the concrete steps. */
export async function logIn(
  context: ToolContext,
  { username, password, ...options }: LoginOptions = {},
): Promise<string> {
  const currentPage = async () => options.page ?? (await context.page());
  const { signal, timeout } = options;
  const look = async <T>(find: (root: PageRoot) => T | undefined) =>
    waitInView(await currentPage(), ({ snapshot }) => find(snapshot.root), { signal, timeout });
  let isAtCode = false;
  /** Finds the part anew for each action, as typing may have replaced the form. */
  async function selectorOf(part: keyof LoginForm | 'code'): Promise<string | undefined> {
    const { snapshot } = await viewOf(await currentPage(), { signal });
    const element = { ...findCodeForm(snapshot.root), ...(isAtCode ? {} : findForm(snapshot.root)) }[part];
    return element && uniqueSelector(element, snapshot);
  }
  const missing = async (message: string) =>
    new LpError('not_found', message, {
      hint: 'Open the page with the form first, or write the TYPE and CLICK steps yourself.',
      url: (await currentPage()).url,
    });
  const stuck = async (message: string) =>
    new LpError('verification_failed', message, {
      hint: 'Check the credentials, or write the steps of this login yourself.',
      url: (await currentPage()).url,
    });
  async function fill(part: 'username' | 'password' | 'code', value: string): Promise<string> {
    const selector = await selectorOf(part);
    if (!selector) throw await stuck(`The ${part} field went away.`);
    await context.call('fill', { selector, value }, options);
    return selector;
  }
  async function send(field: string): Promise<void> {
    const button = await selectorOf('submit');
    await (button
      ? context.call('click', { selector: button }, options)
      : context.call('press', { selector: field, key: 'Enter' }, options));
  }

  const start = await look((root) => {
    const entrance = findEntrance(root);
    return findForm(root) ?? (entrance && uniqueSelector(entrance, { root }));
  });
  const typed = credentialsFor((await currentPage()).url, context.secrets, { username, password });
  if (typeof start === 'string') await context.call('click', { selector: start }, options);
  const form = typeof start === 'string' ? await look(findForm) : start;
  if (!form) throw await missing('There is no login form on this page.');

  if (form.username) {
    const field = await fill('username', typed.username);
    if (!(await selectorOf('password'))) {
      await send(field);
      if (!(await look((root) => findForm(root)?.password)))
        throw await stuck('No password field came after the user name was sent.');
    }
  }
  const field = await fill('password', typed.password);
  const { secrets } = context;
  const name = secrets.expand(typed.username, { keepUnknown: true });
  const { code } = typed;
  const isOneForm = code && (await selectorOf('code'));
  if (isOneForm) await fill('code', code);
  const sending = { currentPage, username: name, signal, timeout };
  let outcome = await outcomeOf(() => send(field), sending);
  if (code && !isOneForm && !outcome?.isIn && outcome?.wantsCode) {
    isAtCode = true;
    if ((await look(findCodeForm))?.code.attribs.maxlength === '1')
      throw await stuck('The site wants its one-time code in one box for each digit, which LOGIN cannot fill.');
    const sendCode = async () => {
      const codeField = await fill('code', code);
      // Many forms send themselves on the last digit.
      if (await selectorOf('code')) await send(codeField);
    };
    outcome = await outcomeOf(sendCode, { ...sending, wasCode: true });
  }
  if (outcome && !outcome.isIn) throw refusal(outcome, (await currentPage()).url, secrets);
  return context.secrets.mask(`Sent the login form as ${typed.username}. Page url: ${(await currentPage()).url}`);
}
