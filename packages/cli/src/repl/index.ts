import { existsSync } from 'node:fs';
import { type ErrorCode, exitCodeOf } from '@lp/core/base';
import { createLogger, printError } from '@lp/core/frontend';
import { type ModelHooks, Recorder, Run } from '@lp/pandascript/internal';
import { chooseModel } from '../agent/providers.js';
import type { AgentFlags } from '../commands/agent.js';
import { type Frame, withDeadline } from '../report/frame.js';
import { terminalRenderer, toStderr } from '../report/render.js';
import { complete } from './complete.js';
import { appendHistory, HISTORY_FILE, loadHistory } from './history.js';
import { Input } from './input.js';
import { Interpreter } from './interpreter.js';

/** The REPL of `lp agent`. With a script, it replays what is there and appends each step that succeeds. */
export async function runRepl(
  script: string | undefined,
  flags: AgentFlags,
  frame: Frame,
): Promise<{ summary: string }> {
  const { secrets, run: whole } = frame;
  const notice = chooseModel(flags)?.notice ?? 'lp agent: basic REPL (no LLM)';
  const context = await frame.openSession('person');
  const render = terminalRenderer({ ...flags, verbosity: flags.verbosity ?? 'low' });
  let hooks: Promise<ModelHooks> | undefined;
  const interpreter = new Interpreter(context, {
    selfHeal: flags.selfHeal,
    isWatched: Boolean(process.stdin.isTTY),
    hooks: () => {
      hooks ??= import('../agent/index.js').then(({ modelHooks }) => modelHooks(flags, context));
      return hooks;
    },
  });

  let failure: ErrorCode | undefined;
  let running: { cancel(): void } | undefined;
  /** Runs one command under its own deadline, and shows its error. */
  async function attempt(work: (run: Run) => Promise<void>): Promise<boolean> {
    const deadline = withDeadline(flags.timeout, whole.signal);
    const run = new Run({ onEvent: render, mask: secrets.mask, signal: deadline.signal });
    running = deadline;
    try {
      await Promise.race([work(run), deadline.givenUp]);
      return true;
    } catch (thrown) {
      const { error } = run.verdict({ error: thrown });
      failure ??= error?.code;
      if (error && error.code !== 'aborted') printError(error);
      else if (!whole.signal.aborted) toStderr('Cancelled.');
      return false;
    } finally {
      running = undefined;
      deadline.release();
    }
  }

  const input = new Input({
    history: await loadHistory(HISTORY_FILE),
    complete: (line) => complete(line, context),
    cancel() {
      running?.cancel();
      return running !== undefined;
    },
  });
  whole.signal.addEventListener('abort', () => input.close());
  toStderr(`${notice}. /help lists the commands.${script ? ` Recording to ${script}.` : ''}`);
  try {
    if (script && existsSync(script)) await attempt((run) => interpreter.resume(script, run));
    const onWarning = createLogger(flags, secrets.mask).warn;
    const recorder = script ? await Recorder.start(script, context, { onWarning }) : undefined;
    for (;;) {
      const text = await input.next(`lp:${(await context.page()).engine}> `);
      if (text === undefined || /^\/(?:quit|exit)$/i.test(text)) break;
      await appendHistory(HISTORY_FILE, text, await attempt((run) => interpreter.execute(text, run)), secrets);
    }
    await recorder?.stop();
  } finally {
    input.close();
  }
  whole.signal.throwIfAborted();
  // A person has seen each error. Whatever piped the input has only the exit code.
  if (failure && !input.isTerminal) process.exitCode = exitCodeOf(failure);
  return { summary: 'The REPL ended.' };
}
