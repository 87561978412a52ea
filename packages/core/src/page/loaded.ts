import type { HeaderMap } from '@lp/net/types';
import type { DocumentSource, EngineDocument } from '@lp/web/engine/contract';
import type { LightHost } from './light-host.js';
import type { NodeIds } from './node-ids.js';
import type { JournalReplay } from './replay.js';

/** A document as the light engines fetched it. */
export interface Fetched {
  source: DocumentSource;
  bytes: Uint8Array;
  /** Of the last hop. */
  method: string;
}

/** The document that a tab shows, and what lp has learned about it. */
export interface Loaded {
  document: EngineDocument;
  status: number;
  headers: HeaderMap;
  ids: NodeIds;
  /** Absent once it is in Chromium. */
  light?: { fetched: Fetched; host: LightHost; sheets: Map<string, Promise<string | undefined>> };
  /** Set when it was rebuilt from another engine's journal. */
  replay?: JournalReplay;
  /** The reason of the first weaker signal, or of a script error. */
  suspect?: string;
}
