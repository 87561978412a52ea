// `lp test`: finds the tests, shows their progress, and writes the reports.
import { dirname, join } from 'node:path';
import { EXIT_CODES, LpError, messageOf } from '@lp/core/base';
import { createLogger, interruption, printable } from '@lp/core/frontend';
import { serviceFetch } from '../service-fetch.js';
import { titleOf, writeReport } from '../verify/result-file.js';
import { loadVariables } from '../verify/variables.js';
import { discoverTests } from './discover.js';
import type { SuiteFlags } from './flags.js';
import { htmlReportOf } from './html-report.js';
import { junitOf } from './junit.js';
import { resultMarkdown, suiteMarkdown } from './markdown-report.js';
import { isFlaky, labelOf, type SuiteResult, seconds, summaryOf, type TestResult, totalsOf } from './result.js';
import { runSuite, type SuiteEvent, suiteEndOf } from './run-suite.js';

/** The names of a suite's files. `run-all` keeps BrowserBash's, which its users' CI collects. */
export interface Naming {
  suite: string;
  folder: string;
  summary: string;
}

const NOTIFY_TIMEOUT_MS = 10_000;
const WORDS = { passed: 'PASS', failed: 'FAIL', timeout: 'TIME', infra: 'ERROR', skipped: 'SKIP' };

function lineOf(test: TestResult): string {
  const start = `${WORDS[test.verdict].padEnd(6)}${labelOf(test)}`;
  if (test.verdict === 'skipped') return `${start} (${test.reason})`;
  const { engine, duration_ms, error, test_url } = test.end;
  const facts = [engine, seconds(duration_ms), isFlaky(test) && `flaky: ${test.attempts} tries`].filter(Boolean);
  const details = [error?.message, error?.hint, test_url].flatMap((text) => text?.replace(/^/gm, '      ') ?? []);
  return [`${start} (${facts.join(', ')})`, ...details].join('\n');
}

async function writeReports(suite: SuiteResult, flags: SuiteFlags, naming: Naming, events: string[]): Promise<string> {
  const folder = flags.resultsDir ?? join(dirname(flags.events ?? '.'), naming.folder);
  const html = flags.html ?? join(folder, 'report.html');
  if (flags.junit) await writeReport(flags.junit, junitOf(suite, naming.suite));
  if (flags.events) await writeReport(flags.events, events.join(''));
  await writeReport(html, htmlReportOf(suite));
  await writeReport(flags.resultPath ?? join(folder, naming.summary), suiteMarkdown(suite));
  const taken = new Set([naming.summary.toLowerCase()]);
  for (const test of suite.tests) {
    if (test.verdict === 'skipped') continue;
    // No result may look like a test, leave the folder, or replace another where case is ignored.
    const stem = test.name.replace(/(?:_test)*\.md$/i, '').replace(/(?<![^/])\.\.(?=\/)|:/g, '_');
    let name = [stem, test.viewport].filter(Boolean).join('.');
    while (taken.has(`${name}.md`.toLowerCase())) name += '_';
    taken.add(`${name}.md`.toLowerCase());
    await writeReport(join(folder, `${name}.md`), resultMarkdown(await titleOf(test.file), test.end));
  }
  return html;
}

async function notify(url: string, suite: SuiteResult): Promise<void> {
  const response = await serviceFetch(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    // Slack and its like show `text`.
    body: JSON.stringify({ text: `lp test: ${summaryOf(suite)}`, ...suiteEndOf(suite) }),
    signal: AbortSignal.timeout(NOTIFY_TIMEOUT_MS),
  });
  if (!response.ok) throw new Error(`it answered ${response.status}`);
}

function exitCodeOf({ tests, stoppedBy }: SuiteResult): number {
  const { infra, timeout, failed } = totalsOf(tests);
  if (stoppedBy === 'interrupt') return EXIT_CODES.interrupted;
  if (infra > 0 || stoppedBy === 'budget') return EXIT_CODES.error;
  if (timeout > 0) return EXIT_CODES.timeout;
  return failed > 0 ? EXIT_CODES.failed : EXIT_CODES.passed;
}

export async function testCommand(paths: string[], flags: SuiteFlags, naming: Naming): Promise<void> {
  if (flags.budgetUsd && !flags.price)
    throw new LpError('usage', '--budget-usd needs to know what tokens cost.', {
      hint: 'Add --price IN,OUT, or use --budget-tokens.',
    });
  const found = await discoverTests(paths);
  // A mistake in these would fail every test alike.
  await loadVariables(flags);

  const log = createLogger(flags);
  const say = (text: string) => void (flags.agent ? process.stderr : process.stdout).write(`${printable(text)}\n`);
  const events: string[] = [];
  const onEvent = (event: SuiteEvent) => {
    if (event.type === 'note') return log[event.level](`${event.test}: ${event.text}`);
    if (event.type === 'output') return log.info(`${event.test}: ${event.text}`);
    const line = `${JSON.stringify(event)}\n`;
    if (flags.events) events.push(line);
    if (flags.agent) process.stdout.write(line);
  };
  const suite = await runSuite(found, flags, { signal: interruption, onEvent, onResult: (test) => say(lineOf(test)) });
  onEvent(suiteEndOf(suite));
  say(`\n${summaryOf(suite)}${suite.tokens > 0 ? `, ${suite.tokens} model tokens` : ''}`);
  say(`Report: ${await writeReports(suite, flags, naming, events)}`);
  if (flags.notify)
    await notify(flags.notify, suite).catch((error) => log.warn(`--notify failed: ${messageOf(error)}`));
  process.exitCode = exitCodeOf(suite);
}
