// The page process. It takes turns with lp: reads a batch of messages, runs the tasks that are due, and reports.
import { createContext, Script } from 'node:vm';
import { forgetSharedStyles } from '@lp/web/css/shared';
import type { ToChild } from '../protocol.js';
import { flush, listen, receiveUntil, send } from './channel.js';
import { closeModuleLoader, freezeBuiltIns } from './harden.js';
import { Page } from './page.js';
import { loadBundle, Realm } from './realm.js';
import { expectSheets } from './sheets.js';
import { sources } from './sources.js';

/** No task starts later than this into a turn, so that messages are read and pages take turns. */
const SLICE_MS = 25;
/** The first page in line runs for this long before it goes to the back. Most finish, so few are in memory at once. */
const QUANTUM_MS = 300;

const pages = new Map<number, Page>();
let turns = 0;
let scriptMs = 0;
let running: Page | undefined;

listen((message: ToChild, payload) => {
  if (message.type === 'turn') turns++;
  else if (message.type === 'drop') sources.delete(message.key);
  else if (message.type === 'forget') {
    forgetSharedStyles();
    expectSheets(false);
  } else if (message.type === 'boot') scriptMs = message.scriptMs;
  else if (message.type === 'open') pages.set(message.page, new Page(message.page, message.init, String(payload)));
  else {
    if (message.type === 'source' && payload) sources.set(message.key, { text: String(payload) });
    pages.get(message.page)?.receive(message, payload);
    if (message.type === 'close') pages.delete(message.page);
  }
});

function runPages(): void {
  const deadline = performance.now() + SLICE_MS;
  for (const page of [...pages.values()]) {
    if (page.wakeAt() > performance.now()) continue;
    if (running !== page) {
      running = page;
      send({ type: 'running', page: page.id });
      flush();
    }
    page.runUntil(deadline);
    if (page.hasUsedUp(QUANTUM_MS) && pages.delete(page.id)) pages.set(page.id, page);
    if (performance.now() >= deadline) return;
  }
}

// A script's timeout is the one way to stop JavaScript from within, and it covers all that the script calls.
const guard = new Script('runPages()');
const guardContext = createContext({ runPages });

function wakeIn(): number | null {
  let at = Number.POSITIVE_INFINITY;
  for (const page of pages.values()) at = Math.min(at, page.wakeAt());
  return at === Number.POSITIVE_INFINITY ? null : Math.max(0, at - performance.now());
}

function turn(): void {
  receiveUntil(() => turns > 0);
  const taken = turns;
  turns = 0;
  try {
    if (wakeIn() === 0) guard.runInContext(guardContext, { timeout: scriptMs + SLICE_MS, displayErrors: false });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    running?.fail('scriptMs');
  }
  if (running?.isClosed) running = undefined;
  send({ type: 'idle', turns: taken, wakeIn: wakeIn(), rss: process.memoryUsage.rss() });
  flush();
  // V8 finishes collections and compilations from the event loop.
  setImmediate(turn);
}

loadBundle();
closeModuleLoader();
freezeBuiltIns();
process.on('unhandledRejection', (reason, promise) => Realm.of(promise)?.rejected(promise, reason));
process.on('rejectionHandled', () => {});
setImmediate(turn);
