import type { ToolCallOptions, ToolContext, ToolResult } from '@lp/core/tools';
import { type Call, callOf } from '../lp/calls.js';
import type { Step } from '../lp/step.js';
import { acceptCookies, logIn } from '../macros/index.js';
import { underComment } from '../record/feed.js';

/** The names that BrowserBash's events give to the same actions. */
const ACTIONS: Record<string, string> = {
  goto: 'navigate',
  fill: 'type_text',
  selectOption: 'select',
  setChecked: 'check',
  waitForSelector: 'wait_for',
  waitForScript: 'wait_for',
  waitForState: 'wait_for',
  assert: 'verify',
  tree: 'snapshot',
  acceptCookies: 'accept_cookies',
};

/** The `action` of a tool's step events. */
export const actionOf = (tool: string): string => ACTIONS[tool] ?? tool;

export const said = (text: string): ToolResult => ({ text, notes: [], warnings: [] });

/** Runs a tool, or one of the calls that only scripts have. Rejects with a masked LpError. */
export async function performCall(
  { tool, args }: Call,
  context: ToolContext,
  options: ToolCallOptions = {},
): Promise<ToolResult> {
  try {
    switch (tool) {
      case 'assert':
        return said(await (await import('./assert.js')).assertShown(args, context, options));
      case 'login':
        return said(await underComment(context, 'LOGIN', () => logIn(context, options)));
      case 'acceptCookies':
        return said(await underComment(context, 'ACCEPT_COOKIES', () => acceptCookies(context, options)));
      default:
        return await context.call(tool, args, options);
    }
  } catch (thrown) {
    throw context.secrets.maskError(thrown);
  }
}

/** Runs one step on the context's current tab. It emits no event and heals nothing. */
export const performStep = (step: Step, context: ToolContext, options?: ToolCallOptions): Promise<ToolResult> =>
  performCall(callOf(step), context, options);
