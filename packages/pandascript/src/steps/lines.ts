// The lines of a script or of the REPL that are in plain language.
import { LpError, type Secrets } from '@lp/core/base';
import type { ToolContext } from '@lp/core/tools';
import { plainLineError } from '../lp/plain.js';
import { COMMANDS } from '../lp/step.js';
import type { ModelHooks } from '../run/hooks.js';
import type { Run } from '../run/run.js';
import { type Clause, needsModel } from './clause.js';
import { Unresolved } from './finder.js';
import { parseObjective, wordingsFor } from './objective.js';
import { Performer } from './performer.js';
import { admitClauses } from './plan.js';

/** A command in the wrong case, such as `click '#buy'`, which the grammar would read as a name. */
function isMiscasedCommand(text: string): boolean {
  const [, word = '', argument = ''] = /^(\w+) ('[^']*'|"[^"]*"|[#.]\S+|(?<=^goto )\S+)$/i.exec(text) ?? [];
  return COMMANDS.has(word.toUpperCase()) && (word === word.toLowerCase() || /^.?[#.]|[[/]/.test(argument));
}

const performers = new WeakMap<ToolContext, Performer>();

/** Reads the plain lines of one script in order, and runs each by the grammar or else by a model. */
export class PlainLines {
  readonly #stored = new Set<string>();

  constructor(
    private readonly secrets: Secrets,
    private readonly model?: Pick<ModelHooks, 'isSet' | 'obstacle'> & Partial<ModelHooks>,
  ) {}

  /** Throws for a line that cannot run. */
  read(text: string): Clause[] {
    const clauses = parseObjective(text);
    const isCovered = clauses.length > 0 && !clauses.some(needsModel);
    if ((!isCovered || isMiscasedCommand(text)) && !this.model?.isSet) {
      const slip = plainLineError(text);
      if (slip.code !== 'no_model') throw slip;
      throw this.model?.obstacle ?? new LpError(slip.code, [slip.message, ...wordingsFor(clauses)].join('\n'), slip);
    }
    admitClauses(clauses, this.secrets, this.#stored);
    // A line that needs the model goes to it whole, so that it can answer the whole.
    return isCovered ? clauses : [{ verb: 'task', text }];
  }

  /** Returns the answer, if there is one. `after` holds what the script does next. */
  async run(text: string, context: ToolContext, run: Run, after: readonly Clause[] = []): Promise<string | undefined> {
    const { model } = this;
    const performer = performers.get(context) ?? new Performer(context);
    performers.set(context, performer);
    const clauses = this.read(text);
    const values: Record<string, unknown> = {};
    for (const [index, clause] of clauses.entries()) {
      if (needsModel(clause)) return model?.answer?.(clause.text, run);
      try {
        await performer.perform(clause, {
          run,
          signal: run.signal,
          hasModel: model?.isSet,
          later: [...clauses.slice(index + 1), ...after],
        });
      } catch (error) {
        if (!(error instanceof Unresolved) || !model?.isSet) throw error;
        const rest = clauses.slice(index).map(({ text }) => text);
        return model.answer?.(rest.join(', then '), run);
      }
      if (clause.verb === 'store') values[clause.name] = run.state[clause.name];
    }
    return Object.keys(values).length > 0 ? JSON.stringify(values) : undefined;
  }
}
