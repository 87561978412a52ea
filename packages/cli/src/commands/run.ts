import type { EventEmitter } from 'node:events';
import { exitCodeOf, type LpError } from '@lp/core/base';
import { addCommonFlags, interruption } from '@lp/core/frontend';
import { Run } from '@lp/pandascript/internal';
import type { Command } from 'commander';
import { addReplayFlags, type ReplayFlags, verbosityOf } from '../report/flags.js';
import { ndjsonRenderer, terminalRenderer } from '../report/render.js';
import { kindOf, runTarget, type TargetFlags } from '../report/run-target.js';
import { addWorkflowFlags } from '../sessions/workflow-flags.js';
import { addRunFlags } from '../verify/flags.js';

type Flags = TargetFlags & ReplayFlags & { agent?: boolean };

/** Makes `run_end` the last line of `--agent` also when the flags are wrong, or the process has to exit. */
function guaranteeRunEnd(command: Command): (run: Run) => void {
  // The flags may be too wrong to parse.
  if (!process.argv.includes('--agent')) return () => {};
  let current = new Run({ onEvent: (event) => process.stdout.write(`${JSON.stringify(event)}\n`) });
  const end = (error: unknown) => void current.end({ error });
  ((command.parent ?? command) as Command & EventEmitter).on('failure', (error: LpError) => end(error));
  process.on('uncaughtExceptionMonitor', end);
  return (run) => {
    current = run;
    process.on('exit', () => end(new Error('lp exited before the run was over.')));
  };
}

/** Gives a command that has its target argument the flags and the action of `lp run`. */
export function defineRun(command: Command): void {
  command.option('--agent', 'print step and run_end events as NDJSON');
  addCommonFlags(addWorkflowFlags(addRunFlags(addReplayFlags(command))));
  const onStart = guaranteeRunEnd(command);
  command.action(async (target: string, flags: Flags) => {
    const summarize = kindOf(target) === 'checks';
    const onEvent = flags.agent
      ? ndjsonRenderer(flags)
      : terminalRenderer({ ...flags, verbosity: verbosityOf(flags), summarize });
    const end = await runTarget(target, flags, { onEvent, onStart, signal: interruption });
    if (end.error) process.exitCode = exitCodeOf(end.error.code);
    if (summarize || flags.resultPath)
      await (await import('../verify/result-file.js')).writeResultFile(target, flags, end);
  });
}

export function define(command: Command): void {
  defineRun(
    command.argument('<target>', 'a .lp or .js script, a .ts workflow, a *_test.md file, or an objective in quotes'),
  );
}
