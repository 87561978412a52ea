// Counts the work that a page in Chromium has left. These functions are sent as source text, like those of in-page.ts.
import type { READINESS } from '@lp/web/engine/readiness';

export interface TimerWork {
  /** How many timers and frame callbacks still hold up readiness. */
  count(): number;
  /** Whether any is due within `READINESS.patienceMs`. */
  isAnySet(): boolean;
  /** Cancels every timer, and lets no other be set. */
  stopAll(): void;
}

export function trackTimers(rule: typeof READINESS): TimerWork {
  type Chain = { idle: number; since: number; changes: number; news: number };
  const now = performance.now.bind(performance);
  const pending = new Map<string, Chain>();
  /** When each long timer is next due. An interval always is. */
  const long = new Map<string, number>();
  let isStopped = false;
  let changes = 0;
  /** Counts the ends of other work, which a chain that is polling may have been waiting for. */
  let news = 0;
  new PerformanceObserver(() => news++).observe({ type: 'resource' });
  /** What a user does is news to every poll, however old. */
  let actedAt = 0;
  const noteAction = ({ isTrusted }: Event): void => {
    if (!isTrusted) return;
    news++;
    actedAt = now();
  };
  for (const type of ['click', 'keyup', 'input', 'popstate', 'hashchange']) addEventListener(type, noteAction, true);
  let running: Chain | undefined;
  let runningUntil = 0;
  // A fade or a slide changes only styles, but it ends with its element shown or hidden.
  const counts = ({ type, target }: MutationRecord): boolean =>
    type !== 'attributes' || /opacity: 0\.|overflow: hidden/.test((target as Element).getAttribute('style') ?? '');
  const observer = new MutationObserver((records) => {
    if (records.some(counts)) changes++;
  });
  const observe = (): void => {
    changes++;
    observer.observe(document, { subtree: true, childList: true, characterData: true, attributeFilter: ['style'] });
  };
  // A record for each node that the parser makes would cost more than the parsing.
  if (document.readyState === 'loading') document.addEventListener('readystatechange', observe, { once: true });
  else observe();

  const wrap = (
    set: 'setTimeout' | 'setInterval' | 'requestAnimationFrame' | 'requestIdleCallback',
    group: string,
  ): void => {
    window[set] = new Proxy(window[set], {
      apply(schedule, _self, [callback, ...rest]) {
        if (isStopped) return 0;
        const delay = Number(rest[0]);
        if (typeof callback !== 'function' || delay > rule.shortTimerMs) {
          const id: number = Reflect.apply(schedule, window, [callback, ...rest]);
          if (delay < rule.patienceMs) long.set(group + id, set === 'setInterval' ? Infinity : now() + delay);
          return id;
        }
        const chain = running && now() < runningUntil ? { ...running } : { idle: 0, since: now(), changes, news };
        const run = (...args: unknown[]): void => {
          if (isStopped) return;
          if (set !== 'setInterval') pending.delete(group + id);
          if (!chain.idle) news++;
          chain.news = news;
          chain.idle = chain.changes === changes ? chain.idle + 1 : 1;
          chain.changes = changes;
          running = chain;
          runningUntil = Number.POSITIVE_INFINITY;
          try {
            callback.apply(window, args);
          } finally {
            // What promise callbacks schedule just after this belongs to the same chain.
            runningUntil = now() + 2;
          }
        };
        const id: number = Reflect.apply(schedule, window, [run, ...rest]);
        pending.set(group + id, chain);
        return id;
      },
    }) as never;
  };
  const wrapClear = (
    clear: 'clearTimeout' | 'clearInterval' | 'cancelAnimationFrame' | 'cancelIdleCallback',
    group: string,
  ): void => {
    window[clear] = new Proxy(window[clear], {
      apply(cancel, _self, args) {
        pending.delete(group + args[0]);
        long.delete(group + args[0]);
        return Reflect.apply(cancel, window, args);
      },
    }) as never;
  };
  wrap('setTimeout', 'timer');
  wrap('setInterval', 'timer');
  wrap('requestAnimationFrame', 'frame');
  wrap('requestIdleCallback', 'idle');
  wrapClear('cancelIdleCallback', 'idle');
  wrapClear('clearTimeout', 'timer');
  wrapClear('clearInterval', 'timer');
  wrapClear('cancelAnimationFrame', 'frame');

  const isAnySet = (): boolean => {
    for (const [id, due] of long) if (due + rule.shortTimerMs < now()) long.delete(id);
    return pending.size + long.size > 0;
  };
  const count = (): number => {
    let count = 0;
    for (const chain of pending.values())
      if (
        !chain.idle ||
        (chain.news !== news && now() - Math.max(chain.since, actedAt) < rule.taskMs) ||
        ((chain.idle < rule.idleChain || chain.changes !== changes) && now() - chain.since < rule.busyChainMs)
      )
        count++;
    return count;
  };
  const stopAll = (): void => {
    isStopped = true;
    for (let id = Number(setTimeout(() => {})); id > 0; id--) clearTimeout(id);
  };
  return { count, isAnySet, stopAll };
}

/** Work that ends in an event or a promise: databases, workers, sockets, decoding and short animations. */
export function trackTasks(rule: typeof READINESS): () => number {
  const now = performance.now.bind(performance);
  const animationsOf = document.getAnimations.bind(document);
  const open = new Map<object, number>();

  /** Counts something until one of its events, and for `ms` at most. */
  const until = (target: EventTarget, ms: number, ...events: string[]): void => {
    const ended = (): boolean => open.delete(ended);
    open.set(ended, now() + ms);
    for (const type of events) target.addEventListener(type, ended, { once: true });
  };
  const watchCalls = (owner: object | undefined, names: string, watch: (result: never, self: never) => void): void => {
    for (const name of names.split(' ')) {
      const native = owner && Reflect.get(owner, name);
      if (!native) continue;
      const watched = (result: unknown, self?: unknown): object => {
        watch(result as never, self as never);
        return result as object;
      };
      const traps: ProxyHandler<never> = {
        apply: (target, self, args) => watched(Reflect.apply(target, self, args), self),
        construct: (target, args, newTarget) => watched(Reflect.construct(target, args, newTarget)),
      };
      Reflect.set(owner, name, new Proxy(native, traps));
    }
  };
  const settled = (promise: Promise<unknown>): void => {
    open.set(promise, now() + rule.taskMs);
    const done = (): boolean => open.delete(promise);
    promise.then(done, done);
  };
  // A worker or a socket may never answer, so its first message is given less time than a request.
  const answered = (peer: EventTarget): void => until(peer, rule.busyChainMs, 'message', 'error', 'close');

  watchCalls(IDBFactory.prototype, 'open', (request) => until(request, rule.taskMs, 'success', 'error'));
  watchCalls(IDBDatabase.prototype, 'transaction', (work) => until(work, rule.taskMs, 'complete', 'abort'));
  watchCalls(FileReader.prototype, 'readAsText readAsDataURL readAsArrayBuffer', (_, reader) =>
    until(reader, rule.taskMs, 'loadend'),
  );
  watchCalls(Worker.prototype, 'postMessage', (_, worker) => answered(worker));
  watchCalls(WebSocket.prototype, 'send', (_, socket) => answered(socket));
  watchCalls(window, 'Worker WebSocket', answered);
  watchCalls(window, 'SharedWorker', ({ port }: SharedWorker) => until(port, rule.shortTimerMs, 'message'));
  // Schedulers, React's among them, post a message to themselves to get a task.
  const peers = new WeakMap<MessagePort, MessagePort>();
  watchCalls(window, 'MessageChannel', ({ port1, port2 }: MessageChannel) => peers.set(port1, port2).set(port2, port1));
  watchCalls(MessagePort.prototype, 'postMessage', (_, port) => {
    const peer = peers.get(port);
    if (peer) until(peer, rule.busyChainMs, 'message');
  });
  watchCalls(window, 'createImageBitmap', settled);
  watchCalls(
    window.SubtleCrypto?.prototype,
    'digest encrypt decrypt sign verify generateKey importKey deriveKey deriveBits',
    settled,
  );
  watchCalls(WebAssembly, 'compile instantiate compileStreaming instantiateStreaming', settled);
  watchCalls(window.CacheStorage?.prototype, 'open match keys', settled);
  watchCalls(window.Cache?.prototype, 'match put keys', settled);
  watchCalls(HTMLImageElement.prototype, 'decode', settled);

  return () => {
    for (const [work, end] of open) if (now() > end) open.delete(work);
    const ending = animationsOf().filter(
      ({ playState, effect }) =>
        playState === 'running' && Number(effect?.getComputedTiming().endTime) <= rule.shortTimerMs,
    );
    return open.size + ending.length;
  };
}

/** Gives the URLs of the latest responses whose body the page has asked for. */
export function trackBodies(): () => string[] {
  const KEPT = 100;
  const urls: string[] = [];
  const { prototype } = Response;
  for (const name of ['arrayBuffer', 'blob', 'body', 'bytes', 'clone', 'formData', 'json', 'text']) {
    const member = Object.getOwnPropertyDescriptor(prototype, name);
    if (!member) continue;
    const watched = new Proxy(member.get ?? member.value, {
      apply(native, response, args) {
        if (urls.push(response?.url) > KEPT) urls.shift();
        return Reflect.apply(native, response, args);
      },
    });
    Object.defineProperty(prototype, name, member.get ? { get: watched } : { value: watched });
  }
  return () => urls;
}
