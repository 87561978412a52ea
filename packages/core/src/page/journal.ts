import type { NetRequest, NetResponse } from '@lp/net/types';
import type { EngineDocument } from '@lp/web/engine/contract';

/** Older reads are dropped past these sizes, and fetched again if the page moves. Writes are all kept. */
const READ_BYTES = 64 * 1024 * 1024;
const READ_COUNT = 2000;

/** Something that the caller did to a document, in a form that any engine can do again. */
export type Step = (document: EngineDocument) => Promise<unknown>;

export interface Read {
  url: string;
  response: NetResponse;
  body: Uint8Array;
}

export interface Write {
  request: NetRequest;
  /** Absent when the write was held back, and so never reached the server. */
  response?: Promise<NetResponse>;
}

/** All that happened to one document on the light engines, so that another engine can rebuild it. */
export class Journal {
  readonly steps: Step[] = [];
  readonly reads: Read[] = [];
  writes: Write[] = [];
  openedPopup = false;
  #undo: (() => void)[] = [];
  #readBytes = 0;

  addRead(read: Read): void {
    this.reads.push(read);
    this.#readBytes += read.body.length;
    while (this.#readBytes > READ_BYTES || this.reads.length > READ_COUNT)
      this.#readBytes -= (this.reads.shift() as Read).body.length;
  }

  /** Notes how to take back a script's change to a cookie or to storage. */
  onRewind(undo: () => void): void {
    this.#undo.push(undo);
  }

  /** Puts cookies and storage back as the document found them, since its scripts will run again. */
  rewind(): void {
    for (const undo of this.#undo.reverse()) undo();
    this.#undo = [];
    // What was held back never happened. The new engine will ask for it again if it should.
    this.writes = this.writes.filter(({ response }) => response);
  }
}
