// The one path that every call of a tool takes.
/// <reference lib="es2024.string" />
import { mapStrings } from '@lp/base/secrets/map-strings';
import type { Page, PageInfo } from '../page/types.js';
import { cap, DEFAULT_MAX_BYTES, type Whole } from './cap.js';
import type { ToolCallOptions, ToolContext, ToolStep } from './context.js';
import { isQuestion } from './dialogs.js';
import { targetOf } from './fields.js';
import { admitSecrets, refuseCodeNearSecrets } from './guards.js';
import { watchPage } from './happenings.js';
import { inspect } from './inspect.js';
import { goto } from './navigation.js';
import { expandArguments, recordedArguments } from './placeholders.js';
import { parseArguments } from './schema.js';
import type { Tool, ToolCall, ToolOutput, ToolResult } from './tool.js';

type Args = Record<string, unknown>;

function stepOf(tool: Tool, { context, caller, page, typed, element }: ToolCall): ToolStep {
  const { backendNodeId, ...args } = typed;
  const selector = args.selector ?? (backendNodeId === undefined ? undefined : element?.selector);
  return {
    tool: tool.name,
    args: recordedArguments(tool, selector === undefined ? args : { selector, ...args }, context.secrets),
    caller,
    page,
    element: context.secrets.maskValue(element),
  };
}

/** A script accepts its dialogs, so any other answer that this call got is a step before it. */
function answerStepOf({ context, caller, page }: ToolCall): ToolStep[] {
  const { accepted = true, answer } = context.dialogs.latest.find(isQuestion) ?? {};
  if (accepted && answer === undefined) return [];
  const text = accepted && answer !== undefined && { text: context.secrets.toPlaceholders(answer) };
  return [{ tool: 'dialog', args: { accept: accepted, ...text, once: true }, caller, page }];
}

async function perform(tool: Tool, call: ToolCall, given: Args, record: boolean): Promise<ToolOutput> {
  const { context, page, options } = call;
  const { stepListeners, targetListeners } = context;
  const recording = record && (typeof tool.recorded === 'function' ? tool.recorded(given) : tool.recorded === true);
  const target = targetOf(given);
  const isWatched = recording && (targetListeners.size > 0 || (typeof target === 'number' && stepListeners.size > 0));
  let args = given;
  if (tool.codeArgument) await refuseCodeNearSecrets(call);
  if (target !== undefined && tool.effect !== 'read' && (tool.inspects || isWatched)) {
    const { element, frameUrl } = await inspect(call, target, tool.inspects === true);
    call.element = element;
    // By the time of the action, a selector could match a field of another origin. A node id cannot.
    if (tool.secretArgument && admitSecrets(call, tool.secretArgument, frameUrl))
      args = { ...given, selector: undefined, backendNodeId: element.backendNodeId };
  }
  const run = () => tool.run(call, tool.input.parse(args));
  if (!recording) return run();

  // A read changes nothing, so its element can be looked at afterwards, when a wait has brought it.
  const early = tool.effect === 'read' ? await run() : undefined;
  if (early && isWatched && target !== undefined)
    call.element = await page.nodeDetails(target, options).catch(() => undefined);
  await tool.beforeRecording?.(call);
  const step = stepOf(tool, call);
  if (step.element) for (const listener of targetListeners) await listener(step as Required<ToolStep>);
  const output = early ?? (await run());
  const steps = [...(tool.effect === 'read' ? [] : answerStepOf(call)), step];
  for (const each of steps) for (const listener of stepListeners) await listener(each);
  return output;
}

/** Goes to a read's inline URL, as a `goto` step of its own. */
async function loadUrl(call: ToolCall, url: unknown, record: boolean): Promise<void> {
  const { url: typedUrl, ...others } = call.typed;
  call.typed = others;
  if (typeof url !== 'string' || !url || (URL.canParse(url) && new URL(url).href === call.page.url)) return;
  const { data } = await perform(goto, { ...call, typed: { url: typedUrl } }, { url }, record);
  const { status } = data as PageInfo;
  if (status >= 400) call.warn(`The page came with HTTP status ${status}.`);
}

function masked(tool: Tool, { context: { secrets }, caller, warn }: ToolCall, output: ToolOutput): Whole {
  const hides = !(tool.revealsSecrets && caller === 'person');
  // The keys of an evaluated value come from the page. All other keys are lp's or the caller's.
  const data = hides ? secrets.maskValue(output.data, { keys: tool.codeArgument !== undefined }) : output.data;
  if (
    tool.recorded &&
    tool.effect === 'read' &&
    data !== output.data &&
    JSON.stringify(data) !== JSON.stringify(output.data)
  )
    warn('A secret was masked in the extracted data.');
  if (output.text === undefined) return { ...output, data, text: JSON.stringify(data) ?? '' };
  return { ...output, data, text: hides ? secrets.mask(output.text) : output.text };
}

/** A page may cut its text in the middle of a character, which strict JSON readers refuse. */
const wellFormed = <T>(value: T): T =>
  mapStrings(
    value,
    (text) => text.toWellFormed(),
    (key) => key.toWellFormed(),
  );

function capped(
  tool: Tool,
  { context, caller, typed }: ToolCall,
  whole: Whole,
  asked?: number,
): Whole & { cut?: string } {
  const byDefault = caller === 'model' ? (context.options.maxBytes ?? DEFAULT_MAX_BYTES) : undefined;
  const maxBytes = typeof typed.maxBytes === 'number' ? typed.maxBytes : (asked ?? byDefault);
  if (!maxBytes) return whole;
  const { shown, rest, share } = cap(whole, maxBytes);
  if (!rest) return whole;
  context.rest = rest;
  return { ...shown, cut: `Showing ${share}. Call more for the rest${tool.narrow ? `, or ${tool.narrow}` : ''}.` };
}

/** The last tab that a call opened. One that only brought a file closes again, as in a browser. */
async function shownPopup(
  { popups, withFiles }: ReturnType<typeof watchPage>,
  signal: AbortSignal | undefined,
): Promise<Page | undefined> {
  for (const popup of popups) {
    // It is still loading, and a failure to load is the next call's to report.
    await popup.info({ signal }).catch(() => {});
    if (withFiles.has(popup) && popup.url === 'about:blank') await popup.close();
  }
  return popups.findLast((tab) => !tab.closed);
}

export async function runCall(
  context: ToolContext,
  tool: Tool,
  given: unknown,
  callOptions: ToolCallOptions,
): Promise<ToolResult> {
  const { signal, caller = context.options.caller, record = true } = callOptions;
  const warnings = new Set<string>();
  const warn = (text: string) => void warnings.add(text);
  const typed = parseArguments(tool, given, warn);
  const args = expandArguments(tool, typed, context.secrets, caller);
  const timeout = typeof args.timeout === 'number' ? args.timeout : callOptions.timeout;
  signal?.throwIfAborted();

  const page = callOptions.page ?? (await context.page());
  const call: ToolCall = {
    context,
    caller,
    isConfined: callOptions.isConfined,
    page,
    options: { signal, timeout },
    typed,
    warn,
  };
  const { dialogs } = context;
  const isUnseen = caller === 'model' && !callOptions.isReplay;
  const acts = tool.effect !== 'read' || Boolean(tool.loadsUrl && args.url);
  if (acts) {
    dialogs.latest = [];
    page.answerDialogs(dialogs.answer({ isUnseen }));
  }
  const watch = watchPage(call, isUnseen);
  const { notes, stop } = watch;
  try {
    if (tool.loadsUrl) await loadUrl(call, args.url, record);
    const output = await perform(tool, call, args, record);
    const popup = callOptions.page ? undefined : await shownPopup(watch, signal);
    if (popup) notes.push(`A new tab opened, and is now the current one: ${context.switchTo(popup).url}`);
    const result = capped(tool, call, masked(tool, call, output), callOptions.maxBytes);
    return wellFormed({
      ...result,
      notes: [...new Set(await Promise.all(notes))].map(context.secrets.mask),
      warnings: [...warnings].map(context.secrets.mask).filter((text) => !result.text.includes(text)),
    });
  } finally {
    stop();
    if (dialogs.latest.some(isQuestion) && acts) dialogs.dropNext();
    // A timer may open a dialog between two calls.
    if (acts) page.answerDialogs(dialogs.answer({ isUnseen }));
    // What a page does while it loads is waited for by the load itself.
    if (tool.effect !== 'read') context.actedAt = tool === goto ? 0 : Date.now();
  }
}
