// What a recording hears: the context's tool calls, and what scripts add that is no tool call.
import type { ToolContext, ToolStep } from '@lp/core/tools';
import type { Call } from '../lp/calls.js';

export type Recorded = Call | { comment: string };

/** Gets each call, after the comment that heads it if there is one. */
type Listener = (items: Recorded[], source?: ToolStep) => unknown;

interface Feed {
  listeners: Set<Listener>;
  heading?: string;
}

const feeds = new WeakMap<ToolContext, Feed & { stop?: () => void }>();

/** Tells every recording of this context about a call. */
export async function announce(context: ToolContext, { tool, args }: Call, source?: ToolStep): Promise<void> {
  const feed = feeds.get(context);
  if (!feed) return;
  const { heading } = feed;
  const needsNone = heading === undefined || (tool === 'sentence' && heading === args.text);
  const items: Recorded[] = needsNone ? [{ tool, args }] : [{ comment: heading }, { tool, args }];
  feed.heading = undefined;
  for (const listener of feed.listeners) await listener(items, source);
}

/** Returns a function that stops the listening. */
export function listen(context: ToolContext, listener: Listener): () => void {
  const feed = feeds.get(context) ?? { listeners: new Set<Listener>() };
  feeds.set(context, feed);
  feed.stop ??= context.onStep((step) => announce(context, step, step));
  feed.listeners.add(listener);
  return () => {
    if (!feed.listeners.delete(listener) || feed.listeners.size > 0) return;
    feed.stop?.();
    feeds.delete(context);
  };
}

/** Heads the calls that `work` makes with a comment. If it makes none, no comment is recorded. */
export async function underComment<T>(context: ToolContext, text: string, work: () => Promise<T>): Promise<T> {
  const feed = feeds.get(context);
  if (!feed || feed.heading !== undefined) return work();
  feed.heading = text;
  try {
    return await work();
  } finally {
    feed.heading = undefined;
  }
}
