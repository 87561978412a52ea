import { adoptOpenTabs } from '@lp/core/internal';
import type { Secrets, ToolContext } from '@lp/core/tools';
import {
  type AskModel,
  needsModel,
  type PlannedClause,
  PlanRun,
  placed,
  planOf,
  type Run,
  RunCache,
  wordingsFor,
} from '@lp/pandascript/internal';
import { DEFAULT_MAX_STEPS } from '../agent/flags.js';
import type { Model } from '../agent/model.js';
import { openModelFor, outsideGrammar } from '../agent/open.js';
import { chooseModel, hasModel } from '../agent/providers.js';
import { usageLine } from '../agent/usage.js';
import type { RunFlags } from './flags.js';

export interface Checks {
  name: string;
  /** The saved login that the test asks for. */
  auth?: string;
  run(on: { session: ToolContext; run: Run }): Promise<{ summary: string }>;
}

const refusalOf = (clause: PlannedClause): string[] =>
  wordingsFor([clause]).map((line) => (clause.place ? `  line ${clause.place.line}:${line.slice(1)}` : line));

/** Reads an objective or a Markdown test. Whatever is sure to stop it is thrown here, before there is a browser. */
export async function prepareChecks(
  target: string,
  { flags, secrets }: { flags: RunFlags; secrets: Secrets },
): Promise<Checks> {
  const plan = await planOf(target, flags, secrets);
  const cache = new RunCache(plan, flags, secrets);
  await cache.load();
  const [first, ...others] = plan.clauses.filter(
    (clause) => needsModel(clause) && !cache.linesFor(clause, { early: true }),
  );
  if (first && !chooseModel(flags))
    throw placed(outsideGrammar(first.text, flags, [first, ...others].flatMap(refusalOf)), first);
  return {
    name: plan.title,
    auth: plan.auth,
    async run({ session, run }) {
      // A run that opens no page of its own is about the one that the attached browser shows.
      if (flags.cdpEndpoint && plan.clauses[0]?.verb !== 'open') {
        const tab = (await adoptOpenTabs(session.browser)).findLast(({ url }) => /^(?:https?|file):/.test(url));
        if (tab) run.note(`Using the open tab at ${session.switchTo(tab).url}`);
      }
      let model: Model | undefined;
      let used = 0;
      const askModel: AskModel = async (text, step, performer) => {
        model ??= await openModelFor({ context: session, run }, flags, `"${text}"`);
        const maxSteps = flags.maxSteps ? flags.maxSteps - run.steps : DEFAULT_MAX_STEPS - used;
        const outcome = await (await import('./model-step.js')).askModel(step, {
          model,
          session,
          run,
          performer,
          maxSteps,
        });
        used += outcome.steps;
        return outcome;
      };
      const options = {
        session,
        run,
        cache,
        maxSteps: flags.maxSteps,
        askModel: hasModel(flags) ? askModel : undefined,
      };
      return new PlanRun(plan, options).run().finally(() => model && run.note(usageLine(model.usage)));
    },
  };
}
