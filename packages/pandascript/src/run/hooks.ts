import type { LpError } from '@lp/core/base';
import type { Step } from '../lp/step.js';
import type { Run } from './run.js';

/** Where a model can help a script. This package knows no model, and a script runs without any of these. */
export interface ModelHooks {
  /** Whether there is a model to ask. */
  isSet: boolean;
  /** Why the model that the user asked for cannot be used. */
  obstacle?: LpError;
  /** Carries out a line in plain language. Its tool calls go through the session, where a recording sees them. */
  answer(text: string, run: Run): Promise<string>;
  /**
   * Proposes a step to replace one that failed, when healing found no clear match. It must not act on the page:
   * the runner refuses a proposal that is not the same command, then runs it, verifies it and rewrites the script.
   */
  propose(failure: {
    step: Step;
    error: LpError;
    intent?: string;
    signal: AbortSignal;
    run: Run;
  }): Promise<Step | undefined>;
}
