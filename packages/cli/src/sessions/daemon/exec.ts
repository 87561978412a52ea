import { LpError } from '@lp/core/base';
import { describeFailure } from '@lp/pandascript/internal';
import { extract, ready } from '@lp/pandascript/workflow';
import { untilAborted } from '../abort.js';
import type { Handler } from './call.js';
import { changedLines, describeChanges } from './snapshot.js';

/** How long code may run without yielding. The daemon answers nothing meanwhile. */
const SPIN_MS = 5000;
const READY_MS = 30_000;

export const exec: Handler<'exec'> = async (session, { code, diff, page: pageId }, signal) => {
  const tab = await session.page(pageId);
  const [{ evaluate, toJson }, { page, context, browser }] = await Promise.all([
    import('./repl.js'),
    session.playwright(tab, signal),
  ]);
  Object.assign(globalThis, { page, frame: page.mainFrame(), context, browser, extract, ready });
  const readTree = async () => session.recorder.mask(await tab.tree({ signal }));
  const before = diff ? await readTree() : undefined;

  const run = () =>
    session
      .surround(() => evaluate(code, SPIN_MS))
      .catch((thrown) => {
        if (/Execution was terminated/.test(String(thrown)))
          throw new LpError('script_time_limit', `The code ran for ${SPIN_MS} ms without yielding.`, {
            hint: 'Look for an endless loop.',
          });
        throw describeFailure(thrown, 'script_failed', 'See the page as it is now with lp snapshot.');
      });
  const value = session.recorder.maskValue(
    toJson(await session.recorder.as('code', () => untilAborted(run(), signal))),
    { keys: true },
  );
  const text = typeof value === 'string' ? value : (JSON.stringify(value, null, 2) ?? '');
  const data = { value, page: session.idOf(tab), url: page.url() };
  if (before === undefined || tab.closed) return { text, data };
  await tab.waitForState('done', { signal, timeout: READY_MS });
  const tree = await readTree();
  const changes = changedLines(before, tree);
  return {
    text: `${text}\n${describeChanges(changes, tree)}`.trimStart(),
    data: { ...data, ...(changes ? { changes } : { tree }) },
  };
};
