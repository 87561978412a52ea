import type { ToolCallOptions, ToolContext, ToolResult } from '@lp/core/tools';
import { type Call, callOf } from '../lp/calls.js';
import type { Step } from '../lp/step.js';
import { acceptCookies, logIn } from '../macros/index.js';
import { underComment } from '../record/feed.js';
import type { Run } from './run.js';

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

export const callOptionsOf = ({ run, cached }: { run: Run; cached?: boolean }): ToolCallOptions => ({
  signal: run.signal,
  ...(cached && { caller: 'model', isReplay: true }),
});
