import { adoptOpenTabs } from '@lp/core/internal';
import type { Secrets, ToolContext } from '@lp/core/tools';
import { needsModel, placed, planOf, type Run } from '@lp/pandascript/internal';
import { outsideGrammar } from '../agent/open.js';
import { chooseModel } from '../agent/providers.js';
import { RunCache } from './cache.js';
import type { RunFlags } from './flags.js';
import { PlanRun } from './plan-run.js';

export interface Checks {
  name: string;
  /** The saved login that the test asks for. */
  auth?: string;
  run(on: { session: ToolContext; run: Run }): Promise<{ summary: string }>;
}

/** Reads an objective or a Markdown test. Whatever is sure to stop it is thrown here, before there is a browser. */
export async function prepareChecks(
  target: string,
  { flags, secrets }: { flags: RunFlags; secrets: Secrets },
): Promise<Checks> {
  const plan = await planOf(target, flags, secrets);
  const cache = new RunCache(plan, flags, secrets);
  await cache.load();
  const unserved = plan.clauses.find((clause, index) => needsModel(clause) && !cache.linesFor(index, { early: true }));
  if (unserved && !chooseModel(flags)) throw placed(outsideGrammar(unserved.text, flags), unserved);
  return {
    name: plan.title,
    auth: plan.auth,
    async run({ session, run }) {
      // A run that opens no page of its own is about the one that the attached browser shows.
      if (flags.cdpEndpoint && plan.clauses[0]?.verb !== 'open') {
        const tab = (await adoptOpenTabs(session.browser)).findLast(({ url }) => /^(?:https?|file):/.test(url));
        if (tab) run.note(`Using the open tab at ${session.switchTo(tab).url}`);
      }
      return new PlanRun(plan, cache, flags, session, run).run();
    },
  };
}
