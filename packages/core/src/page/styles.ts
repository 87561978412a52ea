import { MalformedReplyError } from '@lp/net/transport';
import type { DocumentSource } from '@lp/web/engine/contract';
import { decodeResource } from '@lp/web/html/encoding';
import type { Snapshot } from '@lp/web/read/snapshot';
import type { ChromiumTab } from '../engines/browser/types.js';
import { MALFORMED_REPLY } from './evidence.js';
import type { Loaded } from './loaded.js';
import type { TabState } from './tab-state.js';

/** A cached response gives the same bytes each time, so pages of one site decode their stylesheets once. */
const decoded = new WeakMap<Uint8Array, string>();

/** Rejects only for a reply that Chromium may read and lp cannot. */
export async function loadSheet(
  url: string,
  documentUrl: string,
  source: DocumentSource,
  state: TabState,
): Promise<string | undefined> {
  const { isPrivate, encoding, url: topUrl } = source;
  if (state.context.network.skips(url, topUrl)) return undefined;
  const inherits = !documentUrl.startsWith('http');
  const { signal } = state;
  try {
    const framePrivate =
      documentUrl === topUrl || inherits || (isPrivate && (await state.context.network.isPrivate(documentUrl)));
    const initiator = { url: inherits ? topUrl : documentUrl, isPrivate: isPrivate && framePrivate };
    const response = await state.send({ url, kind: 'stylesheet', initiator, signal });
    const bytes = await response.bytes();
    const type = response.headers['content-type'];
    if (response.status >= 300 || type?.startsWith('text/html')) return undefined;
    if (!decoded.has(bytes)) decoded.set(bytes, await decodeResource(bytes, type, encoding));
    return decoded.get(bytes);
  } catch (error) {
    if (error instanceof MalformedReplyError) throw error;
    // A sheet that fails to load fails in Chrome too.
    return undefined;
  }
}

/** A snapshot that knows what is hidden. The light engines fetch stylesheets only for this. */
export async function styledSnapshot(loaded: Loaded, state: TabState): Promise<Snapshot> {
  if (!loaded.light) return (loaded.document as ChromiumTab).styledSnapshot();
  const { document } = loaded;
  const snapshot = (await document.styledSnapshot?.(true)) ?? (await document.snapshot());
  if (snapshot.styled) return snapshot;
  const { sheets, fetched, host } = loaded.light;
  const load = (url: string, documentUrl: string): Promise<string | undefined> => {
    const moveUp = (): undefined =>
      void host.emit({ type: 'signal', signal: { strength: 'certain', reason: MALFORMED_REPLY } });
    const sheet = sheets.get(url) ?? loadSheet(url, documentUrl, fetched.source, state).catch(moveUp);
    sheets.set(url, sheet);
    return sheet;
  };
  const { applyStyles } = await import('@lp/web/css/apply');
  if (await applyStyles(snapshot, load, state.viewport ?? state.context.viewport)) return snapshot;
  if (document.styledSnapshot) return (await document.styledSnapshot()) ?? snapshot;
  host.emit({ type: 'signal', signal: { strength: 'certain', reason: 'a container query decides what is shown' } });
  return snapshot;
}
