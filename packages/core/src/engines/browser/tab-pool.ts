import { availableParallelism } from 'node:os';
import { withoutFragment } from '@lp/net/url';
import type { Channel } from './channel.js';

/** More tabs than this only compete for the cores, unless they are waiting for the network. */
const EAGER_TABS = Math.max(4, availableParallelism() + 2);
/** When no tab has come free for this long, they are waiting, and more are opened. */
const PATIENCE_MS = 1000;
const IDLE_MS = 5000;

interface Waiter {
  url: string;
  take(channel: Channel | Promise<Channel>): void;
}

/** Lends tabs to pages that are read once. A used tab has a warm process and cache, and costs a fraction of a new one. */
export class TabPool {
  readonly #open: () => Promise<Channel>;
  readonly #idle = new Map<Channel, NodeJS.Timeout>();
  readonly #waiting: Waiter[] = [];
  #lent = 0;
  #patience: NodeJS.Timeout | undefined;

  constructor(open: () => Promise<Channel>) {
    this.#open = open;
  }

  /** A tab that is about to go to `url`. */
  borrow(url: string): Promise<Channel> {
    return new Promise((take) => {
      this.#waiting.push({ url, take });
      this.#lend(EAGER_TABS);
    });
  }

  /** Without a channel, the tab was closed. */
  giveBack(channel?: Channel): void {
    this.#lent--;
    if (channel) this.#idle.set(channel, setTimeout(() => this.#discard(channel), IDLE_MS).unref());
    clearTimeout(this.#patience);
    this.#patience = undefined;
    this.#lend(EAGER_TABS);
  }

  /** Chromium has gone, so each waiter is to find that out now. */
  drain(): void {
    this.#lend(Number.POSITIVE_INFINITY);
  }

  #discard(channel: Channel): void {
    this.#idle.delete(channel);
    channel.page.close().catch(() => {});
  }

  #takeIdle(url: string): Channel | undefined {
    // Going to the same URL would only scroll to its fragment.
    const fits = ({ page }: Channel) => !page.isClosed() && withoutFragment(page.url()) !== withoutFragment(url);
    const channel = [...this.#idle.keys()].findLast(fits);
    if (!channel) return undefined;
    clearTimeout(this.#idle.get(channel));
    this.#idle.delete(channel);
    return channel;
  }

  #lend(most: number): void {
    for (let [waiter] = this.#waiting; waiter; [waiter] = this.#waiting) {
      const idle = this.#takeIdle(waiter.url);
      if (!idle && this.#lent >= most) break;
      this.#waiting.shift();
      this.#lent++;
      waiter.take(idle ?? this.#openOne());
    }
    if (this.#waiting.length === 0) return;
    this.#patience ??= setTimeout(() => {
      this.#patience = undefined;
      this.#lend(this.#lent + Math.ceil(this.#lent / 2));
    }, PATIENCE_MS).unref();
  }

  #openOne(): Promise<Channel> {
    return this.#open().catch((error) => {
      this.#lent--;
      throw error;
    });
  }
}
