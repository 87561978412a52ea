// LOGIN: fills and sends an ordinary login form, in one step or two, with no model.

import type { Page } from '@lp/core';
import { LpError, type Secrets } from '@lp/core/base';
import { viewOf, waitInView } from '@lp/core/internal';
import { type PageRoot, queryAll, uniqueSelector, visibleText } from '@lp/core/readers';
import type { ToolCallOptions, ToolContext } from '@lp/core/tools';
import { clip, squash } from '../text.js';
import { credentialsFor } from './credentials.js';
import { findEntrance, findForm, type LoginForm } from './login-form.js';

export interface LoginOptions extends ToolCallOptions {
  /** As typed, so a placeholder stays one. By default from `LP_*`. */
  username?: string;
  password?: string;
}

async function refusal(page: Page, { signal }: ToolCallOptions, secrets: Secrets): Promise<LpError> {
  const { root } = (await viewOf(page, { signal })).snapshot;
  const alert = queryAll(root, '[role=alert], [class*=error], [id*=error], .alert')
    .map((each) => squash(visibleText(each)))
    .find(Boolean);
  const said = alert ? `, and the page says ${JSON.stringify(clip(secrets.mask(alert), 200))}` : '';
  return new LpError('verification_failed', `The login form is still there after it was sent${said}.`, {
    hint: 'Check the user name and the password. lp does not send them a second time.',
    url: page.url,
  });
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
  /** Finds the part anew for each action, as typing may have replaced the form. */
  async function selectorOf(part: keyof LoginForm): Promise<string | undefined> {
    const { snapshot } = await viewOf(await currentPage(), { signal });
    const element = findForm(snapshot.root)?.[part];
    return element && uniqueSelector(element, snapshot);
  }
  const missing = async (message: string) =>
    new LpError('not_found', message, {
      hint: 'Open the page with the form first, or write the TYPE and CLICK steps yourself.',
      url: (await currentPage()).url,
    });
  const stuck = async (message: string) =>
    new LpError('verification_failed', message, {
      hint: 'Check the user name, or write the steps of this login yourself.',
      url: (await currentPage()).url,
    });
  async function fill(part: 'username' | 'password', value: string): Promise<string> {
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
  await send(await fill('password', typed.password));
  if (!(await look((root) => (findForm(root)?.password ? undefined : true))))
    throw await refusal(await currentPage(), options, context.secrets);
  return context.secrets.mask(`Sent the login form as ${typed.username}. Page url: ${(await currentPage()).url}`);
}
