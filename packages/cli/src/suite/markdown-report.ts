// Result.md in BrowserBash's shape, for one run and for a suite.
import type { RunEndEvent } from '@lp/pandascript';
import { inWords, isFlaky, labelOf, type SuiteResult, seconds, summaryOf } from './result.js';

export const RESULT_HEADING = '# Result: ';

/** Page text stays one line of text: no markup, and no new cell. */
const plain = (text: string): string => text.replace(/\s+/g, ' ').replace(/[\\|<[`]/g, '\\$&');

const table = (head: string[], rows: string[][]): string =>
  [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');

const facts = (entries: Record<string, string | number | undefined>): string =>
  Object.entries(entries)
    .flatMap(([name, value]) => (value === undefined ? [] : `- **${name}:** ${value}`))
    .join('\n');

const dollars = (cost: number | undefined) => (cost === undefined ? undefined : `$${cost.toFixed(4)}`);

export function resultMarkdown(title: string, end: RunEndEvent): string {
  const sections = [
    RESULT_HEADING + plain(title),
    facts({
      Status: end.status,
      Duration: seconds(end.duration_ms),
      'Steps executed': end.steps_executed,
      Engine: end.engine,
      'Estimated cost': dollars(end.cost_usd),
      Report: end.test_url,
    }),
    '## Summary',
    plain([end.summary, end.error?.hint].filter(Boolean).join(' ')),
  ];
  if (end.assertions) {
    const rows = end.assertions.details.map(({ step, passed, judged, expected, actual }) => [
      plain(step),
      passed ? 'PASS' : 'FAIL',
      plain(
        [
          judged && 'judged by a model',
          expected && `expected ${expected}`,
          actual && (judged ? actual : `found ${actual}`),
        ]
          .filter(Boolean)
          .join('; '),
      ),
    ]);
    sections.push('## Assertions', table(['Assertion', 'Result', 'Detail'], rows));
  }
  if (Object.keys(end.final_state).length > 0)
    sections.push('## Extracted values', `\`\`\`json\n${JSON.stringify(end.final_state, null, 2)}\n\`\`\``);
  return `${sections.join('\n\n')}\n`;
}

export function suiteMarkdown(suite: SuiteResult): string {
  const rows = suite.tests.map((test) =>
    test.verdict === 'skipped'
      ? [plain(labelOf(test)), 'skipped', '', '', test.reason]
      : [
          plain(labelOf(test)),
          isFlaky(test) ? 'passed (flaky)' : inWords(test.verdict),
          seconds(test.end.duration_ms),
          test.end.engine,
          plain(test.end.summary),
        ],
  );
  const totals = facts({
    Tests: summaryOf(suite),
    Shard: suite.shard,
    Tokens: suite.tokens,
    'Estimated cost': dollars(suite.costUsd),
  });
  return `# Suite result\n\n${totals}\n\n${table(['Test', 'Verdict', 'Duration', 'Engine', 'Summary'], rows)}\n`;
}
