import { type LpError, toLpError } from '@lp/base/errors';
import { within } from '@lp/base/time';
import { attachChromium, visitOf } from './in-chromium.js';
import type { Step } from './journal.js';
import type { Loaded } from './loaded.js';
import { openLight } from './navigate.js';
import { JournalReplay } from './replay.js';
import type { Tab } from './tab.js';

/** A page that has stopped answering must not hold up its own replacement. */
const LAST_LOOK_MS = 2000;

export interface Moved {
  /** Why the page stayed where it was. */
  obstacle?: LpError;
  /** What the last step gave on the new engine. */
  lastResult?: unknown;
}

/** Does the steps again, unless the page leaves by itself on this engine, or would repeat a write. */
async function redo(tab: Tab, steps: Step[], replay: JournalReplay): Promise<unknown> {
  const loaded = tab.current;
  let result: unknown;
  await loaded?.document.settle();
  for (const step of steps) {
    if (replay.refusal || !loaded || tab.current !== loaded || loaded.certain) break;
    result = await step(loaded.document);
    await loaded.document.settle();
  }
  if (replay.refusal) throw replay.refusal;
  return result;
}

/**
 * Rebuilds the current light document on another engine: the same bytes, cookies and storage, then the same steps,
 * with requests answered from the journal. Without a `reason` it is a restart on the same engine.
 */
export async function move(
  tab: Tab,
  to: 'dom' | 'browser',
  reason: string | undefined,
  signal: AbortSignal,
): Promise<Moved> {
  const { state } = tab;
  const { document: old, ids, light, certain } = tab.current as Loaded;
  const { fetched, host } = light as NonNullable<Loaded['light']>;
  const { journal } = host;
  host.hold();
  try {
    await (to === 'dom' ? state.context.dom() : attachChromium(tab));
  } catch (error) {
    if (!certain) host.release();
    return { obstacle: toLpError(error) };
  }
  const before = ids.used
    ? await within(
        LAST_LOOK_MS,
        old.snapshot().catch(() => undefined),
      )
    : undefined;
  if (signal.aborted && !certain) host.release();
  signal.throwIfAborted();

  const { dialogAnswer } = state;
  const replay = new JournalReplay(journal);
  tab.moving = { ids, replay };
  tab.current = undefined;
  state.replaying = true;
  try {
    await old.close();
    journal.rewind();
    host.cookies.rewind();
    if (reason) state.escalated(to, reason);
    if (to === 'dom') await openLight(tab, fetched, { engine: await state.context.dom(), journal, ids, replay });
    else await (await attachChromium(tab)).goto({ ...visitOf(fetched), replay }, signal);
    return { lastResult: await redo(tab, journal.steps, replay) };
  } catch (error) {
    throw replay.refusal ?? error;
  } finally {
    const rebuilt = tab.current as Loaded | undefined;
    const sameDocument = before && rebuilt?.ids === ids;
    ids.move(before, sameDocument ? await rebuilt.document.snapshot().catch(() => undefined) : undefined);
    replay.caughtUp();
    host.cookies.restore();
    state.replaying = false;
    state.dialogAnswer = dialogAnswer;
    tab.moving = undefined;
  }
}
