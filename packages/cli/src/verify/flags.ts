import { LpError } from '@lp/core/base';
import type { CommonFlags } from '@lp/core/frontend';
import type { Command } from 'commander';
import { addModelFlags, type ModelFlags } from '../agent/flags.js';
import { addVariableFlags, type VariableFlags } from './variables.js';

export interface RunFlags extends CommonFlags, ModelFlags, VariableFlags {
  url?: string;
  name?: string;
  /** False with `--no-cache`. */
  cache?: boolean;
  refreshCache?: boolean;
  cacheDir?: string;
  resultPath?: string;
}

const SEE_REPORT = 'lp test --html FILE writes a report with each step and the page at a failure.';

/** BrowserBash's flags that lp has no counterpart for, with what to do instead. */
const REFUSED = {
  '-e <engine>': 'lp has one agent. Leave the flag out; --engine chooses auto, static, dom or browser.',
  '--model-exec <id>': 'lp uses one model, and none for the steps that its grammar covers. Give --model.',
  '--record': SEE_REPORT,
  '--dashboard': SEE_REPORT,
  '--port <n>': SEE_REPORT,
  '--upload': `lp uploads nothing. ${SEE_REPORT}`,
};

/** Adds hidden flags that stop the command, each with its own hint. */
export function refuseFlags(command: Command, hints: Record<string, string>): Command {
  for (const [flags, hint] of Object.entries(hints)) {
    const option = command.createOption(flags).hideHelp();
    command.addOption(option).on(`option:${option.name()}`, () => {
      throw new LpError('usage', `lp does not support ${option.long ?? option.short}.`, { hint });
    });
  }
  return command;
}

/** The flags of `lp run` and `lp test` that concern models, variables, objectives and Markdown tests. */
export function addRunFlags(command: Command): Command {
  const option = (flags: string, description: string) =>
    command.createOption(flags, description).helpGroup('Objectives and Markdown tests:');
  addVariableFlags(command)
    .addOption(option('--url <url>', 'open this page first'))
    .addOption(option('--name <text>', "the run's name on a cloud grid"))
    .addOption(option('--no-cache', "neither replay nor keep a model's steps"))
    .addOption(option('--refresh-cache', 'ask the model again, and keep its new steps'))
    .addOption(option('--cache-dir <folder>', 'where cached runs are kept (default .lp/cache)'))
    .addOption(option('--result-path <file>', 'where Result.md goes (default: beside the test)'));
  return refuseFlags(addModelFlags(command), REFUSED);
}
