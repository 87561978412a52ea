import type { LpError } from '@lp/core/base';
import type { Step } from '../lp/step.js';
import type { Run } from './run.js';

/** Where a model can help a script. This package knows no model, and a script runs without any of these. */
export interface ModelHooks {
  /** Throws when a line in plain language cannot be run. It is asked for each such line before the first step. */
  check?(text: string): void;
  /**
   * Carries out a line in plain language and returns the answer, if there is one.
   * Its tool calls go through the session, where a recording sees them.
   */
  instruct?(text: string, context: { signal: AbortSignal; run: Run }): Promise<string | undefined>;
  /**
   * Proposes a step to replace one that failed, when healing found no clear match. It must not act on the page:
   * the runner refuses a proposal that is not the same command, then runs it, verifies it and rewrites the script.
   */
  propose?(failure: {
    step: Step;
    error: LpError;
    intent?: string;
    signal: AbortSignal;
    run: Run;
  }): Promise<Step | undefined>;
}
