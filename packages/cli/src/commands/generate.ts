import { addCommonFlags, wholeNumber } from '@lp/core/frontend';
import type { Command } from 'commander';
import { addModelFlags } from '../agent/flags.js';
import { addJsonFlag, report, type SessionFlags } from '../sessions/command.js';
import type { GenerateFlags } from '../sessions/generate/index.js';
import { addParamFlags } from '../sessions/workflow-flags.js';

export function define(command: Command): void {
  command
    .argument('<task>', 'what the workflow is to do, and on which site')
    .requiredOption('-o, --out <file>', 'a .ts workflow, or a .lp or .js script; written only once it has passed')
    .option('--url <url>', 'open this page first')
    .option('--expect <json>', 'fields and values that the output must have')
    .option(
      '--attempts <n>',
      'headless runs allowed, each of which sends the writes again',
      wholeNumber('--attempts'),
      3,
    )
    .option('--force', 'replace the file if it exists');
  addCommonFlags(addModelFlags(addParamFlags(addJsonFlag(command))), { timeout: 'the whole job (default 600)' });
  command.action(async (task: string, flags: GenerateFlags & SessionFlags) => {
    const { generate } = await import('../sessions/generate/index.js');
    await report(flags, (options) => generate(task, flags, options));
  });
}
