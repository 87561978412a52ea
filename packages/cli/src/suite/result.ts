import type { RunEndEvent, StepEvent } from '@lp/pandascript';

/** One test at one viewport. */
export interface Cell {
  /** Its path from the folder that was searched, with forward slashes. */
  name: string;
  file: string;
  /** As `WxH`, with `--matrix-viewport`. */
  viewport?: string;
}

/** A page when its test failed. All of it is masked. */
export interface FailurePage {
  url: string;
  outline: string;
  html?: string;
  /** A PNG in base64, when the page was in Chromium and showed no secret. */
  screenshot?: string;
}

export type TestVerdict = 'passed' | 'failed' | 'timeout' | 'infra';

export interface RanTest extends Cell {
  verdict: TestVerdict;
  attempts: number;
  /** Of the last attempt, like `steps`. */
  end: RunEndEvent;
  steps: StepEvent[];
  page?: FailurePage;
}

export interface SkippedTest extends Cell {
  verdict: 'skipped';
  reason: string;
}

export type TestResult = RanTest | SkippedTest;

export interface SuiteResult {
  tests: TestResult[];
  startedAt: number;
  durationMs: number;
  /** Of every attempt. */
  tokens: number;
  costUsd?: number;
  shard?: string;
  stoppedBy?: 'budget' | 'interrupt' | 'max-failures';
}

export const labelOf = ({ name, viewport }: Cell): string => (viewport ? `${name} @ ${viewport}` : name);

export const isFlaky = (test: TestResult): boolean => test.verdict === 'passed' && test.attempts > 1;

export const seconds = (ms: number): string => `${(ms / 1000).toFixed(1)}s`;

export function totalsOf(tests: readonly TestResult[]): Record<TestResult['verdict'] | 'flaky', number> {
  const totals = { passed: 0, failed: 0, infra: 0, timeout: 0, flaky: tests.filter(isFlaky).length, skipped: 0 };
  for (const { verdict } of tests) totals[verdict]++;
  return totals;
}

const WORDS: Record<string, string> = { infra: 'could not run', timeout: 'timed out' };

/** A verdict or a status, for a person. */
export const inWords = (verdict: string): string => WORDS[verdict] ?? verdict;

/** Such as `3 passed, 1 failed in 2.0s`. */
export function summaryOf({ tests, durationMs }: SuiteResult): string {
  const counts = Object.entries(totalsOf(tests)).filter(([verdict, count]) => count > 0 || verdict === 'passed');
  return `${counts.map(([verdict, count]) => `${count} ${inWords(verdict)}`).join(', ')} in ${seconds(durationMs)}`;
}
