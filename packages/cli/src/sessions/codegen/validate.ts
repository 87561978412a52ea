// Runs generated code as its user will: in a new, headless browser.
import type { Page } from '@lp/core';
import { LpError } from '@lp/core/base';
import { runTarget } from '../../report/run-target.js';
import { runAlone } from '../execute.js';
import type { BrowserFlags } from '../protocol.js';
import type { Format } from './print.js';

const SHOWN_WRITES = 20;

export interface Validation {
  file: string;
  format: Format;
  /** Those of the browser in which the steps were recorded. */
  flags: BrowserFlags;
  input?: Record<string, unknown>;
  signal: AbortSignal;
  onFailure?(page: Page): Promise<void>;
}

/** Says which writes a replay will send again. Each is a method and a URL. */
export function describeWrites(writes: readonly string[]): string {
  if (writes.length === 0) return 'Validating in a new headless browser. The steps sent no writes.';
  const counts = new Map<string, number>();
  for (const write of writes) counts.set(write, (counts.get(write) ?? 0) + 1);
  const lines = Array.from(counts, ([write, count]) => `  ${write}${count > 1 ? ` (${count} times)` : ''}`);
  if (lines.length > SHOWN_WRITES)
    lines.splice(SHOWN_WRITES, lines.length, `  and ${lines.length - SHOWN_WRITES} more`);
  return ['Validating in a new headless browser. It sends these writes again:', ...lines].join('\n');
}

/** Resolves with the run's output. */
export async function validate({
  file,
  format,
  flags: given,
  input = {},
  signal,
  onFailure,
}: Validation): Promise<unknown> {
  const { headed, cdpEndpoint, provider, cookieJar, engine, timeout, ...kept } = given;
  const flags = { ...kept, cookie: kept.cookie ?? cookieJar };
  if (format === 'ts') return runAlone({ file, flags, signal, print: () => {} }, input, onFailure);
  const { error, final_state } = await runTarget(file, { ...flags, variables: JSON.stringify(input) }, { signal });
  if (error) throw new LpError(error.code, error.message, error);
  return final_state;
}
