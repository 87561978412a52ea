import { existsSync } from 'node:fs';
import { toLpError } from '@lp/core/base';
import { warmUp } from '@lp/core/internal';
import type { ToolContext, ToolResult } from '@lp/core/tools';
import type { Healer } from '../heal/healer.js';
import { actionOf, callOf } from '../lp/calls.js';
import { ScriptError } from '../lp/error.js';
import { fingerprintPath, readScript } from '../lp/file.js';
import { type Entry, parseScript } from '../lp/parse.js';
import { printStep } from '../lp/print.js';
import { commandFor } from '../lp/step.js';
import { underComment } from '../record/feed.js';
import { formatOf, gapsIn, hasSteps } from '../record/print.js';
import { type Clause, isCheck } from '../steps/clause.js';
import type { PlainLines } from '../steps/lines.js';
import { emptyScriptError, hasPlaceholder, problemsOf } from './check.js';
import { markAsChecked, refuseErrorPage, refuseUnsentForm } from './evidence.js';
import { explained } from './explain.js';
import type { ModelHooks } from './hooks.js';
import { callOptionsOf, performStep } from './perform.js';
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
  /** The steps are a model's, from a cached run. They have no more rights than it had. */
  cached?: boolean;
}

export interface FileOptions extends ReplayOptions {
  maxBytes?: number;
}

/** Until a value is typed, nothing shows whether it is a password, so only a placeholder is told. */
const remarkOf = ({ step, text }: Entry): string =>
  step && commandFor(step).call.secretArgument && step.value && !hasPlaceholder(step.value)
    ? printStep({ ...step, value: '…' })
    : text;

async function plainLinesFor({ context, hooks }: ReplayOptions): Promise<PlainLines> {
  return new (await import('../steps/lines.js')).PlainLines(context.secrets, await hooks?.());
}

/** How many lines after a step may check its outcome or answer its dialog. */
const LOOKAHEAD = 20;

const isReading = ({ step }: Entry): boolean =>
  !!step && (commandFor(step).call.effect === 'read' || step.command === 'EVAL' || step.command === 'SCREENSHOT');

/** What a step may rely on from the rest of its script. */
interface Surroundings {
  healer?: Healer;
  lines?: PlainLines;
  /** What comes next, past any reads, as far as it is checks and lines in plain language. */
  later?: readonly Clause[];
}

function clausesAfter(entries: readonly Entry[], index: number, lines: PlainLines | undefined): Clause[] {
  const later: Clause[] = [];
  for (const entry of entries.slice(index + 1, index + 1 + LOOKAHEAD)) {
    if (entry.step?.command === 'ASSERT' || entry.step?.command === 'WAIT_TEXT')
      later.push({ verb: 'judge', text: entry.text });
    else if (!entry.step) later.push(...(lines?.read(entry.text) ?? []));
    else if (!isReading(entry)) break;
  }
  return later;
}

/** Runs one entry as a step of the run, and gives the run its output. A line in plain language has no result. */
export async function playEntry(
  entry: Entry,
  options: ReplayOptions,
  { healer, lines, later = [] }: Surroundings = {},
): Promise<ToolResult | undefined> {
  const { context, run, cached } = options;
  const { step, line, text } = entry;
  let page = await context.page();
  run.currentEngine = () => page.engine;

  async function work(info: StepInfo): Promise<ToolResult | undefined> {
    if (!step) {
      const plain = lines ?? (await plainLinesFor(options));
      const answer = await underComment(context, text, () => plain.run(text, context, run, later));
      if (answer) run.output(answer);
      return undefined;
    }
    const call = callOf(step);
    const check = isCheck(later[0]);
    try {
      if (later.some(({ verb }) => verb === 'dialog'))
        await (await import('../steps/hands.js')).prepareDialog(context, later);
      if (step.command === 'EXTRACT' && !check && !options.isWatched) await refuseErrorPage(page, run);
      const result = await (healer?.perform(entry, step, info) ?? performStep(step, context, callOptionsOf(options)));
      if ((call.tool === 'click' || call.tool === 'press') && !check && !options.isWatched) refuseUnsentForm(result);
      info.remark = publish(call, result, run);
      if (commandFor(step).prints && result.text) run.output(result.text);
      if (step.command === 'WAIT_TEXT') markAsChecked(page);
      if (step.command === 'ASSERT') run.assert({ step: text, passed: true });
      return result;
    } catch (thrown) {
      const error = toLpError(thrown);
      if (error.code === 'assertion_failed') run.assert({ step: text, passed: false, actual: error.message });
      throw await explained(error, call, page, context.secrets, { isHealing: options.selfHeal });
    }
  }

  const action = step ? actionOf(callOf(step).tool) : 'instruct';
  return run.step(
    { action, remark: remarkOf(entry), ...(line > 0 && { line }), ...(cached && { cached }) },
    async (info) => {
      const result = await work(info);
      run.sawEngine(page.engine);
      page = await context.page();
      return result;
    },
  );
}

/** Checks every entry, then runs them in order. It stops at the first failure, with a `ScriptError`. */
export async function replay(entries: readonly Entry[], options: ReplayOptions, healer?: Healer): Promise<void> {
  const { context, run } = options;
  const lines = entries.some(({ step }) => !step) ? await plainLinesFor(options) : undefined;
  const [problem] = problemsOf(entries, context.secrets, lines);
  if (problem) throw problem;
  // A script seldom stays on static pages.
  warmUp(context.browser);
  for (const [index, entry] of entries.entries())
    try {
      await playEntry(entry, options, { healer, lines, later: clausesAfter(entries, index, lines) });
      if (index === entries.length - 1) await refuseErrorPage(await context.page(), run);
    } catch (thrown) {
      run.skip(entries.slice(index + 1).map(remarkOf));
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

  return (await import('../heal/script.js')).withHealer(path, entries, options, (healer) =>
    replay(entries, options, healer),
  );
}
