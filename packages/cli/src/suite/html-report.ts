// One file with no scripts, which loads nothing from anywhere.
import type { StepEvent } from '@lp/pandascript';
import { escapeMarkup as text } from './markup.js';
import {
  type FailurePage,
  inWords,
  isFlaky,
  labelOf,
  type RanTest,
  type SuiteResult,
  seconds,
  summaryOf,
  type TestResult,
} from './result.js';

/** A frame made with `srcdoc` inherits this, so a captured page cannot call its site. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'none'; base-uri 'none'";

const STYLE = `
:root { color-scheme: light dark; --line: #8884; --soft: #8881; --good: #1a7f37; --bad: #cf222e; --warn: #9a6700; }
@media (prefers-color-scheme: dark) { :root { --good: #3fb950; --bad: #ff7b72; --warn: #d29922; } }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 64rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
p { white-space: pre-line; }
h1 { font-size: 1.5rem; margin: 0; }
h2 { font-size: 1rem; margin: 1.25rem 0 .4rem; }
.test { border: 1px solid var(--line); border-radius: 6px; margin: .5rem 0; }
.test > summary { padding: .5rem .75rem; cursor: pointer; }
.test[open] > summary { background: var(--soft); border-bottom: 1px solid var(--line); }
.test > div { padding: 0 .75rem .75rem; }
.verdict { display: inline-block; min-width: 4.5rem; margin-right: .25rem; font-weight: 600; }
.passed { color: var(--good); } .failed, .timeout { color: var(--bad); } .infra, .skipped { color: var(--warn); }
.aside { opacity: .7; font-size: .875rem; }
summary .aside { float: right; }
table { border-collapse: collapse; width: 100%; }
th, td { text-align: left; vertical-align: top; padding: .25rem .75rem .25rem 0; border-top: 1px solid var(--line); white-space: nowrap; }
td:last-child, .checks td { white-space: normal; } .steps td:last-child { width: 100%; }
pre { background: var(--soft); padding: .5rem; margin: 0; max-height: 30rem; overflow: auto; }
img, iframe { box-sizing: border-box; width: 100%; border: 1px solid var(--line); }
iframe { height: 24rem; background: white; color-scheme: light; }`;

const verdict = (word: string): string => `<span class="verdict ${word}">${inWords(word)}</span>`;

const table = (kind: string, head: string[], rows: string[][]): string =>
  `<table class="${kind}"><tr><th>${head.join('<th>')}${rows.map((cells) => `<tr><td>${cells.join('<td>')}`).join('\n')}</table>`;

function stepRow({ step, status, action, engine, remark, cached, healed }: StepEvent): string[] {
  const tags = [cached && 'cached', healed && 'healed'].filter(Boolean).join(', ');
  return [`${step}`, verdict(status), text(action), engine, `${text(remark)} <span class="aside">${tags}</span>`];
}

function pageSection({ url, outline, html, screenshot }: FailurePage): string {
  let view = '';
  if (screenshot) view = `<img alt="Screenshot of the page" src="data:image/png;base64,${screenshot}">`;
  else if (html)
    view = `<iframe sandbox title="The page, without its scripts and linked files" srcdoc="${text(html)}"></iframe>`;
  const details = `<details${view ? '' : ' open'}><summary>Outline</summary><pre>${text(outline)}</pre></details>`;
  return `<h2>The page at the failure</h2><p class="aside">${text(url)}</p>${view}${details}`;
}

function testBody({ end, steps, page }: RanTest): string {
  const checks = end.assertions?.details.map(({ step, passed, judged, expected = '', actual = '' }) => [
    verdict(passed ? 'passed' : 'failed'),
    `${text(step)}${judged ? ' <span class="aside">judged by a model</span>' : ''}`,
    text(expected),
    text(actual),
  ]);
  const notRun = (end.steps_not_run ?? []).map((step) => [
    '',
    '<span class="aside">not run</span>',
    '',
    '',
    text(step),
  ]);
  const rows = [...steps.map(stepRow), ...notRun];
  return [
    `<p>${text(end.summary)}</p>`,
    end.error && `<p class="aside">${text(end.error.hint)}</p>`,
    end.test_url?.startsWith('https://') &&
      `<p><a href="${text(end.test_url)}">The run on ${text(end.provider)}</a></p>`,
    rows.length > 0 && `<h2>Steps</h2>${table('steps', ['#', 'Status', 'Action', 'Engine', 'Remark'], rows)}`,
    checks && `<h2>Assertions</h2>${table('checks', ['Status', 'Assertion', 'Expected', 'Actual'], checks)}`,
    Object.keys(end.final_state).length > 0 &&
      `<h2>Stored values</h2><pre>${text(JSON.stringify(end.final_state, null, 2))}</pre>`,
    page && pageSection(page),
  ]
    .filter(Boolean)
    .join('\n');
}

function testSection(test: TestResult): string {
  const skipped = test.verdict === 'skipped';
  const aside = skipped ? [] : [isFlaky(test) && 'flaky', test.end.engine, seconds(test.end.duration_ms)];
  const heading = `${verdict(test.verdict)} ${text(labelOf(test))} <span class="aside">${aside.filter(Boolean).join(' · ')}</span>`;
  const open = skipped || test.verdict === 'passed' ? '' : ' open';
  const body = skipped ? `<p>${text(test.reason)}</p>` : testBody(test);
  return `<details class="test"${open}><summary>${heading}</summary><div>${body}</div></details>`;
}

export function htmlReportOf(suite: SuiteResult): string {
  const isQuiet = ({ verdict }: TestResult) => Number(verdict === 'passed' || verdict === 'skipped');
  const facts = [
    `${new Date(suite.startedAt).toISOString().slice(0, 16).replace('T', ' ')} UTC`,
    suite.shard && `shard ${suite.shard}`,
    `${suite.tokens} model tokens`,
    suite.costUsd !== undefined && `$${suite.costUsd.toFixed(4)}`,
  ];
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>lp test: ${summaryOf(suite)}</title>
<style>${STYLE}</style>
<h1>${summaryOf(suite)}</h1>
<p class="aside">${facts.filter(Boolean).join(' · ')}</p>
${suite.tests
  .toSorted((a, b) => isQuiet(a) - isQuiet(b))
  .map(testSection)
  .join('\n')}
</html>
`;
}
