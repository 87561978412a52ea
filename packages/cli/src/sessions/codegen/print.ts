import { existsSync } from 'node:fs';
import { basename, dirname, extname } from 'node:path';
import { LpError } from '@lp/core/base';
import {
  gapFor,
  isLost,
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

/** A script has one current tab, which follows popups. It has no double click, and no way to quote a placeholder. */
function scriptItems({ steps }: WorkflowPlan, format: Format, warn: (text: string) => void): Recorded[] {
  const cannot = (what: string) => warn(`A .${format} script cannot ${what}. A .ts workflow can.`);
  let current = steps[0]?.tab;
  return steps.flatMap(({ tool, args, tab, opens, literal }): Recorded[] => {
    const isElsewhere = tab !== current && tool !== 'goto';
    current = opens ?? tab;
    if (isElsewhere) {
      cannot('go back to an earlier tab, as this session did');
      return [gapFor({ tool, args }, 'it was in another tab')];
    }
    if (literal) {
      cannot(`hold text that looks like a placeholder, so one ${tool} is only a comment`);
      return [gapFor({ tool, args }, 'its text looks like a placeholder')];
    }
    if (tool === 'dblclick') {
      cannot('double-click');
      return [gapFor({ tool, args }, 'a script cannot say it')];
    }
    if (isLost({ tool, args }, 'lp') && format === 'lp') cannot(`do this session's ${tool}, so that is only a comment`);
    return [{ tool, args }];
  });
}

export const printPlan = (plan: WorkflowPlan, format: Format, warn: (text: string) => void): string =>
  format === 'ts' ? printWorkflow(plan) : printRecording(scriptItems(plan, format, warn), format);
