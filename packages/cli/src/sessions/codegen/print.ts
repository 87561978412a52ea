import { existsSync } from 'node:fs';
import { basename, dirname, extname } from 'node:path';
import { LpError } from '@lp/core/base';
import {
  CALLS,
  gapFor,
  gapsIn,
  printRecording,
  printWorkflow,
  type Recorded,
  type WorkflowPlan,
} from '@lp/pandascript/internal';

export type Format = 'ts' | 'lp' | 'js';

/** The format that a file's name asks for, after checking that the file can be made. */
export function formatFor(out: string, { force = false } = {}): Format {
  const format = /^\.m?(ts|js|lp)$/i.exec(extname(out))?.[1]?.toLowerCase();
  if (!format)
    throw new LpError('usage', `lp cannot tell a format from the name ${out}.`, { hint: 'End it in .ts, .lp or .js.' });
  if (!existsSync(dirname(out)))
    throw new LpError('usage', `The folder of ${out} does not exist.`, { hint: 'Create it first.' });
  if (existsSync(out) && !force)
    throw new LpError('usage', `${out} exists already.`, {
      hint: 'Add --force to replace it, or choose another name.',
    });
  return format as Format;
}

export const nameOf = (out: string): string => basename(out, extname(out));

/** The `LP_*` names that steps refer to. */
export const variablesIn = (steps: WorkflowPlan['steps']): string[] => [
  ...new Set(
    Array.from(
      JSON.stringify(steps.filter(({ literal }) => !literal)).matchAll(/\$\{?(LP_\w+)/g),
      ([, name]) => name as string,
    ),
  ),
];

/** A script has one current tab, which follows popups, and no way to quote a placeholder. */
function scriptItems({ steps }: WorkflowPlan, format: 'lp' | 'js'): Recorded[] {
  const tabs = [steps[0]?.tab];
  let [current] = tabs;
  return steps.flatMap(({ tool, args, tab, opens, literal }): Recorded[] => {
    const items: Recorded[] = [];
    if (!tabs.includes(tab)) {
      tabs.push(tab);
      items.push({ tool: 'tabs', args: { action: 'new' } });
    } else if (tab !== current) items.push({ tool: 'tabs', args: { action: 'select', index: tabs.indexOf(tab) } });
    if (opens) tabs.push(opens);
    current = opens ?? tab;
    if (literal) return [...items, gapFor({ tool, args }, 'its text looks like a placeholder')];
    return [...items, CALLS.has(tool) ? { tool, args } : gapFor({ tool, args }, `.${format} cannot say it`)];
  });
}

/** Warns of each step that the format cannot hold. */
export function printPlan(plan: WorkflowPlan, format: Format, warn: (text: string) => void): string {
  const code = format === 'ts' ? printWorkflow(plan) : printRecording(scriptItems(plan, format), format);
  for (const { message } of gapsIn(code, plan.name)) warn(message);
  return code;
}
