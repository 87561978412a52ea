import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { basename, dirname, resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { LpError, readTextFile } from '@lp/core/base';

export interface TestStep {
  text: string;
  file: string;
  line: number;
}

export interface MarkdownTest {
  title: string;
  version: 1 | 2;
  /** The saved login that the front matter names. */
  auth?: string;
  steps: TestStep[];
  /** Lines that read like steps, and do not run because they are not list items. */
  strays: TestStep[];
}

const MAX_BYTES = 1024 * 1024;
const MAX_STEPS = 5000;

const STEP = /^(?:[-*+•–—]|\d+[.)])\s+(?:\[[ xX]\]\s+)?(\S.*)$/;
const IMPORT = /^(?:(?:[-*+]|\d+[.)])\s+)?@import\b\s*(.*)$/;
const STRAY = /^(?:-[A-Z][a-z]+ |Verify .*['"`“‘]|Expect status \d|(?:GET|POST|PUT|PATCH|DELETE) (?:https?:|\/|\{\{))/;
const RULER = /^([-*_])(?:\s*\1){2,}$/;

const refuse = (file: string, line: number, message: string, hint: string) =>
  new LpError('bad_script', `${file}:${line}: ${message}`, { hint });

const unquote = (text: string) => text.trim().replace(/^(['"])(.*)\1$/, '$2');

/** Reads the front matter, and blanks its lines so that the others keep their numbers. */
async function takeFrontMatter(lines: string[], file: string): Promise<Pick<MarkdownTest, 'version' | 'auth'>> {
  const settings: Pick<MarkdownTest, 'version' | 'auth'> = { version: 1 };
  const start = lines.findIndex((line) => line.trim());
  const end = lines.findIndex((line, index) => index > start && line.trim() === '---');
  const firstEntry = lines.slice(start + 1).find((line) => line.trim()) ?? '';
  if (lines[start]?.trim() !== '---' || !/^\s*[\w-]+\s*:/.test(firstEntry)) return settings;
  if (end < 0) throw refuse(file, start + 1, 'the front matter is never closed.', 'End it with a line of ---.');
  const { isMap, LineCounter, parseDocument } = (await import('yaml')).default;
  const lineCounter = new LineCounter();
  const lineAt = (offset = 0) => start + 1 + lineCounter.linePos(offset).line;
  const { contents, errors } = parseDocument(lines.slice(start + 1, end).join('\n'), {
    schema: 'failsafe',
    lineCounter,
  });
  if (errors[0] || !isMap(contents))
    throw refuse(
      file,
      lineAt(errors[0]?.pos[0]),
      'the front matter is not valid YAML.',
      'Write each line as "name: value", with quotes round a value that has a colon.',
    );
  for (const item of contents.items) {
    const [key, value] = [String(item.key).toLowerCase(), String(item.value ?? '').trim()];
    if (key === 'auth' && value) settings.auth = value;
    if (key !== 'version') continue;
    const version = Number(value);
    if (version !== 1 && version !== 2)
      throw refuse(
        file,
        lineAt(item.key.range[0]),
        `version '${value}' is not one that this lp reads.`,
        'Use version 1 or 2, or update lp.',
      );
    settings.version = version;
  }
  lines.fill('', start, end + 1);
  return settings;
}

/** Blanks comments and fenced code, whose lists are not steps. */
function blankAsides(lines: string[], file: string): void {
  let open: { closer: string; line: number } | undefined;
  for (const [index, line] of lines.entries()) {
    const text = line.trim();
    if (open) {
      lines[index] = '';
      if (open.closer === '-->' ? text.includes('-->') : text.startsWith(open.closer)) open = undefined;
      continue;
    }
    const fence = /^(?:`{3,}(?!.*`)|~{3,})/.exec(text)?.[0];
    const closer = fence ?? (text.startsWith('<!--') && !text.includes('-->') ? '-->' : undefined);
    if (closer) open = { closer, line: index + 1 };
    lines[index] = closer ? '' : line.replace(/(?:^|\s)<!--(?:(?!<!--).)*-->\s*$/, '');
  }
  if (open) throw refuse(file, open.line, 'this block is never closed.', `End it with ${open.closer}.`);
}

const indentOf = (line: string) => line.length - line.trimStart().length;

async function load(file: string, importers: readonly string[], budget: { steps: number }): Promise<MarkdownTest> {
  const { text } = await readTextFile(file, { what: 'test file', maxBytes: MAX_BYTES });
  const chain = [...importers, await realpath(file)];
  // Pasted text brings colour codes and invisible marks, which would hide a list marker.
  const lines = stripVTControlCharacters(text)
    .replace(/^([ \t]*)[\u200b\u200e\u2060\ufeff]+/gm, '$1')
    .split('\n');
  const settings = await takeFrontMatter(lines, file);
  blankAsides(lines, file);

  const steps: TestStep[] = [];
  const strays: TestStep[] = [];
  let title: string | undefined;
  let wrapped: { step: TestStep; indent: number } | undefined;
  for (const [index, raw] of lines.entries()) {
    const line = raw.trim();
    const above = wrapped;
    wrapped = undefined;
    const imported = IMPORT.exec(line)?.[1];
    const stepText = RULER.test(line) ? undefined : STEP.exec(line)?.[1];
    if (imported !== undefined) {
      const path = resolve(dirname(file), unquote(imported).replaceAll('\\', '/'));
      const real = imported ? await realpath(path).catch(() => undefined) : undefined;
      if (!real)
        throw refuse(
          file,
          index + 1,
          `cannot find '${imported}' to import.`,
          'The path is relative to the importing file.',
        );
      if (chain.includes(real))
        throw refuse(file, index + 1, `importing '${imported}' makes a cycle.`, 'Remove one of the imports.');
      const helper = await load(path, chain, budget);
      steps.push(...helper.steps);
      strays.push(...helper.strays);
    } else if (stepText) {
      if (--budget.steps < 0)
        throw new LpError('input_too_large', `${file}: over the limit of ${MAX_STEPS} steps in one test.`, {
          hint: 'Split it into several tests.',
        });
      wrapped = { step: { text: stepText, file, line: index + 1 }, indent: indentOf(raw) };
      steps.push(wrapped.step);
    } else if (above && line && indentOf(raw) > above.indent) {
      above.step.text += ` ${line}`;
      wrapped = above;
    } else if (STRAY.test(line)) strays.push({ text: line, file, line: index + 1 });
    else title ??= /^#\s+(.+)$/.exec(line)?.[1];
  }
  if (steps.length === 0) throw refuse(file, 1, 'there are no steps.', "Write each step as a list item: '- Open …'.");
  return { ...settings, title: title ?? basename(file).replace(/(?:_test)?\.md$/i, ''), steps, strays };
}

/** Reads a `*_test.md` file, with the steps of its imports in place. */
export const readMarkdownTest = (file: string): Promise<MarkdownTest> => load(file, [], { steps: MAX_STEPS });

/** An objective can end in `.md` too, as in "Open example.com/README.md". */
export const isMarkdownTest = (target: string): boolean =>
  /\.md$/i.test(target) && (existsSync(target) || !/\s/.test(target) || /_test\.md$/i.test(target));
