// The clauses about tabs and dialogs.
import { LpError } from '@lp/core/base';
import { viewOf } from '@lp/core/internal';
import type { ElementRef, Of } from './clause.js';
import { Unresolved } from './finder.js';
import type { Hands } from './hands.js';
import { locate } from './locate.js';

/** The buttons by which a dialog in the page is answered, the plainest first. */
const BUTTONS = {
  accept: ['OK', 'Yes', 'Confirm', 'Accept'],
  dismiss: ['Cancel', 'No', 'Dismiss', 'Close', '×', '✕'],
  close: ['Close', '×', '✕', 'Cancel', 'Dismiss'],
};

export async function dialog({ accept, closes }: Of<'dialog'>, hands: Hands): Promise<string> {
  const { context, options } = hands;
  const done = accept ? 'Accepted' : 'Dismissed';
  const native = context.dialogs.latest.at(-1);
  context.dialogs.dropNext();
  if (native && (native.accepted === accept || native.type === 'alert'))
    return `${done} the dialog '${native.message}'`;
  if (native)
    throw new LpError(
      'verification_failed',
      `The dialog '${native.message}' was ${native.accepted ? 'accepted' : 'dismissed'} already.`,
      {
        hint: 'Give the answer in the same sentence as the action that opens the dialog.',
      },
    );

  const within = { kind: 'dialog' } as const;
  await hands.find(within, 'see');
  const { root } = (await viewOf(await context.page(), options)).snapshot;
  const button = BUTTONS[closes ? 'close' : accept ? 'accept' : 'dismiss']
    .map((name): ElementRef => ({ name, kind: 'button', within }))
    .find((ref) => locate(root, ref, 'click').length === 1);
  if (button) return `${done} the dialog with ${await hands.act('click', button, 'click')}`;
  throw new Unresolved('not_found', `The dialog has no button that plainly ${accept ? 'accepts' : 'dismisses'} it.`, {
    hint: "Name the button, as in Click 'Delete' in the dialog.",
  });
}

export async function tab({ to, url }: Of<'tab'>, hands: Hands): Promise<string> {
  const { context } = hands;
  const tabs = context.browser.pages();
  if (to === 'new') {
    await hands.call('tabs', { action: 'new' });
    if (url) await hands.call('goto', { url });
    return `Opened ${url ?? 'a new tab'}`;
  }
  const current = tabs.indexOf(await context.page());
  const index = typeof to === 'number' ? to : { newest: tabs.length - 1, previous: current - 1, close: current }[to];
  if (tabs.length < 2 || !tabs[index])
    throw new Unresolved(
      'not_found',
      `There is no such tab: ${tabs.length === 1 ? 'only one is' : `${tabs.length} are`} open.`,
      {
        hint: "Check that the step before opens one. For a tab in the page, write Click the 'Name' tab.",
      },
    );
  await hands.call('tabs', to === 'close' ? { action: 'close' } : { action: 'select', index });
  return `${to === 'close' ? 'Closed the tab, and is back on' : 'Switched to'} ${(await context.page()).url}`;
}
