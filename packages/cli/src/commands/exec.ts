import { buffer } from 'node:stream/consumers';
import { decodeText, LpError } from '@lp/core/base';
import type { Command } from 'commander';
import { addPageFlag, addSessionFlags, forward, type SessionFlags } from '../sessions/command.js';

interface Flags extends SessionFlags {
  page?: string;
  diff?: boolean;
  diffSnapshot?: boolean;
}

export function define(command: Command): void {
  command
    .argument('<code>', 'TypeScript with page, context and browser in scope, or - to read it from stdin')
    .option('--diff', 'also print what changed in the tree')
    .addOption(command.createOption('--diff-snapshot').hideHelp())
    .addOption(command.createOption('--visualize').hideHelp());
  addSessionFlags(addPageFlag(command)).action(async (given: string, flags: Flags) => {
    const code = given === '-' ? decodeText(await buffer(process.stdin), 'standard input').text : given;
    if (!code.trim())
      throw new LpError('usage', 'There is no code to run.', { hint: `Try: lp exec 'await page.title()'` });
    await forward(flags, 'exec', { code, page: flags.page, diff: flags.diff ?? flags.diffSnapshot });
  });
}
