// The tools that record, save, step through and heal scripts.
import { dirname, extname } from 'node:path';
import { LpError, makeFolder, toLpError, writeAtomic } from '@lp/core/base';
import { isReplaceable, markAsOwn, replaceablePath, writablePath } from '@lp/core/frontend';
import { defineTool, type ToolContext } from '@lp/core/tools';
import {
  formatOf,
  healScript,
  parseScript,
  performStep,
  Recorder,
  syntaxErrorOf,
  Transcript,
} from '@lp/pandascript/internal';
import * as z from 'zod';

const SCRIPT_TYPES = ['.lp', '.js'];

interface Scripts {
  workdir: string;
  transcript: Transcript;
  recording?: { recorder: Recorder; path: string; isOwn: boolean };
  /** Adds a warning to the result of the call that is running. */
  warn(text: string): void;
}

const sessions = new WeakMap<ToolContext, Scripts>();

/** Starts keeping a context's steps for `save`. */
export function startScripts(context: ToolContext, warn: (text: string) => void): void {
  sessions.set(context, { workdir: context.options.workdir ?? '.', transcript: new Transcript(context), warn });
}

export async function endScripts(context: ToolContext): Promise<void> {
  if (scriptsOf(context).recording) await stopRecording(scriptsOf(context));
}

const scriptsOf = (context: ToolContext): Scripts => sessions.get(context) as Scripts;

function recordingOf({ recording }: Scripts): NonNullable<Scripts['recording']> {
  if (recording) return recording;
  throw new LpError('usage', 'Nothing is being recorded.', { hint: 'Call record_start first.' });
}

async function stopRecording(scripts: Scripts): Promise<{ path: string; line_count: number }> {
  const { recorder, path, isOwn } = recordingOf(scripts);
  scripts.recording = undefined;
  const { lineCount } = await recorder.stop();
  if (isOwn) await markAsOwn(scripts.workdir, recorder.path);
  return { path, line_count: lineCount };
}

/** Script text from a client, fit for a file: it ends in a newline, holds no secret, and parses. */
function checkedScript(script: string, path: string, { secrets }: ToolContext): string {
  // A plain value becomes its placeholder only as a whole string, as elsewhere it may be part of the code.
  const quoted = script.replace(/(?<=(['"]))[^'"\n]+(?=\1)/g, (inner) => {
    const placeholder = secrets.toPlaceholders(inner);
    return secrets.get(placeholder) ? placeholder : inner;
  });
  const text = secrets.mask(secrets.toPlaceholders(quoted.replace(/\n?$/, '\n'), { secretsOnly: true }));
  const error = formatOf(path) === 'js' ? syntaxErrorOf(text, path) : void parseScript(text, path);
  if (error) throw error;
  return text;
}

export const scriptTools = [
  defineTool({
    name: 'save',
    description: "Write this session's steps, or the given script, to a .js or .lp file that lp can replay.",
    input: z.object({ path: z.string().min(1), script: z.string().optional() }),
    effect: 'write',
    literalArguments: ['path', 'script'],
    async run({ context }, args) {
      const { workdir, transcript } = scriptsOf(context);
      const path = extname(args.path) ? args.path : `${args.path}.js`;
      const file = await replaceablePath(workdir, path, SCRIPT_TYPES);
      if (!args.script?.trim() && !transcript.items.length)
        throw new LpError('usage', 'There are no steps to save.', { hint: 'Open a page first, or give a script.' });
      const text = args.script?.trim() ? checkedScript(args.script, path, context) : transcript.print(formatOf(file));
      makeFolder(dirname(file));
      await writeAtomic(file, text);
      await markAsOwn(workdir, file);
      return { text: `saved ${text.split('\n').length - 1} line(s) to ${file}` };
    },
  }),
  defineTool({
    name: 'record_start',
    description: 'Append each successful step to a .lp file.',
    input: z.object({ path: z.string().min(1) }),
    effect: 'write',
    literalArguments: ['path'],
    async run({ context }, { path }) {
      const scripts = scriptsOf(context);
      if (scripts.recording)
        throw new LpError('usage', `Already recording to ${scripts.recording.path}.`, {
          hint: 'Call record_stop first.',
        });
      const { workdir } = scripts;
      // Steps may be added to any `.lp` script, but a `.js` file may be any program's.
      const file = await (formatOf(path) === 'js' ? replaceablePath : writablePath)(workdir, path, SCRIPT_TYPES);
      const isOwn = await isReplaceable(workdir, file);
      makeFolder(dirname(file));
      scripts.recording = { recorder: await Recorder.start(file, context, { onWarning: scripts.warn }), path, isOwn };
      return { text: `recording started: ${path}` };
    },
  }),
  defineTool({
    name: 'record_comment',
    description: 'Add a comment to the recording.',
    input: z.object({ text: z.string() }),
    effect: 'write',
    literalArguments: ['text'],
    async run({ context }, { text }) {
      await recordingOf(scriptsOf(context)).recorder.comment(text);
      return { text: 'ok' };
    },
  }),
  defineTool({
    name: 'record_stop',
    description: 'End the recording.',
    input: z.object({}),
    effect: 'write',
    run: async ({ context }) => ({ data: await stopRecording(scriptsOf(context)) }),
  }),
  defineTool({
    name: 'script_step',
    description: 'Run one line or block of a .lp script.',
    input: z.object({ line: z.string() }),
    effect: 'write',
    literalArguments: ['line'],
    async run({ context, options, warn }, { line }) {
      const [entry, ...others] = parseScript(line);
      if (!entry) return { text: line.trim() ? 'comment' : 'blank' };
      if (others.length)
        throw new LpError('usage', 'This is more than one step.', { hint: 'Send one step in each call.' });
      const { step, text } = entry;
      if (!step || step.command === 'LOGIN' || step.command === 'ACCEPT_COOKIES')
        throw new LpError('bad_script', `The line \`${text}\` is not a browser command.`, {
          hint: 'Commands are upper case, such as GOTO, CLICK and TYPE. Do what this line asks with the other tools.',
        });
      const {
        warnings,
        notes: _,
        ...output
      } = await performStep(step, context, { ...options, record: false, maxBytes: 0 }).catch((thrown) => {
        const { code, message, hint, url } = toLpError(thrown);
        throw new LpError(code, `${step.command} failed at line \`${text}\`: ${message}`, { hint, url });
      });
      warnings.forEach(warn);
      return output;
    },
  }),
  defineTool({
    name: 'script_heal',
    description: 'Replace failed lines of a .lp script, keeping a backup.',
    input: z.object({
      path: z.string().min(1),
      replacements: z.array(z.object({ original_line: z.string(), replacement_lines: z.array(z.string()) })).min(1),
    }),
    effect: 'write',
    literalArguments: ['path', 'replacements'],
    async run({ context }, { path, replacements }) {
      const { workdir } = scriptsOf(context);
      const file = await writablePath(workdir, path, ['.lp']);
      const hide = (line: string) => context.secrets.toPlaceholders(line, { secretsOnly: true });
      const isOwn = await isReplaceable(workdir, file);
      const { backup } = await healScript(
        file,
        replacements.map((each) => ({ original: each.original_line, lines: each.replacement_lines.map(hide) })),
      );
      if (isOwn) await markAsOwn(workdir, file);
      return {
        text: `healed ${replacements.length} line(s) in ${path}; backup at ${path}${backup.slice(file.length)}`,
      };
    },
  }),
];
