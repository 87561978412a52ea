// Lines in plain language, and healing, for scripts and the REPL.
import type { CommonFlags } from '@lp/core/frontend';
import type { Secrets, ToolContext } from '@lp/core/tools';
import {
  type Clause,
  isCommand,
  type ModelHooks,
  needsModel,
  Performer,
  parseObjective,
  plainLineError,
  type Run,
  Unresolved,
} from '@lp/pandascript/internal';
import { ApiNetwork } from '../verify/api-network.js';
import { admitClauses, isCheck } from '../verify/plan.js';
import type { Assistant } from './assistant.js';
import type { ModelFlags } from './flags.js';
import type { Model } from './model.js';
import { openModelFor } from './open.js';
import { chooseModel, hasModel } from './providers.js';
import { usageLine } from './usage.js';

/** A command in the wrong case, such as `click '#buy'`, which the grammar would read as a name. */
function isMiscasedCommand(text: string): boolean {
  const [, word = '', argument = ''] = /^(\w+) ('[^']*'|"[^"]*"|[#.]\S+|(?<=^goto )\S+)$/i.exec(text) ?? [];
  return isCommand(word.toUpperCase()) && (word === word.toLowerCase() || /^.?[#.]|[[/]/.test(argument));
}

/** Reads the plain lines of one script, in order. It throws for a line that cannot run. */
export function plainLineChecker(flags: ModelFlags, secrets: Secrets): (text: string) => Clause[] {
  const stored = new Set<string>();
  return (text) => {
    const clauses = parseObjective(text);
    const isCovered = clauses.length > 0 && !clauses.some(needsModel);
    if ((!isCovered || isMiscasedCommand(text)) && !chooseModel(flags)) throw plainLineError(text);
    admitClauses(clauses, secrets, stored);
    // A line that needs the model goes to it whole, so that it can answer the whole.
    return isCovered ? clauses : [{ verb: 'task', text }];
  };
}

export function modelHooks(flags: ModelFlags & CommonFlags, context: ToolContext): ModelHooks {
  const network = new ApiNetwork(flags);
  const performer = new Performer(context, network.open);
  const read = plainLineChecker(flags, context.secrets);
  let model: Model | undefined;
  let assistant: Assistant | undefined;

  async function open(run: Run): Promise<Model> {
    model ??= await openModelFor({ context, run }, flags, 'A line in plain language');
    return model;
  }

  async function ask(text: string, run: Run, signal: AbortSignal): Promise<string> {
    const opened = await open(run);
    assistant ??= new (await import('./assistant.js')).Assistant(opened, context);
    return assistant.answer(text, { run, signal }).finally(() => run.note(usageLine(opened.usage)));
  }

  async function perform(clauses: Clause[], run: Run, signal: AbortSignal): Promise<string | undefined> {
    const values: Record<string, unknown> = {};
    for (const [index, clause] of clauses.entries()) {
      if (needsModel(clause)) return ask(clause.text, run, signal);
      try {
        await performer.perform(clause, {
          run,
          signal,
          hasModel: hasModel(flags),
          isCheckedNext: isCheck(clauses[index + 1]),
        });
      } catch (error) {
        if (!(error instanceof Unresolved) || !hasModel(flags)) throw error;
        const rest = clauses.slice(index).map(({ text }) => text);
        return ask(rest.join(', then '), run, signal);
      }
      if (clause.verb === 'store') values[clause.name] = run.state[clause.name];
    }
    return Object.keys(values).length > 0 ? JSON.stringify(values) : undefined;
  }

  return {
    check: (text) => void read(text),
    instruct: (text, { signal, run }) => perform(read(text), run, signal).finally(() => network.close()),
    async propose(failure) {
      if (!hasModel(flags)) return undefined;
      return (await import('./heal.js')).proposeHeal(await open(failure.run), context, failure);
    },
  };
}
