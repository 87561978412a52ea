// The events of a run. `step` and `run_end` are the NDJSON of `lp run --agent`, so their fields are in snake case.
import type { EngineName, ErrorCode } from '@lp/core';

export interface StepEvent {
  type: 'step';
  /** Counts from 1. A step is told twice under one number: `running`, then its outcome. */
  step: number;
  status: 'running' | 'passed' | 'failed';
  /** Such as `navigate`, `click`, `type_text` or `extract`. */
  action: string;
  remark: string;
  engine: EngineName;
  /** The line of the script. */
  line?: number;
  /** Replayed from the cache. */
  cached?: boolean;
  /** Passed on another element or with another selector than the script named. */
  healed?: boolean;
}

export interface Assertion {
  /** The text of the check. */
  step: string;
  passed: boolean;
  /** A model decided it. */
  judged?: boolean;
  expected?: string;
  actual?: string;
}

/** What only some kinds of run report. */
export interface RunDetails {
  /** The browser provider. */
  provider: string;
  test_url?: string;
  cache?: 'hit' | 'miss' | 'off';
  tokens_in?: number;
  tokens_out?: number;
  cost_usd?: number;
}

export interface RunEndEvent extends RunDetails {
  type: 'run_end';
  /** An interrupted run is an `error` whose code is `aborted`. */
  status: 'passed' | 'failed' | 'error' | 'timeout';
  summary: string;
  /** Stored values and every EXTRACT result, merged. */
  final_state: Record<string, unknown>;
  duration_ms: number;
  steps_executed: number;
  /** The steps of a `.lp` script, a Markdown test or an objective that came after the one that failed. */
  steps_not_run?: string[];
  /** The dearest engine that the run needed. */
  engine: EngineName;
  assertions?: { passed: number; failed: number; details: Assertion[] };
  /** Present unless the run passed. */
  error?: { code: ErrorCode; message: string; hint: string; url?: string; file?: string; line?: number };
}

/** A result that the user asked for, such as that of EXTRACT. */
export interface OutputEvent {
  type: 'output';
  text: string;
}

/** Something that a person should know, and that is no result. */
export interface NoteEvent {
  type: 'note';
  level: 'info' | 'warn';
  text: string;
}

export type RunEvent = StepEvent | OutputEvent | NoteEvent | RunEndEvent;
