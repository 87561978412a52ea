// Writes a session's logs. Each line is one synchronous append, so a killed daemon loses at most the last.
import * as fs from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { messageOf, redactorFor, within } from '@lp/core/base';
import { isWrite, type RequestRecord } from '@lp/core/net';
import { dropHalfLine, LOGS } from '../store.js';
import type { ActionEntry, NetworkEntry } from './entries.js';

const MIB = 1024 * 1024;
const PREVIEW_LENGTH = 4096;
const BODY_BYTES = 10 * MIB;
/** Past this much in previews and files, bodies are left out. Past twice as much, so are reads. */
const NETWORK_BYTES = 200 * MIB;
const KEPT_SNAPSHOTS = 100;
const BODY_WAIT_MS = 5000;
const LOGGED_KINDS = new Set(['document', 'frame', 'fetch', 'xhr', 'eventsource']);
const TEXT_TYPE = /^$|^text\/|json|xml|javascript|urlencoded|graphql|^multipart\/form-data/;
const OWN_FILES = [...Object.values(LOGS), 'raw-network', 'snapshots'];

type Redact = (text: string) => string;

export class Logs {
  readonly #folder: string;
  readonly #warn: (text: string) => void;
  readonly #pending = new Set<Promise<void>>();
  #networkBytes = 0;
  #snapshots = 0;

  /** The logs of the last session of this name move to `previous`, unless nothing happened in it. */
  constructor(folder: string, warn: (text: string) => void) {
    this.#folder = folder;
    this.#warn = warn;
    const old = OWN_FILES.filter((name) => fs.existsSync(join(folder, name)));
    const previous = join(folder, 'previous');
    const isWorthKeeping = Boolean(fs.statSync(join(folder, LOGS.actions), { throwIfNoEntry: false })?.size);
    if (isWorthKeeping) {
      fs.rmSync(previous, { recursive: true, force: true });
      fs.mkdirSync(previous);
    }
    for (const name of old)
      if (isWorthKeeping) fs.renameSync(join(folder, name), join(previous, name));
      else fs.rmSync(join(folder, name), { recursive: true });
    for (const log of Object.values(LOGS)) fs.writeFileSync(join(folder, log), '', { mode: 0o600 });
  }

  #append(log: keyof typeof LOGS, entry: ActionEntry | NetworkEntry): number {
    const path = join(this.#folder, LOGS[log]);
    const line = `${JSON.stringify(entry)}\n`;
    try {
      fs.appendFileSync(path, line);
    } catch (error) {
      this.#warn(`A line of ${LOGS[log]} was lost: ${messageOf(error)}`);
      dropHalfLine(path);
    }
    return line.length;
  }

  /** The entry must be masked already. */
  action(entry: ActionEntry): void {
    this.#append('actions', entry);
  }

  request(request: RequestRecord, pageId: string, cookies: () => Promise<string[]>, mask: Redact): void {
    if (!isWrite(request.method) && (!LOGGED_KINDS.has(request.kind) || this.#networkBytes > 2 * NETWORK_BYTES)) return;
    const writing = this.#writeRequest(request, pageId, cookies, mask)
      .catch((error) => this.#warn(`A request was not logged: ${messageOf(error)}`))
      .finally(() => this.#pending.delete(writing));
    this.#pending.add(writing);
  }

  async #writeRequest(
    request: RequestRecord,
    pageId: string,
    cookies: () => Promise<string[]>,
    mask: Redact,
  ): Promise<void> {
    const { id, method, status, statusText, engine, error, requestHeaders, responseHeaders } = request;
    const contentType = responseHeaders?.['content-type'];
    const response = TEXT_TYPE.test(contentType ?? '') ? await within(BODY_WAIT_MS, request.responseBody()) : undefined;
    const redact = redactorFor(request, await cookies(), mask);
    const sent = request.requestBody
      ? this.#body(id, 'request', request.requestBody, requestHeaders['content-type'], redact.text)
      : { requestBodyOmittedReason: 'no-request-body' };
    const written = this.#append('network', {
      id,
      ts: new Date(request.startedAt).toISOString(),
      pageId,
      method,
      url: redact.text(request.url),
      resourceType: request.kind,
      ...{ status, statusText, contentType, engine, durationMs: Math.round(request.ms) },
      errorText: error && redact.text(error),
      requestHeaders: redact.headers(requestHeaders),
      responseHeaders: redact.headers(responseHeaders),
      ...sent,
      ...this.#body(id, 'response', response, contentType, redact.text),
    });
    this.#networkBytes += written;
  }

  #body(id: number, side: 'request' | 'response', bytes: Uint8Array | undefined, type = '', redact: Redact) {
    const fields = (values: Record<string, unknown>) =>
      Object.fromEntries(
        Object.entries({ Bytes: bytes?.length, ...values }).map(([name, value]) => [`${side}Body${name}`, value]),
      );
    if (!TEXT_TYPE.test(type)) return fields({ OmittedReason: 'binary-content-type' });
    if (!bytes) return fields({ OmittedReason: 'read-error' });
    if (bytes.length > BODY_BYTES) return fields({ OmittedReason: 'body-too-large' });
    if (this.#networkBytes > NETWORK_BYTES) return fields({ OmittedReason: 'log-full' });
    const text = redact(decoderFor(type).decode(bytes));
    if (text === '') return fields({ Preview: '', Truncated: false });
    const path = `raw-network/${String(id).padStart(6, '0')}.${side}.${/json|html/.exec(type)?.[0] ?? 'txt'}.gz`;
    const zipped = gzipSync(text, { level: 1 });
    this.#write(path, zipped);
    this.#networkBytes += zipped.length;
    return fields({ Preview: text.slice(0, PREVIEW_LENGTH), Truncated: text.length > PREVIEW_LENGTH, Path: path });
  }

  #write(name: string, data: string | Uint8Array): string {
    const path = join(this.#folder, name);
    fs.mkdirSync(join(path, '..'), { recursive: true });
    fs.writeFileSync(`${path}.tmp`, data);
    fs.renameSync(`${path}.tmp`, path);
    return path;
  }

  /** Returns the paths of the files. */
  snapshot(tree: string, png?: Uint8Array): { path: string; screenshot?: string } {
    const number = ++this.#snapshots;
    fs.rmSync(join(this.#folder, 'snapshots', String(number - KEPT_SNAPSHOTS)), { recursive: true, force: true });
    return {
      path: this.#write(`snapshots/${number}/tree.txt`, tree),
      screenshot: png && this.#write(`snapshots/${number}/page.png`, png),
    };
  }

  /** Resolves when the requests that have ended are in the log, or after `ms`. */
  async flushed(ms: number): Promise<void> {
    if (this.#pending.size > 0) await within(ms, Promise.all(this.#pending));
  }
}

function decoderFor(type: string): TextDecoder {
  try {
    return new TextDecoder(/charset="?([\w-]+)/i.exec(type)?.[1]);
  } catch {
    return new TextDecoder();
  }
}
