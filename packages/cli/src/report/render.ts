// The two renderings of a run's events.
import { createLogger, type LogFlags, printable, printError } from '@lp/core/frontend';
import type { RunEndEvent, RunEvent, StepEvent } from '@lp/pandascript';

export const VERBOSITIES = ['low', 'medium', 'high'] as const;

export type Renderer = (event: RunEvent) => void;

export interface TerminalOptions extends LogFlags {
  /** `low` shows results and problems, `medium` each step too, and `high` what each step answered. */
  verbosity: (typeof VERBOSITIES)[number];
  /** Prints the summary and the stored values as the run's result, for a target that has no other output. */
  summarize?: boolean;
}

export const toStderr = (text: string): void => void process.stderr.write(`${printable(text)}\n`);

/** A pipe gets the exact text, and a terminal none of a page's control codes. */
export const toStdout = (text: string): void =>
  void process.stdout.write(`${process.stdout.isTTY ? printable(text) : text}${text.endsWith('\n') ? '' : '\n'}`);

const indented = (text: string): string => text.replace(/^/gm, '    ');

export function terminalRenderer(options: TerminalOptions): Renderer {
  const log = createLogger(options);
  const { verbosity, summarize } = options;

  function showStep({ step, line, status, remark }: StepEvent): void {
    if (status === 'running' && verbosity !== 'low') toStderr(`[${line ?? step}] ${remark}`);
    else if (status === 'passed' && verbosity === 'high') toStderr(indented(remark));
  }

  function showEnd({ error, summary, final_state, engine, duration_ms, test_url }: RunEndEvent): void {
    if (test_url) toStderr(`Report: ${test_url}`);
    if (error?.code === 'aborted') return;
    if (error) printError(error);
    else if (summarize) toStdout(summary);
    else if (verbosity !== 'low') toStderr(`${summary} (${engine} engine, ${duration_ms} ms)`);
    if (summarize && Object.keys(final_state).length > 0) toStdout(JSON.stringify(final_state));
  }

  return (event) => {
    if (event.type === 'step') showStep(event);
    else if (event.type === 'output') toStdout(event.text);
    else if (event.type === 'run_end') showEnd(event);
    else if (event.level === 'warn') log.warn(event.text);
    else toStderr(event.text);
  };
}

/** Writes `step` and `run_end` to stdout, one JSON object a line, and all else to stderr. */
export function ndjsonRenderer(flags: LogFlags): Renderer {
  const others = terminalRenderer({ ...flags, verbosity: 'low' });
  return (event) => {
    if (event.type === 'step' || event.type === 'run_end') process.stdout.write(`${JSON.stringify(event)}\n`);
    if (event.type === 'output') toStderr(event.text);
    else others(event);
  };
}
