import { exitCodeOf, LpError } from '@lp/core/base';
import { addCommonFlags, type CommonFlags, interruption } from '@lp/core/frontend';
import type { Command } from 'commander';
import { addModelFlags, addTaskFlags, type TaskFlags } from '../agent/flags.js';
import { addReplayFlags, type ReplayFlags, verbosityOf } from '../report/flags.js';
import { type Frame, runFramed } from '../report/frame.js';
import { terminalRenderer, toStdout } from '../report/render.js';
import { runScript } from '../report/run-target.js';
import { addVariableFlags, type VariableFlags } from '../verify/variables.js';

export interface AgentFlags extends CommonFlags, TaskFlags, ReplayFlags, VariableFlags {
  interactive?: boolean;
}

function refuseMixtures(script: string | undefined, flags: AgentFlags): void {
  const usage = (message: string, hint: string) => new LpError('usage', message, { hint });
  const hasTask = flags.task !== undefined;
  if (hasTask && (script || flags.interactive))
    throw usage(
      '--task cannot go with a script or with -i.',
      'Give one of them. --task with --save FILE writes a script.',
    );
  if (script && (/\.(?:md|m?ts)$/i.test(script) || (/\s/.test(script) && !/\.\w+$/.test(script))))
    throw usage(
      'lp agent replays only .lp and .js scripts.',
      'Use lp run for a workflow, a Markdown test or an objective, or give --task.',
    );
  if (!hasTask && (flags.save || flags.taskAttachment || flags.taskAttachments || flags.attach))
    throw usage('--save and --task-attachment need --task.', 'To record the REPL, use -i FILE.');
}

async function act(script: string | undefined, flags: AgentFlags): Promise<void> {
  refuseMixtures(script, flags);
  if (flags.listModels) return toStdout((await (await import('../agent/index.js')).listModels(flags)).join('\n'));
  const isRepl = flags.task === undefined && (!script || flags.interactive);
  const work = async (frame: Frame) => {
    if (isRepl) return (await import('../repl/index.js')).runRepl(script, flags, frame);
    if (script) return runScript(script, flags, frame);
    return (await import('../agent/index.js')).runTask(flags, await frame.openSession('script'), frame.run);
  };
  const onEvent = terminalRenderer({
    ...flags,
    verbosity: flags.task === undefined ? verbosityOf(flags) : (flags.verbosity ?? 'medium'),
  });
  // In the REPL the timeout is for each command.
  const frameFlags = isRepl ? { ...flags, timeout: undefined } : flags;
  const { error } = await runFramed(script ?? 'lp agent', frameFlags, { onEvent, signal: interruption }, work);
  if (error) process.exitCode = exitCodeOf(error.code);
}

export function define(command: Command): void {
  command
    .argument('[script]', 'a .lp or .js script to replay; with none, the REPL opens')
    .option('-i, --interactive', 'replay the script if it exists, then open the REPL and append each step to it');
  addTaskFlags(addModelFlags(addVariableFlags(addReplayFlags(command))));
  addCommonFlags(command, { timeout: 'the run, or for each command of the REPL' }).action(act);
}
