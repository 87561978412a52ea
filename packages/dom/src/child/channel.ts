// The process's two pipes. Both block: it has nothing to do unless lp says so, and it ends when lp's end closes.
import { readSync, writeSync } from 'node:fs';
import { encodeMessage, MessageReader, type Payload } from '../framing.js';
import type { FromChild, ToChild } from '../protocol.js';

const FLUSH_BYTES = 1 << 20;

const reader = new MessageReader<ToChild>();
const inbox = Buffer.allocUnsafe(1 << 18);
let outbox: Buffer[] = [];
let outboxBytes = 0;
let deliver: (message: ToChild, payload: Buffer | undefined) => void;

/** `listener` must only queue work, since it is also called while a page's script waits for an answer. */
export function listen(listener: typeof deliver): void {
  deliver = listener;
}

function retried(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code !== 'EAGAIN' && code !== 'EINTR') process.exit(0);
    }
  }
}

export function send(message: FromChild, payload?: Payload): void {
  const frame = encodeMessage(message, payload);
  outbox.push(frame);
  outboxBytes += frame.length;
  if (outboxBytes > FLUSH_BYTES) flush();
}

export function flush(): void {
  const bytes = outbox.length === 1 ? (outbox[0] as Buffer) : Buffer.concat(outbox);
  outbox = [];
  outboxBytes = 0;
  for (let at = 0; at < bytes.length; ) at += retried(() => writeSync(1, bytes, at));
}

/** Throws unless there is room on the stack, so that a page cannot make a message break off halfway. */
function reserveStack(frames: number): number {
  return frames && reserveStack(frames - 1) + 1;
}

export function receiveUntil(isDone: () => boolean): void {
  reserveStack(200);
  flush();
  while (!isDone()) {
    const length = retried(() => readSync(0, inbox, 0, inbox.length, null));
    if (length === 0) process.exit(0);
    reader.push(Buffer.from(inbox.subarray(0, length)), deliver);
  }
}
