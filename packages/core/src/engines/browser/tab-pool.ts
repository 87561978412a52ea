import { availableParallelism, cpus } from 'node:os';
import { withoutFragment } from '@lp/net/url';
import type { Channel } from './channel.js';

/** More tabs than this only compete for the cores, unless they are waiting for the network. */
const EAGER_TABS = Math.max(4, availableParallelism() + 2);
/**
 * While pages wait for a tab, the cores are looked at this often. If they were idle for this share of it, more tabs
 * open. If they were not, and tabs keep coming free, fewer are used.
 */
const LOOK_MS = 500;
const IDLE_SHARE = 0.25;
/** However busy the machine is, a page does not wait longer than this behind tabs that never come free. */
const STUCK_MS = 5000;
const IDLE_MS = 5000;

const idleMsPerCore = (): number => cpus().reduce((sum, { times }) => sum + times.idle, 0) / cpus().length;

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
  #lentAt = 0;
  #most = EAGER_TABS;
  #look: NodeJS.Timeout | undefined;

  constructor(open: () => Promise<Channel>) {
    this.#open = open;
  }

  /** A tab that is about to go to `url`. */
  borrow(url: string): Promise<Channel> {
    return new Promise((take) => {
      this.#waiting.push({ url, take });
      this.#lend(this.#most);
    });
  }

  /** Without a channel, the tab was closed. */
  giveBack(channel?: Channel): void {
    this.#lent--;
    if (channel) this.#idle.set(channel, setTimeout(() => this.#discard(channel), IDLE_MS).unref());
    this.#lend(this.#most);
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
    for (const { url, take } of this.#waiting.splice(0, Math.max(0, most - this.#lent))) {
      this.#lent++;
      this.#lentAt = Date.now();
      take(this.#takeIdle(url) ?? this.#openOne());
    }
    if (this.#waiting.length === 0 || this.#look) return;
    const idleBefore = idleMsPerCore();
    this.#look = setTimeout(() => {
      this.#look = undefined;
      const hasRoom = idleMsPerCore() - idleBefore > LOOK_MS * IDLE_SHARE;
      if (this.#waiting.length > 0 && hasRoom) this.#most += Math.ceil(this.#most / 2);
      else if (Date.now() - this.#lentAt > STUCK_MS) this.#most++;
      else if (this.#most > EAGER_TABS && Date.now() - this.#lentAt < LOOK_MS) this.#most--;
      this.#lend(this.#most);
    }, LOOK_MS).unref();
  }

  #openOne(): Promise<Channel> {
    return this.#open().catch((error) => {
      this.#lent--;
      throw error;
    });
  }
}
