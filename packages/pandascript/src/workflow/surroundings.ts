// What surrounds a user's Playwright code, in `lp exec` and in a workflow.
import { AsyncLocalStorage } from 'node:async_hooks';
import { Console } from 'node:console';
import { Writable } from 'node:stream';
import { LpError } from '@lp/core/base';
import { isWrite } from '@lp/core/net';
import type { APIRequestContext, BrowserContext } from 'playwright-core';

export interface Surroundings {
  /** Gets what is logged with `console`. */
  print(text: string): void;
  /** Makes `fetch` refuse writes. */
  readOnly?: boolean;
}

const own = new AsyncLocalStorage<Surroundings>();
const active: Surroundings[] = [];
let isInstalled = false;

function replaceGlobals(): void {
  const stream = new Writable({
    write(chunk, _encoding, done) {
      // An event listener runs outside the code that added it, and most likely belongs to the newest.
      const { print = (text: string) => process.stderr.write(text) } = own.getStore() ?? active.at(-1) ?? {};
      print(String(chunk));
      done();
    },
  });
  globalThis.console = new Console(stream);
  const send = fetch;
  globalThis.fetch = async (target, init) => {
    if (own.getStore()?.readOnly) refuseWrite(init?.method ?? (target instanceof Request ? target.method : undefined));
    return send(target, init);
  };
  isInstalled = true;
}

/** Runs a user's code. Several may run at once, as under `lp test`. */
export async function surrounded<T>(surroundings: Surroundings, work: () => Promise<T>): Promise<T> {
  if (!isInstalled) replaceGlobals();
  active.push(surroundings);
  try {
    return await own.run(surroundings, work);
  } finally {
    active.splice(active.indexOf(surroundings), 1);
  }
}

function refuseWrite(method = 'GET'): void {
  if (!isWrite(method.toUpperCase())) return;
  throw new LpError('read_only', `A ${method.toUpperCase()} request was refused, as this browser is read-only.`, {
    hint: 'Leave out --read-only to allow writes.',
  });
}

const guarded = new WeakSet<object>();

/** The browser's guard does not see the requests of `page.request`, which Node makes. */
export function refuseNodeWrites({ request }: BrowserContext): void {
  if (guarded.has(request)) return;
  guarded.add(request);
  const send: APIRequestContext['fetch'] = request.fetch.bind(request);
  request.fetch = async (target, options) => {
    refuseWrite(options?.method ?? (typeof target === 'string' ? undefined : target.method()));
    return send(target, options);
  };
}
