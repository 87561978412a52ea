import type { EventEmitter } from 'node:events';
import { sleep } from '@lp/base/time';
import type { CDPSession, Page } from 'playwright-core';

/** A tab of Chromium, as lp reaches it. It can serve one `Tab` after another. */
export interface Channel {
  page: Page;
  session: CDPSession;
  /** Of its main frame, which is also the id of its target. */
  frameId: string;
}

/** Returns a function that removes the listeners that are added from now on, and leaves Playwright's own. */
export function listenersFromNow({ page, session }: Channel): () => void {
  const emitters = [page, session] as unknown as EventEmitter[];
  const listenersOf = (emitter: EventEmitter) =>
    emitter.eventNames().flatMap((name) => emitter.listeners(name).map((listener) => ({ name, listener })));
  const before = new Set(emitters.flatMap(listenersOf).map(({ listener }) => listener));
  return () => {
    for (const emitter of emitters)
      for (const { name, listener } of listenersOf(emitter))
        if (!before.has(listener)) emitter.off(name, listener as () => void);
  };
}

const COMMIT_MS = 2000;
const RETRY_MS = 20;

/** For a moment after a commit, Chromium refuses what concerns the tab's history. Undefined if it goes on refusing. */
export async function onceCommitted<Result>(send: () => Promise<Result>): Promise<Result | undefined> {
  for (const end = Date.now() + COMMIT_MS; Date.now() < end; await sleep(RETRY_MS)) {
    const result = await send().catch(() => undefined);
    if (result) return result;
  }
  return undefined;
}
