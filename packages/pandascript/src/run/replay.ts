import { toLpError } from '@lp/core/base';
import type { ToolContext, ToolResult } from '@lp/core/tools';
import type { Healer } from '../heal/healer.js';
import { callOf } from '../lp/calls.js';
import { ScriptError } from '../lp/error.js';
import { readScript } from '../lp/file.js';
import { type Entry, parseScript } from '../lp/parse.js';
import { printStep } from '../lp/print.js';
import { PRINTING_COMMANDS } from '../lp/step.js';
import { underComment } from '../record/feed.js';
import { formatOf } from '../record/print.js';
import { checkPlainLine, hasPlaceholder, problemsOf } from './check.js';
import { explained } from './explain.js';
import type { ModelHooks } from './hooks.js';
import { actionOf, performStep } from './perform.js';
import { publish } from './publish.js';
import type { Run, StepInfo } from './run.js';

export interface ReplayOptions {
  context: ToolContext;
  run: Run;
  /** Called only when a script has a line in plain language, or healing gives up. */
  hooks?: () => Promise<ModelHooks>;
  /** Marks each step as replayed from a cache. */
  cached?: boolean;
}

export interface FileOptions extends ReplayOptions {
  /** Finds elements again after drift, rewrites the script, and keeps its fingerprints. */
  selfHeal?: boolean;
  maxBytes?: number;
}

/** Until a value is typed, nothing shows whether it is a password, so only a placeholder is told. */
const remarkOf = ({ step, text }: Entry): string =>
  step?.command === 'TYPE' && step.value && !hasPlaceholder(step.value) ? printStep({ ...step, value: '…' }) : text;

async function instruct(text: string, { context, run, hooks }: ReplayOptions): Promise<string | undefined> {
  const model = await hooks?.();
  checkPlainLine(text, model?.instruct && model);
  return underComment(context, text, async () => model?.instruct?.(text, { signal: run.signal, run }));
}

/** Runs one entry as a step of the run, and gives the run its output. A line in plain language has no result. */
export async function playEntry(
  entry: Entry,
  options: ReplayOptions,
  healer?: Healer,
): Promise<ToolResult | undefined> {
  const { context, run, cached } = options;
  const { step, line, text } = entry;
  let page = await context.page();
  run.currentEngine = () => page.engine;

  async function work(info: StepInfo): Promise<ToolResult | undefined> {
    if (!step) {
      const answer = await instruct(text, options);
      if (answer) run.output(answer);
      return undefined;
    }
    const call = callOf(step);
    try {
      const result = await (healer?.perform(entry, step, info) ?? performStep(step, context, { signal: run.signal }));
      info.remark = publish(call, result, run);
      if (PRINTING_COMMANDS.includes(step.command) && result.text) run.output(result.text);
      if (step.command === 'ASSERT') run.assert({ step: text, passed: true });
      return result;
    } catch (thrown) {
      const error = toLpError(thrown);
      if (error.code === 'assertion_failed') run.assert({ step: text, passed: false, actual: error.message });
      throw await explained(error, call, page, context.secrets);
    }
  }

  const action = step ? actionOf(callOf(step).tool) : 'instruct';
  return run.step({ action, remark: remarkOf(entry), line, ...(cached && { cached }) }, async (info) => {
    const result = await work(info);
    run.sawEngine(page.engine);
    page = await context.page();
    return result;
  });
}

/** Checks every entry, then runs them in order. It stops at the first failure, with a `ScriptError`. */
export async function replay(entries: readonly Entry[], options: ReplayOptions, healer?: Healer): Promise<void> {
  const model = entries.some(({ step }) => !step) ? await options.hooks?.() : undefined;
  const [problem] = problemsOf(entries, options.context.secrets, model);
  if (problem) throw problem;
  for (const entry of entries)
    await playEntry(entry, options, healer).catch((thrown) => {
      throw new ScriptError(toLpError(thrown), entry);
    });
}

/** Runs a `.lp` script, or by its extension a JavaScript one. It is parsed whole before its first step. */
export async function replayFile(path: string, options: FileOptions): Promise<void> {
  const { context, run, selfHeal, maxBytes } = options;
  const { text } = await readScript(path, maxBytes);
  if (formatOf(path) === 'js') {
    if (!text.trim()) run.note(`${path} is empty.`, 'warn');
    if (selfHeal) run.note('Only .lp scripts are healed, so this one runs as it is.', 'warn');
    return (await import('../js/run.js')).runJs(text, path, context, run);
  }
  const entries = parseScript(text, path);
  if (entries.length === 0) run.note(`${path} has no steps.`, 'warn');
  if (!selfHeal) return replay(entries, options);

  const healer = await (await import('../heal/healer.js')).Healer.open(path, entries, options);
  try {
    await replay(entries, options, healer);
  } catch (error) {
    await healer.save(false).catch((unsaved) => run.note(toLpError(unsaved).message, 'warn'));
    throw error;
  }
  await healer.save(true);
}
