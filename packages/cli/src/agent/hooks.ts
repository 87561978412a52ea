// A model's help with scripts and the REPL: lines in plain language, and healing.
import { toLpError } from '@lp/core/base';
import type { ToolContext } from '@lp/core/tools';
import type { ModelHooks, Run } from '@lp/pandascript/internal';
import type { Assistant } from './assistant.js';
import type { ModelFlags } from './flags.js';
import type { Model } from './model.js';
import { openModelFor } from './open.js';
import { chooseModel } from './providers.js';
import { usageLine } from './usage.js';

export function modelState(flags: ModelFlags): Pick<ModelHooks, 'isSet' | 'obstacle'> {
  try {
    return { isSet: chooseModel(flags) !== undefined };
  } catch (thrown) {
    const obstacle = toLpError(thrown);
    if (obstacle.code !== 'no_model') throw obstacle;
    return { isSet: false, obstacle };
  }
}

export function modelHooks(flags: ModelFlags, context: ToolContext): ModelHooks {
  const state = modelState(flags);
  let model: Model | undefined;
  let assistant: Assistant | undefined;

  async function open(run: Run): Promise<Model> {
    model ??= await openModelFor({ context, run }, flags, 'A line in plain language');
    return model;
  }

  return {
    ...state,
    async answer(text, run) {
      const opened = await open(run);
      assistant ??= new (await import('./assistant.js')).Assistant(opened, context);
      return assistant.answer(text, { run, signal: run.signal }).finally(() => run.note(usageLine(opened.usage)));
    },
    async propose(failure) {
      if (!state.isSet) return undefined;
      return (await import('./heal.js')).proposeHeal(await open(failure.run), context, failure);
    },
  };
}
