// The frame around every run: variables, browser, deadline and events. It touches no state of the process.
import type { PageEvent } from '@lp/core';
import { LpError } from '@lp/core/base';
import { commandSecrets, createLogger } from '@lp/core/frontend';
import { type Caller, type Secrets, ToolContext } from '@lp/core/tools';
import { Run, type RunEndEvent, type RunEvent } from '@lp/pandascript/internal';
import { browserProviderOf, type RunBrowser, startRunBrowser } from '../grids/index.js';
import type { RunFlags } from '../verify/flags.js';
import { loadVariables } from '../verify/variables.js';

export interface FrameOptions {
  onEvent?: (event: RunEvent) => void;
  signal?: AbortSignal;
  /** Gets the events of every page. */
  onPageEvent?: (event: PageEvent) => void;
  /** Gets the run before anything else happens, so that its owner can end it after a crash. */
  onStart?: (run: Run) => void;
  /** Gets the browser as the run left it, with the verdict that is about to be told. */
  beforeClose?: (session: ToolContext, outcome: RunEndEvent) => Promise<void>;
}

export interface Frame {
  run: Run;
  secrets: Secrets;
  /** Starts the run's browser. `defaults` apply where the user's flags are silent. */
  openSession(caller: Caller, defaults?: Pick<RunFlags, 'auth' | 'name'>): Promise<ToolContext>;
}

type Outcome = { summary: string } | { error: unknown };

/** How long aborted work has to save what it healed. */
const WIND_DOWN_MS = 2000;

/** A signal for work that has `seconds` to run. `givenUp` rejects soon after it aborts, in case the work does not end. */
export function withDeadline(seconds: number | undefined, outer: AbortSignal | undefined) {
  const controller = new AbortController();
  const late = new LpError('timeout', `The run took more than its ${seconds} s.`, {
    hint: 'Raise --timeout, or split the run.',
  });
  const timer = seconds ? setTimeout(() => controller.abort(late), seconds * 1000) : undefined;
  const forward = () => controller.abort(outer?.reason);
  if (outer?.aborted) forward();
  outer?.addEventListener('abort', forward);
  const givenUp = new Promise<never>((_, reject) => {
    const { signal } = controller;
    const start = () => setTimeout(() => reject(signal.reason), WIND_DOWN_MS);
    if (signal.aborted) start();
    else signal.addEventListener('abort', start);
  });
  givenUp.catch(() => {});
  const release = () => {
    clearTimeout(timer);
    outer?.removeEventListener('abort', forward);
  };
  return { signal: controller.signal, givenUp, release, cancel: () => controller.abort() };
}

/** Runs `work` inside the frame. It never rejects: every outcome is a `run_end`, which is also the last event. */
export async function runFramed(
  name: string,
  flags: RunFlags,
  { onEvent, onPageEvent, onStart, beforeClose, signal }: FrameOptions,
  work: (frame: Frame) => Promise<{ summary: string }>,
): Promise<RunEndEvent> {
  const secrets = commandSecrets();
  const deadline = withDeadline(flags.timeout, signal);
  const run = new Run({ onEvent, mask: secrets.mask, signal: deadline.signal });
  onStart?.(run);
  let opened: (RunBrowser & { session: ToolContext }) | undefined;

  async function openSession(caller: Caller, defaults: Pick<RunFlags, 'auth' | 'name'> = {}): Promise<ToolContext> {
    const log = createLogger(flags, secrets.mask);
    const started = await startRunBrowser(
      { ...flags, auth: flags.auth ?? defaults.auth },
      {
        name: secrets.mask(flags.name ?? defaults.name ?? name),
        mask: secrets.mask,
        hide: (secret) => secrets.hide(secret),
        signal: run.signal,
        overrides: {
          onEvent(event) {
            onPageEvent?.(event);
            if (event.type === 'navigation') run.sawEngine(event.engine);
            if (event.type === 'escalation') run.sawEngine(event.to);
            // A warning reaches the run with the result of its step.
            if (event.type !== 'warning') log.pageEvent(event);
          },
        },
      },
    );
    opened = {
      ...started,
      session: new ToolContext({ browser: started.browser, caller, secrets, workdir: flags.workdir }),
    };
    return opened.session;
  }

  async function start(): Promise<Outcome> {
    run.describe({ provider: browserProviderOf(flags) });
    for (const [key, { value, secret }] of Object.entries(await loadVariables(flags)))
      secrets.set(key, value, { secret });
    return work({ run, secrets, openSession });
  }

  let outcome = await Promise.race([start(), deadline.givenUp]).catch((error): Outcome => ({ error }));
  deadline.release();
  if (opened) {
    const verdict = run.verdict(outcome);
    await beforeClose?.(opened.session, verdict).catch(() => {});
    try {
      run.describe({ test_url: (await opened.finish(verdict.status, verdict.summary)).testUrl });
    } catch (error) {
      if ('summary' in outcome) outcome = { error };
    }
  }
  return run.end(outcome);
}
