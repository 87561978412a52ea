// A workflow inside a session: it can pause, and its page outlives a failure.
import { type Deferred, deferred, LpError, toLpError } from '@lp/core/base';
import { untilAborted } from '../abort.js';
import { execute, flagsFor, readWorkflow } from '../execute.js';
import type { Result } from '../protocol.js';
import type { Handler } from './call.js';
import type { Session } from './session.js';

interface Running {
  done: Promise<unknown>;
  /** Resolves at the next `pause()`. */
  paused: Deferred<void>;
  resumed: Deferred<void>;
  stayOpen: boolean;
}

let running: Running | undefined;

/** Waits for the workflow's next pause, or its end. */
async function follow(session: Session, current: Running, signal: AbortSignal): Promise<Result> {
  const { name } = session.config;
  session.update({ status: 'running' });
  try {
    const stop = Promise.race([current.done.then((output) => ({ output })), current.paused.promise]);
    const ended = await session.recorder.as('code', () => untilAborted(stop, signal));
    if (!ended) {
      session.update({ status: 'paused' });
      session.say(
        'note',
        `Paused. Look with "lp snapshot --session ${name}", and go on with "lp resume --session ${name}".`,
      );
      return { text: '', data: { status: 'paused' } };
    }
    running = undefined;
    session.update({ status: 'completed' });
    if (!current.stayOpen) session.end('its workflow passed');
    const output = session.secrets.maskValue(ended.output, { keys: true });
    return { text: JSON.stringify(output) ?? '', data: { status: 'completed', output } };
  } catch (thrown) {
    running = undefined;
    session.update({ status: 'failed' });
    // Nothing but the end of the process stops a handler, which must not go on acting unseen.
    if (signal.aborted) session.end('its workflow was interrupted or ran out of time');
    const { code, message, hint } = toLpError(thrown);
    const look = `The session "${name}" is open at the failure: try "lp snapshot --session ${name}" and lp exec.`;
    throw signal.aborted
      ? thrown
      : new LpError(code, message, { hint: code === 'script_failed' ? look : `${hint} ${look}` });
  }
}

export const run: Handler<'run'> = async (session, { file, input, hidden, tsconfig, stayOpen }, signal) => {
  const { name } = session.config;
  if (running)
    throw new LpError('busy', `A workflow is paused in the session "${name}".`, {
      hint: 'Finish it with lp resume, or end it with lp close.',
    });
  for (const value of hidden) session.secrets.hide(value);
  const isOwn = !session.isStarted;
  try {
    const workflow = await session.surround(() => readWorkflow(file, { ...session.config.flags, tsconfig }));
    await workflow.check(input);
    if (isOwn) await session.start(flagsFor(workflow, session.config.flags));
    const page = await session.page();
    await session.playwright(page, signal);
    const onPause = async () => {
      current.paused.resolve();
      await current.resumed.promise;
    };
    const { flags } = session.config;
    const warn = (text: string) => session.say('warning', text);
    const done = session.surround(() => execute({ file, workflow, input, page, session: name, flags, warn, onPause }));
    const current: Running = { done, paused: deferred(), resumed: deferred(), stayOpen: !isOwn || Boolean(stayOpen) };
    running = current;
  } catch (error) {
    if (isOwn) session.end('its workflow did not start');
    throw error;
  }
  return follow(session, running, signal);
};

export const resume: Handler<'resume'> = async (session, _args, signal) => {
  const { name } = session.config;
  if (!running)
    throw new LpError('usage', `No workflow is paused in the session "${name}".`, {
      hint:
        session.state.status === 'failed'
          ? 'A run that failed starts over: fix the file and use lp run.'
          : 'A workflow stops where it calls pause().',
    });
  running.resumed.resolve();
  Object.assign(running, { paused: deferred(), resumed: deferred() });
  return follow(session, running, signal);
};
