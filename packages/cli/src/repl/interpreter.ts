import { LpError } from '@lp/core/base';
import type { ToolContext, ToolResult } from '@lp/core/tools';
import {
  commandFor,
  explained,
  hasSteps,
  type ModelHooks,
  playEntry,
  problemsOf,
  type Run,
  readScript,
  replayFile,
  scanScript,
  Transcript,
} from '@lp/pandascript/internal';
import { toStderr, toStdout } from '../report/render.js';
import { helpOn } from './help.js';
import { saveTranscript } from './save.js';
import { parseSlashArguments } from './slash-arguments.js';

export interface InterpreterOptions {
  hooks: () => Promise<ModelHooks>;
  selfHeal?: boolean;
  isWatched?: boolean;
}

const showNotes = ({ notes }: ToolResult): void => notes.forEach(toStderr);

/** Carries out what is typed at the REPL. What was asked for goes to stdout, and what was done to stderr. */
export class Interpreter {
  readonly #context: ToolContext;
  readonly #options: InterpreterOptions;
  readonly #transcript: Transcript;
  readonly #saved = new Set<string>();

  constructor(context: ToolContext, options: InterpreterOptions) {
    this.#context = context;
    this.#options = options;
    this.#transcript = new Transcript(context);
  }

  async execute(text: string, run: Run): Promise<void> {
    const [, name, rest = ''] = /^\/(\S*)\s*([\s\S]*)$/.exec(text) ?? [];
    switch (name?.toLowerCase()) {
      case undefined:
        return this.#step(text, run);
      case '':
      case 'help':
        return toStdout(helpOn(rest, this.#context));
      case 'save':
        return toStderr(await saveTranscript(rest, this.#transcript, this.#saved));
      case 'load':
        if (!rest) throw new LpError('usage', '/load needs a file.', { hint: 'Give a .lp or .js script.' });
        return this.load(rest.replace(/^(['"])(.*)\1$/, '$2'), run);
      case 'login':
        return this.#step(`LOGIN ${rest}`, run);
      case 'acceptcookies':
        return this.#step(`ACCEPT_COOKIES ${rest}`, run);
      default:
        return this.#tool(name ?? '', rest, run);
    }
  }

  async load(path: string, run: Run): Promise<void> {
    await replayFile(path, { ...this.#options, context: this.#context, run });
    toStderr(`Ran ${path}.`);
  }

  /** Runs a script that is about to be added to, which may have no steps yet. */
  async resume(path: string, run: Run): Promise<void> {
    if (hasSteps((await readScript(path)).text, path)) await this.load(path, run);
  }

  async #step(text: string, run: Run): Promise<void> {
    const context = this.#context;
    const { entries, problems } = scanScript(text);
    const [problem] = [
      ...problems,
      ...problemsOf(
        entries.filter(({ step }) => step),
        context.secrets,
      ),
    ];
    if (problem) throw problem.reason;
    for (const entry of entries) {
      const result = await playEntry(entry, { ...this.#options, context, run });
      if (!result || !entry.step) continue;
      if (!commandFor(entry.step).prints) toStderr(result.text);
      showNotes(result);
    }
  }

  async #tool(name: string, source: string, run: Run): Promise<void> {
    const context = this.#context;
    const tool = context.find(name);
    if (!tool) throw new LpError('usage', `There is no /${name}.`, { hint: '/help lists the tools and commands.' });
    const args = parseSlashArguments(tool, source);
    const result = await context.call(tool.name, args, { signal: run.signal }).catch(async (error: LpError) => {
      throw error.code === 'usage'
        ? error
        : await explained(error, { tool: tool.name, args }, await context.page(), context.secrets);
    });
    for (const warning of result.warnings) run.note(warning, 'warn');
    const isAnswer = (tool.effect === 'read' || tool.codeArgument) && !tool.name.startsWith('wait');
    if (result.text) (isAnswer ? toStdout : toStderr)(result.text);
    if (result.cut) toStderr(result.cut);
    showNotes(result);
  }
}
