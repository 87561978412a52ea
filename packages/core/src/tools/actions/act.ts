import { withoutFragment } from '@lp/net/url';
import type { ActionResult } from '../../page/types.js';
import { describeChanges, describePage } from '../changes.js';
import type { ToolCall, ToolOutput } from '../tool.js';
import { watchEffects } from './effects.js';

export const named = ({ typed }: ToolCall): string =>
  typed.selector ? `(selector: ${typed.selector})` : `(backendNodeId: ${typed.backendNodeId})`;

/**
 * Runs an action and words its answer. A model is also told what changed, which saves it a read of the page.
 * A `quiet` action has said how its own element changed, so only other changes are news.
 */
export async function act<Result extends ActionResult>(
  call: ToolCall,
  action: () => Promise<Result>,
  summary: (result: Result) => string,
  { quiet = false } = {},
): Promise<ToolOutput> {
  const { page, caller, context, options, element } = call;
  const read = async () => ({
    tree: context.secrets.mask(await page.tree({ signal: options.signal })),
    html: quiet ? '' : await page.html({ signal: options.signal }),
  });
  const before = caller === 'model' || context.options.tellsEffects ? await read() : undefined;
  const watch = before && (await watchEffects(call));
  const from = withoutFragment(page.url);
  const result = await action().finally(watch?.stop);
  const lines = [`${summary(result)}. ${describePage(result)}`];
  if (result.matches > 1) lines.push(`${result.matches} elements matched; the first visible one was used.`);
  if (result.note) lines.push(result.note);

  const { effects = [], isEventful = false } = (await watch?.report()) ?? {};
  // At another address everything is new, and the URL and title say so. The action has happened, so a failed read
  // must not make the caller repeat it.
  const after = before && withoutFragment(result.url) === from && !page.closed && (await read().catch(() => undefined));
  let changes = after
    ? describeChanges(before.tree, after.tree, quiet ? element?.backendNodeId : undefined)
    : undefined;
  if (after && !quiet && !changes) {
    if (after.html !== before.html) changes = 'The markup changed, but nothing that the tree shows.';
    else if (!isEventful && !result.navigated && !result.note) changes = 'Nothing on the page changed.';
  }
  const text = [...lines, ...effects, ...(changes ? [changes] : [])].join('\n');
  return { text, data: { ...result, changes, ...(effects.length > 0 && { effects }) } };
}
