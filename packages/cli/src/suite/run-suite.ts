import { availableParallelism, totalmem } from 'node:os';
import { setTimeout as pause } from 'node:timers/promises';
import { isWrite } from '@lp/core/net';
import type { RunEndEvent, RunEvent, StepEvent } from '@lp/pandascript';
import { runTarget } from '../report/run-target.js';
import { TRANSIENT } from '../transient.js';
import { captureFailure } from './failure-page.js';
import type { SuiteFlags } from './flags.js';
import {
  type Cell,
  type FailurePage,
  isFlaky,
  type RanTest,
  type SuiteResult,
  type TestResult,
  totalsOf,
} from './result.js';

interface Tag {
  test: string;
  cell?: string;
}

/** BrowserBash's events. A test's own gain its name. */
export type SuiteEvent =
  | { type: 'suite_start'; tests: number; cells?: number; shard?: string; concurrency: number; ts: number }
  | ({ type: 'test_start'; ts: number } & Tag)
  | ({ type: 'test_end'; verdict: RanTest['verdict']; attempts: number; flaky: boolean; ts: number } & Tag)
  | ({ type: 'test_skipped'; reason: string; ts: number } & Tag)
  | (RunEvent & Tag)
  | ({
      type: 'suite_end';
      tokens: number;
      cost_usd?: number;
      budget_stopped?: true;
      duration_ms: number;
      ts: number;
    } & ReturnType<typeof totalsOf>);

export interface SuiteOptions {
  signal: AbortSignal;
  onEvent(event: SuiteEvent): void;
  onResult(result: TestResult): void;
}

const MIB = 1024 * 1024;
const MAX_DEFAULT_CONCURRENCY = 8;
const RESERVED_MEMORY = 2048 * MIB;
const DEFAULT_TIMEOUT_SECONDS = 300;
const RETRY_DELAY_MS = 500;

const SKIP_REASONS = {
  budget: 'the budget was used up',
  interrupt: 'the suite was interrupted',
  'max-failures': '--max-failures was reached',
};

function concurrencyOf({ concurrency, memoryBudget, cdpEndpoint, provider = [] }: SuiteFlags): number {
  // Tests would share an attached browser's cookies, and a grid's plan may allow only one session.
  const isRemote = cdpEndpoint || provider.some((name) => /^(?:lambdatest|browserstack|browserbase)$/.test(name));
  const wanted = concurrency || (isRemote ? 1 : Math.min(availableParallelism(), MAX_DEFAULT_CONCURRENCY));
  return memoryBudget
    ? Math.max(1, Math.min(wanted, Math.floor((totalmem() - RESERVED_MEMORY) / (memoryBudget * MIB))))
    : wanted;
}

function flagsFor({ viewport }: Cell, flags: SuiteFlags): SuiteFlags {
  const [width, height] = viewport?.split('x').map(Number) ?? [];
  return {
    ...flags,
    timeout: flags.timeout ?? DEFAULT_TIMEOUT_SECONDS,
    ...(width && height && { viewport: { width, height } }),
    ...(flags.memoryCap && { limit: { pageMemoryBytes: flags.memoryCap * MIB, ...flags.limit } }),
  };
}

async function attempt(cell: Cell, flags: SuiteFlags, { signal, onEvent }: SuiteOptions, tag: Tag) {
  const steps: StepEvent[] = [];
  let page: FailurePage | undefined;
  let hasWritten = false;
  const end = await runTarget(cell.file, flagsFor(cell, flags), {
    signal,
    onEvent(event) {
      if (event.type === 'step' && event.status !== 'running') steps.push(event);
      if (event.type === 'step' && event.action === 'api')
        hasWritten ||= /^(?:POST|PUT|PATCH|DELETE) /i.test(event.remark);
      // A workflow's requests are its own, so any of them may have been a write.
      if (event.type === 'step' && event.action === 'workflow') hasWritten = true;
      onEvent({ ...event, ...tag });
    },
    onPageEvent(event) {
      if (event.type === 'request' && event.request.kind !== 'beacon') hasWritten ||= isWrite(event.request.method);
    },
    async beforeClose(session, { status }) {
      if (status !== 'passed' && !signal.aborted) page = await captureFailure(session);
    },
  });
  return { end, steps: steps.sort((a, b) => a.step - b.step), page, hasWritten };
}

async function runTest(
  cell: Cell,
  flags: SuiteFlags,
  options: SuiteOptions,
  spend: (end: RunEndEvent) => void,
): Promise<RanTest> {
  const tag = { test: cell.name, cell: cell.viewport };
  options.onEvent({ type: 'test_start', ...tag, ts: Date.now() });
  for (let attempts = 1; ; attempts++) {
    const { hasWritten, ...result } = await attempt(cell, flags, options, tag);
    const { status, error } = result.end;
    spend(result.end);
    if (error && TRANSIENT.includes(error.code) && attempts <= flags.retries && !options.signal.aborted) {
      const text = hasWritten ? 'Not tried again, as that would repeat a write.' : `Trying again: ${error.message}`;
      options.onEvent({ type: 'note', level: 'warn', text, ...tag });
      if (!hasWritten) {
        await pause(RETRY_DELAY_MS * attempts);
        continue;
      }
    }
    const test: RanTest = { ...cell, ...result, verdict: status === 'error' ? 'infra' : status, attempts };
    options.onEvent({
      type: 'test_end',
      ...tag,
      verdict: test.verdict,
      attempts,
      flaky: isFlaky(test),
      ts: Date.now(),
    });
    return test;
  }
}

/** Runs the tests of this shard, each in a browser of its own. The results keep the order of `found`. */
export async function runSuite(found: readonly Cell[], flags: SuiteFlags, options: SuiteOptions): Promise<SuiteResult> {
  const { shard, matrixViewport, maxFailures, budgetTokens, budgetUsd, stagger = 0 } = flags;
  const startedAt = Date.now();
  const files = found.filter((_, index) => !shard || index % shard.count === shard.index - 1);
  const cells = files.flatMap((cell) => matrixViewport?.map((viewport) => ({ ...cell, viewport })) ?? cell);
  const concurrency = Math.max(1, Math.min(concurrencyOf(flags), cells.length));
  const suite: SuiteResult = {
    tests: [],
    startedAt,
    durationMs: 0,
    tokens: 0,
    shard: shard && `${shard.index}/${shard.count}`,
  };
  options.onEvent({
    type: 'suite_start',
    tests: files.length,
    cells: matrixViewport && cells.length,
    shard: suite.shard,
    concurrency,
    ts: startedAt,
  });

  let failures = 0;
  let nextStart = startedAt;
  const spend = ({ tokens_in = 0, tokens_out = 0, cost_usd }: RunEndEvent) => {
    suite.tokens += tokens_in + tokens_out;
    if (cost_usd !== undefined) suite.costUsd = (suite.costUsd ?? 0) + cost_usd;
  };
  const reasonToStop = (): SuiteResult['stoppedBy'] => {
    if (options.signal.aborted) return 'interrupt';
    if ((budgetTokens && suite.tokens >= budgetTokens) || (budgetUsd && (suite.costUsd ?? 0) >= budgetUsd))
      return 'budget';
    return maxFailures && failures >= maxFailures ? 'max-failures' : undefined;
  };
  async function runCell(cell: Cell): Promise<TestResult> {
    const wait = reasonToStop() ? 0 : Math.max(nextStart - Date.now(), 0);
    nextStart = Date.now() + wait + stagger;
    if (wait > 0) await pause(wait, undefined, { signal: options.signal }).catch(() => {});
    suite.stoppedBy ??= reasonToStop();
    if (!suite.stoppedBy) return runTest(cell, flags, options, spend);
    const reason = SKIP_REASONS[suite.stoppedBy];
    options.onEvent({ type: 'test_skipped', test: cell.name, cell: cell.viewport, reason, ts: Date.now() });
    return { ...cell, verdict: 'skipped', reason };
  }

  const queue = cells.entries();
  const worker = async () => {
    for (const [index, cell] of queue) {
      const result = await runCell(cell);
      if (result.verdict !== 'passed') failures++;
      suite.tests[index] = result;
      options.onResult(result);
    }
  };
  await Promise.all(Array.from({ length: concurrency }, worker));
  if (options.signal.aborted) suite.stoppedBy = 'interrupt';
  suite.durationMs = Date.now() - startedAt;
  return suite;
}

export const suiteEndOf = ({ tests, tokens, costUsd, stoppedBy, durationMs }: SuiteResult): SuiteEvent => ({
  type: 'suite_end',
  ...totalsOf(tests),
  tokens,
  cost_usd: costUsd,
  ...(stoppedBy === 'budget' && { budget_stopped: true }),
  duration_ms: durationMs,
  ts: Date.now(),
});
