import { LpError } from '@lp/core/base';
import { waitInView } from '@lp/core/internal';
import { isVisible, queryAll } from '@lp/core/readers';
import type { ToolCallOptions, ToolContext } from '@lp/core/tools';
import { shownText } from '../elements/names.js';
import { announce } from '../record/feed.js';
import { clip, squash } from '../text.js';
import { markAsChecked } from './evidence.js';

/** Waits until a visible element matches, and holds the text if one is given. */
export async function assertShown(
  args: Record<string, unknown>,
  context: ToolContext,
  options: ToolCallOptions,
): Promise<string> {
  const { secrets } = context;
  if (typeof args.selector !== 'string')
    throw new LpError('usage', 'assert: selector is missing.', { hint: 'Call assert(selector, text?).' });
  const typed = { selector: args.selector, ...(args.text !== undefined && { text: String(args.text) }) };
  const selector = secrets.expand(typed.selector);
  const text = squash(secrets.expand(typed.text ?? ''));
  if (typed.text && !text)
    throw new LpError('assertion_failed', `${typed.text} is empty, so it proves nothing.`, {
      hint: 'Give it a value.',
    });
  const page = options.page ?? (await context.page());
  const waiting = {
    signal: options.signal,
    timeout: typeof args.timeout === 'number' ? args.timeout : options.timeout,
  };
  const fail = (message: string) =>
    new LpError('assertion_failed', message, {
      hint: 'Check the app, or the assertion if the app is right.',
      url: page.url,
    });

  let shown: string[] = [];
  const holds = await waitInView(
    page,
    ({ snapshot }) => {
      shown = queryAll(snapshot.root, selector)
        .filter(isVisible)
        .map((element) => (text ? squash(shownText(element)) : ''));
      return shown.some((each) => each.includes(text)) || undefined;
    },
    waiting,
  );
  if (!holds && shown.length === 0) throw fail(`No visible element matches ${typed.selector}.`);
  if (!holds) {
    // Masking comes first, as a secret that is cut short would no longer be found.
    const actual = shown.slice(0, 3).map((each) => JSON.stringify(clip(secrets.mask(each), 200)));
    throw fail(`${typed.selector} shows ${actual.join(', ')}, which does not hold ${JSON.stringify(typed.text)}.`);
  }
  markAsChecked(page);
  if (options.record !== false) {
    const recorded = secrets.maskValue({ ...typed, ...(typed.text && { text: secrets.toPlaceholders(typed.text) }) });
    await announce(context, { tool: 'assert', args: recorded });
  }
  return secrets.mask(`${typed.selector} ${text ? `shows ${JSON.stringify(typed.text)}` : 'is visible'}.`);
}
