import { existsSync } from 'node:fs';
import { toLpError } from '@lp/core/base';
import type { ToolContext, ToolResult } from '@lp/core/tools';
import type { Healer } from '../heal/healer.js';
import { callOf } from '../lp/calls.js';
import { ScriptError } from '../lp/error.js';
import { fingerprintPath, readScript } from '../lp/file.js';
import { type Entry, parseScript } from '../lp/parse.js';
import { printStep } from '../lp/print.js';
import { PRINTING_COMMANDS } from '../lp/step.js';
import { underComment } from '../record/feed.js';
import { formatOf, gapsIn, hasSteps } from '../record/print.js';
import { type Clause, isCheck } from '../steps/clause.js';
import type { PlainLines } from '../steps/lines.js';
import { emptyScriptError, hasPlaceholder, problemsOf } from './check.js';
import { refuseErrorPage, refuseUnsentForm } from './evidence.js';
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
  /** Finds elements again after drift, rewrites the script, and keeps its fingerprints. */
  selfHeal?: boolean;
  /** A person sees each result as it comes, and judges it. */
  isWatched?: boolean;
  /** Marks each step as replayed from a cache. */
  cached?: boolean;
}

export interface FileOptions extends ReplayOptions {
  maxBytes?: number;
}

/** Until a value is typed, nothing shows whether it is a password, so only a placeholder is told. */
const remarkOf = ({ step, text }: Entry): string =>
  step?.command === 'TYPE' && step.value && !hasPlaceholder(step.value) ? printStep({ ...step, value: '…' }) : text;

async function plainLinesFor({ context, hooks }: ReplayOptions): Promise<PlainLines> {
  return new (await import('../steps/lines.js')).PlainLines(context.secrets, await hooks?.());
}

const isReading = ({ step }: Entry): boolean =>
  !!step && (PRINTING_COMMANDS.includes(step.command) || step.command === 'WAIT');

/** What a step may rely on from the rest of its script. */
interface Surroundings {
  healer?: Healer;
  lines?: PlainLines;
  /** The check that comes next, with at most reads before it. */
  check?: Clause;
}

function checkAmong(later: readonly Entry[], lines: PlainLines | undefined): Clause | undefined {
  const next = later.find((entry) => !isReading(entry));
  if (next?.step) return next.step.command === 'ASSERT' ? { verb: 'judge', text: next.text } : undefined;
  const [clause] = (next && lines?.read(next.text)) ?? [];
  return isCheck(clause) ? clause : undefined;
}

/** Runs one entry as a step of the run, and gives the run its output. A line in plain language has no result. */
export async function playEntry(
  entry: Entry,
  options: ReplayOptions,
  { healer, lines, check }: Surroundings = {},
): Promise<ToolResult | undefined> {
  const { context, run, cached } = options;
  const { step, line, text } = entry;
  let page = await context.page();
  run.currentEngine = () => page.engine;

  async function work(info: StepInfo): Promise<ToolResult | undefined> {
    if (!step) {
      const plain = lines ?? (await plainLinesFor(options));
      const answer = await underComment(context, text, () => plain.run(text, context, run, check));
      if (answer) run.output(answer);
      return undefined;
    }
    const call = callOf(step);
    try {
      if (step.command === 'EXTRACT' && !check && !options.isWatched) await refuseErrorPage(page, run);
      const result = await (healer?.perform(entry, step, info) ?? performStep(step, context, { signal: run.signal }));
      if ((call.tool === 'click' || call.tool === 'press') && !check && !options.isWatched) refuseUnsentForm(result);
      info.remark = publish(call, result, run);
      if (PRINTING_COMMANDS.includes(step.command) && result.text) run.output(result.text);
      if (step.command === 'ASSERT') run.assert({ step: text, passed: true });
      return result;
    } catch (thrown) {
      const error = toLpError(thrown);
      if (error.code === 'assertion_failed') run.assert({ step: text, passed: false, actual: error.message });
      throw await explained(error, call, page, context.secrets, { isHealing: options.selfHeal });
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
  const { context, run } = options;
  const lines = entries.some(({ step }) => !step) ? await plainLinesFor(options) : undefined;
  const [problem] = problemsOf(entries, context.secrets, lines);
  if (problem) throw problem;
  for (const [index, entry] of entries.entries())
    try {
      await playEntry(entry, options, { healer, lines, check: checkAmong(entries.slice(index + 1), lines) });
      if (index === entries.length - 1) await refuseErrorPage(await context.page(), run);
    } catch (thrown) {
      throw new ScriptError(toLpError(thrown), entry);
    }
}

/** Runs a `.lp` script, or by its extension a JavaScript one. It is parsed whole before its first step. */
export async function replayFile(path: string, options: FileOptions): Promise<void> {
  const { context, run, selfHeal, maxBytes } = options;
  const { text } = await readScript(path, maxBytes);
  if (!hasSteps(text, path)) throw emptyScriptError(path);
  for (const gap of gapsIn(text, path)) run.note(gap.message, 'warn');
  if (formatOf(path) === 'js') {
    if (selfHeal) run.note('Only .lp scripts are healed, so this one runs as it is.', 'warn');
    return (await import('../js/run.js')).runJs(text, path, context, run);
  }
  const entries = parseScript(text, path);
  if (!selfHeal && !existsSync(fingerprintPath(path))) return replay(entries, options);

  const healer = await (await import('../heal/healer.js')).Healer.open(path, entries, options);
  try {
    await replay(entries, options, healer);
  } catch (error) {
    await healer.save(false).catch((unsaved) => run.note(toLpError(unsaved).message, 'warn'));
    throw error;
  }
  await healer.save(true);
}
