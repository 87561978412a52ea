import { type LpError, toLpError } from '@lp/base/errors';
import { within } from '@lp/base/time';
import { attachChromium, visitOf } from './in-chromium.js';
import type { Loaded } from './loaded.js';
import { openLight } from './navigate.js';
import { Redo, type RedoOptions } from './redo.js';
import { JournalReplay } from './replay.js';
import type { Tab } from './tab.js';

/** A page that has stopped answering must not hold up its own replacement. */
const LAST_LOOK_MS = 2000;

export interface MoveOrder extends RedoOptions {
  to: 'dom' | 'browser';
  /** Without one it is a restart on the same engine. */
  reason: string | undefined;
  signal: AbortSignal;
}

export interface Moved {
  /** Why the page stayed where it was. */
  obstacle?: LpError;
  /** How the last step ended on the new engine. */
  lastStep?: PromiseSettledResult<unknown>;
}

/** Waits for the task that is running to end and be journaled. Gives the page as it is then, if its node ids are in use. */
async function lastLook({ document, ids }: Loaded) {
  const look = ids.used ? document.snapshot() : document.nextChange(0).then(() => undefined);
  return within(
    LAST_LOOK_MS,
    look.catch(() => undefined),
  );
}

/** Rebuilds the current light document on another engine: the same bytes, cookies and storage, and then its journal. */
export async function move(tab: Tab, { to, reason, signal, ...options }: MoveOrder): Promise<Moved> {
  const { state } = tab;
  const old = tab.current as Loaded;
  const { ids } = old;
  const { fetched, host } = old.light as NonNullable<Loaded['light']>;
  const { journal } = host;
  const stay = (): void => void (tab.isSound(old) && host.release());
  host.hold();
  try {
    await (to === 'dom' ? state.context.dom() : state.context.chromium());
  } catch (error) {
    stay();
    return { obstacle: toLpError(error) };
  }
  const before = await lastLook(old);
  if (signal.aborted) stay();
  signal.throwIfAborted();

  const { dialogAnswer } = state;
  const replay = new JournalReplay(
    journal,
    fetched.source.url,
    (error) => tab.current?.replay === replay && tab.breakDown(error),
  );
  tab.handOver({ ids, replay });
  state.replaying = true;
  try {
    await old.document.close();
    journal.rewind();
    host.cookies.rewind();
    if (reason) state.escalated(to, reason);
    if (to === 'dom') await openLight(tab, fetched, { engine: await state.context.dom(), journal, ids, replay });
    else await (await attachChromium(tab, fetched.source.url)).goto({ ...visitOf(fetched), replay }, signal);
    const lastStep = tab.current && (await new Redo(tab, tab.current, replay).run(options));
    if (lastStep?.status === 'rejected' && !options.isInStep) throw lastStep.reason;
    return { lastStep };
  } catch (error) {
    // What is left is half a page, which must not be read as if it were the whole.
    if (tab.current?.ids !== ids) throw error;
    tab.breakDown(toLpError(error));
    return {};
  } finally {
    const rebuilt = tab.current;
    const sameDocument = before && rebuilt?.ids === ids;
    ids.move(before, sameDocument ? await rebuilt.document.snapshot().catch(() => undefined) : undefined);
    await replay.caughtUp();
    host.cookies.restore();
    state.replaying = false;
    state.dialogAnswer = dialogAnswer;
  }
}
