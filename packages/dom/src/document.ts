// lp's side of one page in a page process.
import { LpError, toLpError } from '@lp/base/errors';
import { limitError } from '@lp/base/limits';
import type {
  Action,
  DocumentHost,
  DocumentSource,
  EngineDocument,
  EvaluateResult,
  Settled,
} from '@lp/web/engine/contract';
import { snapshotFromWire } from '@lp/web/engine/from-wire';
import type { Snapshot } from '@lp/web/read/snapshot';
import type { Payload } from './framing.js';
import { documentInit, Gateway, navigationRequest } from './gateway.js';
import type { PageProcess, Tenant } from './page-process.js';
import type { Claim, Command, Failure, FromPage, Question, SnapshotStyles, ToPage, WireAction } from './protocol.js';

const STATES = ['loading', 'domcontentloaded', 'load'] as const;
const PAGE_EVENTS = new Set(['signal', 'console', 'pageerror', 'warning', 'close']);
const LIMITS_OF_PAGE = new Set(['scriptMs', 'domNodes', 'domDepth']);

interface Pending {
  /** A wait ends early when the page asks to leave. */
  isWait: boolean;
  resolve(value: unknown): void;
  reject(error: LpError): void;
}

function toWire(action: Action): WireAction {
  if (!('files' in action)) return action;
  return {
    ...action,
    files: action.files.map((file) => ({ ...file, bytes: Buffer.from(file.bytes).toString('latin1') })),
  };
}

function errorOf({ code, message }: Failure, url: string): LpError {
  if (code === 'stale_node')
    return new LpError(code, 'The element is no longer in the page.', { hint: 'Find it again.', url });
  if (code === 'not_actionable')
    return new LpError(code, `The element cannot be used: ${message}.`, {
      hint: 'Close what covers it, wait until the page shows it, or choose another element.',
      url,
    });
  return new LpError('evaluate_failed', String(message), { hint: 'Fix the script, or wait for what it reads.', url });
}

export class DomDocument implements EngineDocument, Tenant {
  readonly engine = 'dom';
  url: string;

  readonly #process: PageProcess;
  readonly #host: DocumentHost;
  readonly #page: number;
  readonly #gateway: Gateway;
  /** Commands by their number, and waits for a load state by the negative of theirs. */
  readonly #pending = new Map<number, Pending & { state?: number }>();
  #lastCommand = 0;
  #state = 0;

  /** Decoded when it is first read. */
  #hasStyles = false;
  #snapshot: Buffer | Snapshot | undefined;
  #isStale = true;
  /** The last answer to `settle`, while no task has run since. */
  #settled: Settled | undefined;
  #crash: LpError | undefined;
  #awaitsLeave = false;
  #isClosed = false;

  constructor(process: PageProcess, source: DocumentSource, host: DocumentHost) {
    const { userAgent, viewport, limits, hasOpener = false, windowName = '', historyLength = 1, ownHistory } = host;
    const tab = { hasOpener, name: windowName, entriesBefore: historyLength, ownHistory };
    this.url = source.url;
    this.#process = process;
    this.#host = host;
    this.#page = process.admit(this);
    this.#gateway = new Gateway(source, host, process.sources, (message, payload) => this.#send(message, payload));
    this.#send(
      {
        type: 'open',
        init: { document: documentInit(source), tab, userAgent, viewport, limits, prelude: host.prelude },
      },
      source.html,
    );
  }

  /** The process keeps every script that it is sent, also for a page that has closed, so those go out regardless. */
  #send(message: ToPage, payload?: Payload): void {
    if (!this.#isClosed || message.type === 'source') this.#process.send({ ...message, page: this.#page }, payload);
  }

  #wait<Value>(id: number, isWait: boolean, state?: number): Promise<Value | undefined> {
    if (this.#crash) return Promise.reject(this.#crash);
    if (this.#isClosed) return isWait ? Promise.resolve(undefined) : Promise.reject(this.#closedError());
    return new Promise((resolve, reject) => {
      this.#pending.set(id, { isWait, state, resolve: resolve as Pending['resolve'], reject });
    });
  }

  #command<Value>(command: Command): Promise<Value | undefined> {
    const id = ++this.#lastCommand;
    this.#send({ type: 'command', id, command });
    return this.#wait(id, command.name === 'settle' || command.name === 'nextChange');
  }

  #closedError(): LpError {
    return new LpError('closed', `${this.url} has been closed.`, { hint: 'Load the page again.', url: this.url });
  }

  async reached(name: 'domcontentloaded' | 'load'): Promise<void> {
    const state = STATES.indexOf(name);
    if (this.#crash || state > this.#state) await this.#wait(-++this.#lastCommand, true, state);
  }

  async settle(): Promise<Settled> {
    if (this.#settled && !this.#crash) return this.#settled;
    const settled = await this.#command<Settled>({ name: 'settle' });
    if (!this.#isStale) this.#settled = settled;
    return settled ?? { openRequests: [] };
  }

  async snapshot(): Promise<Snapshot> {
    if (this.#isStale || this.#crash) await this.#command({ name: 'snapshot' });
    return this.#lastSnapshot();
  }

  async styledSnapshot(onlyIfReady = false): Promise<Snapshot | undefined> {
    const known = await this.snapshot();
    if (onlyIfReady && (known.styled || !this.#hasStyles)) return undefined;
    // The reply comes right after the snapshot that it belongs to.
    const styles = await this.#command<SnapshotStyles>({ name: 'styles' });
    const snapshot = this.#lastSnapshot();
    for (const [style, handles] of styles ?? [])
      for (const handle of handles) {
        const node = snapshot.nodeOf(handle);
        if (node?.type === 'tag') node.live = { ...node.live, style };
      }
    snapshot.styled = styles !== undefined;
    return snapshot;
  }

  #lastSnapshot(): Snapshot {
    if (this.#snapshot && !Buffer.isBuffer(this.#snapshot)) return this.#snapshot;
    try {
      this.#snapshot = snapshotFromWire(JSON.parse(String(this.#snapshot)), this.#host.limits);
    } catch (error) {
      if (error instanceof LpError) throw error;
      this.#host.emit({ type: 'signal', signal: { strength: 'certain', reason: 'the page made itself unreadable' } });
      this.#snapshot = snapshotFromWire([[-1, 0, '#document', { url: this.url }]]);
    }
    return this.#snapshot;
  }

  async nextChange(ms: number): Promise<boolean> {
    return (await this.#command<boolean>({ name: 'nextChange', ms })) ?? !this.#isClosed;
  }

  async act(action: Action): Promise<void> {
    this.#settled = undefined;
    await this.#command({ name: 'act', action: toWire(action) });
  }

  async evaluate(expression: string): Promise<EvaluateResult> {
    const json = await this.#command<string>({ name: 'evaluate', expression });
    return { value: json === undefined ? undefined : JSON.parse(json) };
  }

  async traverse(delta: -1 | 1): Promise<boolean> {
    return (await this.#command<boolean>({ name: 'traverse', delta })) === true;
  }

  async leave(): Promise<void> {
    if (!this.#awaitsLeave) return;
    this.#awaitsLeave = false;
    await this.#command({ name: 'leave' });
  }

  async close(): Promise<void> {
    this.#end();
    this.#endWaits();
    for (const { reject } of this.#pending.values()) reject(this.#closedError());
    this.#pending.clear();
  }

  crash(error: LpError): void {
    if (this.#isClosed) return;
    this.#crash = error;
    // The host hears first, so that it keeps the open requests for a restart.
    this.#host.emit({ type: 'crash', error });
    this.#end();
    for (const { reject } of this.#pending.values()) reject(error);
    this.#pending.clear();
  }

  #end(): void {
    this.#isClosed = true;
    this.#gateway.abortAll();
    this.#process.release(this.#page);
  }

  #endWaits(isOver: (state: number | undefined) => boolean = () => true): void {
    for (const [id, { isWait, state, resolve }] of this.#pending) {
      if (!isWait || !isOver(state)) continue;
      this.#pending.delete(id);
      resolve(undefined);
    }
  }

  /** A message that lp cannot act on ends this page, not its neighbours. */
  receive(message: FromPage, payload: Buffer | undefined): void {
    try {
      this.#receive(message, payload);
    } catch (error) {
      this.crash(toLpError(error));
    }
  }

  #receive(message: FromPage, payload: Buffer | undefined): void {
    const host = this.#host;
    switch (message.type) {
      case 'request':
        void this.#gateway.start(message, payload && new Uint8Array(payload));
        break;
      case 'abort':
        this.#gateway.abort(message.id);
        break;
      case 'socket':
        this.#gateway.sockets.order(message.id, message.order);
        break;
      case 'question':
        this.#send({ type: 'answer', value: this.#answer(message.question) });
        break;
      case 'cookie':
        host.writeCookie(this.#gateway.initiatorOf(message.from).url, String(message.text));
        break;
      case 'storage':
        host.writeStorage(this.#originOf(message.from), message.area, message.key, message.value);
        break;
      case 'navigate': {
        const { replace, popup, opener, download } = message;
        const request = navigationRequest(message.init, 'document', payload && new Uint8Array(payload));
        request.initiator = this.#gateway.initiatorOf(message.from);
        host.navigate({ request, replace, popup, opener, download });
        if (!popup && download === undefined) this.#endWaits();
        break;
      }
      case 'traverse':
        host.traverse(Math.trunc(message.delta) || 0);
        this.#endWaits();
        break;
      case 'download':
        host.download(String(message.name), new Uint8Array(payload ?? []));
        break;
      case 'event':
        if (PAGE_EVENTS.has(message.event.type)) host.emit(message.event);
        break;
      case 'url':
        this.url = this.#gateway.initiatorOf({ scope: 0, url: message.url }).url;
        break;
      case 'trace':
        host.trace(message.trace);
        break;
      case 'keep':
        host[message.what === 'windowName' ? 'windowName' : 'ownHistory'] = String(message.value);
        break;
      case 'awaitsLeave':
        this.#awaitsLeave = true;
        break;
      case 'reached':
        this.#state = Math.max(this.#state, STATES.indexOf(message.state));
        this.#endWaits((state) => state !== undefined && state <= this.#state);
        break;
      case 'snapshot':
        this.#snapshot = payload ?? this.#snapshot;
        this.#isStale = false;
        this.#hasStyles = message.hasStyles;
        // Animations and layout change styles and leave the tree as it is.
        if (this.#hasStyles && this.#snapshot && !Buffer.isBuffer(this.#snapshot)) this.#snapshot.styled = false;
        break;
      case 'stale':
        this.#isStale = true;
        this.#settled = undefined;
        break;
      case 'reply': {
        const pending = this.#pending.get(message.id);
        this.#pending.delete(message.id);
        if (message.failure) pending?.reject(errorOf(message.failure, this.url));
        else pending?.resolve(message.value);
        break;
      }
      case 'limit':
        if (LIMITS_OF_PAGE.has(message.limit)) this.crash(limitError(message.limit, host.limits, this.url));
    }
  }

  #originOf(claim: Claim): string {
    return new URL(this.#gateway.initiatorOf(claim).url).origin;
  }

  #answer(question: Question): Extract<ToPage, { type: 'answer' }>['value'] {
    const host = this.#host;
    if (question.about === 'cookies') return host.readCookies(this.#gateway.initiatorOf(question.from).url);
    if (question.about === 'storage') return host.readStorage(this.#originOf(question.from), question.area);
    host.emit({ type: 'dialog', dialog: question.dialog });
    return host.dialogAnswer();
  }
}
