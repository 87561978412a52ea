import type { ToolResult } from '@lp/core/tools';
import type { Call } from '../lp/calls.js';
import { clip } from '../text.js';
import type { Run } from './run.js';

const REMARK_LENGTH = 500;

/** Gives a run what a call found: extracted values and warnings. Returns the remark of its step. */
export function publish({ tool, args }: Call, { text, data, notes, warnings }: ToolResult, run: Run): string {
  for (const warning of warnings) run.note(warning, 'warn');
  const { status } = Object(data) as { status?: number };
  if (tool === 'extract') run.store(Object(data));
  else if (tool === 'goto' && Number(status) >= 400) run.note(`${args.url} came with HTTP status ${status}.`, 'warn');
  const remark = tool === 'goto' ? text.replace('successfully', () => `to ${args.url}`) : text;
  return [clip(remark, REMARK_LENGTH), ...notes].join('\n');
}
