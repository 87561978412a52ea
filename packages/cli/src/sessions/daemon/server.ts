// A session's daemon: it takes commands in turn, each within its deadline, and ends by itself when it is left alone.
import { randomUUID } from 'node:crypto';
import { createServer, type Socket } from 'node:net';
import { resolve } from 'node:path';
import { LpError, messageOf, within } from '@lp/core/base';
import { untilAborted } from '../abort.js';
import { librettoVariables } from '../execute.js';
import {
  type CommandName,
  onLine,
  type Reply,
  type Request,
  type Result,
  type SessionConfig,
  sendLine,
} from '../protocol.js';
import { clearScratch, readState, SESSION_VERSION, type SessionState } from '../store.js';
import type { Handler } from './call.js';
import { HANDLERS } from './handlers.js';
import { Session } from './session.js';
import { listenAlone, placeFor } from './socket.js';

const CHECK_EVERY_MS = 1000;
/** The command that started the daemon has this long to connect before idling counts. */
const FIRST_COMMAND_MS = 30_000;
const CLOSE_MS = 8000;
/** How long a command's answer waits for the logs of what it did. */
const LOGS_MS = 500;
const TEMPORARY_FOLDER_VARIABLES = ['TMPDIR', 'TMP', 'TEMP'];
/** These answer also while another command has its turn. */
const OUT_OF_TURN = new Set<CommandName>(['status', 'close']);

class Daemon {
  readonly session: Session;
  #turn: Promise<unknown> = Promise.resolve();
  #commands = 0;
  #usedAt = Date.now() + FIRST_COMMAND_MS;
  #ending = false;
  readonly #atExit: (() => void)[] = [];

  constructor(config: SessionConfig, state: SessionState) {
    this.session = new Session(config, state, (reason) => void this.#end(reason));
    setInterval(() => this.#checkIdle(), CHECK_EVERY_MS);
  }

  #checkIdle(): void {
    const { config, recorder, state } = this.session;
    const idleMs = Date.now() - Math.max(this.#usedAt, recorder.activeAt);
    if (readState(config.folder)?.token !== state.token) void this.#end(undefined);
    else if (this.#commands === 0 && idleMs > config.idleSeconds * 1000)
      void this.#end(`it was unused for ${config.idleSeconds} s`);
  }

  /** With no reason, the session's folder is gone and no command can reach it. */
  async #end(reason: string | undefined): Promise<void> {
    if (this.#ending) return;
    this.#ending = true;
    const { session } = this;
    try {
      await within(CLOSE_MS, session.close());
    } finally {
      try {
        clearScratch(session.state.scratch);
        if (reason) session.update({ status: 'exited', reason });
        await within(1000, Promise.all(this.#atExit.map((send) => send())));
      } finally {
        process.exit();
      }
    }
  }

  accept(socket: Socket): void {
    socket.on('error', () => {});
    onLine<Request>(socket, (request) => {
      if (request?.token !== this.session.state.token) socket.destroy();
      // The client learns from the state file why the session ended.
      else if (!this.#ending) void this.#answer(request, socket);
    });
  }

  async #answer(request: Request, socket: Socket): Promise<void> {
    const { session } = this;
    const { command, timeoutMs } = request;
    const controller = new AbortController();
    let started = false;
    const timer = setTimeout(() => {
      const problem = started ? `lp ${command} took more than its` : 'Another command held the session for the whole';
      controller.abort(new LpError('timeout', `${problem} ${timeoutMs / 1000} s.`, { hint: 'Raise --timeout.' }));
    }, timeoutMs);
    const hungUp = () =>
      controller.abort(new LpError('aborted', 'The command was interrupted.', { hint: 'Run it again.' }));
    socket.on('close', hungUp);
    const handler = HANDLERS[command] as Handler<CommandName>;
    const handle = () => untilAborted(handler(session, request.args, controller.signal), controller.signal);
    const takeTurn = () => {
      controller.signal.throwIfAborted();
      started = true;
      return this.#inTurn(request, socket, handle);
    };
    const work = OUT_OF_TURN.has(command) ? handle() : this.#turn.then(takeTurn);
    if (!OUT_OF_TURN.has(command)) this.#turn = work.catch(() => {});

    const reply = await untilAborted(work, controller.signal).then(
      // `recording` hands secrets to a replay, and prints nothing.
      (result): Reply => ({
        type: 'result',
        ...(command === 'recording' ? result : session.recorder.maskValue(result)),
      }),
      (thrown): Reply => ({ type: 'error', error: session.secrets.maskError(thrown).toJSON() }),
    );
    clearTimeout(timer);
    socket.off('close', hungUp);
    const send = () =>
      new Promise<void>((done) => {
        sendLine(socket, reply);
        socket.end(done);
      });
    // A command that ended the session returns only once the browser is gone.
    if (this.#ending) this.#atExit.push(send);
    else void send();
  }

  async #inTurn({ cwd, env }: Request, socket: Socket, handle: () => Promise<Result>): Promise<Result> {
    const { session } = this;
    const said = new Set<string>();
    this.#commands++;
    try {
      process.chdir(cwd);
      for (const [name, value] of Object.entries(env))
        if (!TEMPORARY_FOLDER_VARIABLES.includes(name)) process.env[name] = value;
      session.secrets.setEnv({ ...librettoVariables(), ...env });
      session.secrets.useAll();
      session.listen((type, text) => {
        // A page's warning comes both as an event and with the result of a tool.
        const masked = session.recorder.mask(text);
        if (type === 'output' || !said.has(masked)) sendLine(socket, { type, text: masked });
        if (type !== 'output') said.add(masked);
      });
      return await handle();
    } finally {
      if (session.isStarted && !this.#ending) await within(CLOSE_MS, session.watched());
      await Promise.all([session.recorder.flush(), session.logs.flushed(LOGS_MS)]);
      session.listen(undefined);
      this.#usedAt = Date.now();
      this.#commands--;
    }
  }
}

/** Resolves once commands can reach it. The first one starts the browser. */
export async function startDaemon(config: SessionConfig): Promise<SessionState> {
  const { name, folder, flags, workflow } = config;
  // Each command moves this process to its own folder.
  for (const key of ['workdir', 'cookieJar'] as const)
    if (flags[key] || key === 'workdir') flags[key] = resolve(flags[key] ?? '.');
  const place = placeFor(folder);
  const server = createServer();
  await listenAlone(server, place.socket, name);
  // Chromium's profile goes where the next command can remove it, should this process be killed.
  for (const variable of TEMPORARY_FOLDER_VARIABLES) process.env[variable] = place.scratch;
  const daemon = new Daemon(config, {
    version: SESSION_VERSION,
    session: name,
    status: 'active',
    pid: process.pid,
    ...place,
    token: randomUUID(),
    startedAt: new Date().toISOString(),
    mode: flags.readOnly ? 'read-only' : 'write-access',
    headed: Boolean(flags.headed),
    workflow,
  });
  const { session } = daemon;
  session.update({});
  server.on('connection', (socket) => daemon.accept(socket));
  // What a listener from an earlier `lp exec` logs is shown by the next command.
  void session.surround(() => new Promise(() => {}));
  // Code that the user left running must not take the session with it.
  for (const event of ['uncaughtException', 'unhandledRejection'])
    process.on(event, (error) => session.say('warning', `Code in the session threw: ${messageOf(error)}`));
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP'])
    process.on(signal, () => session.end(`it was stopped by ${signal}`));
  return session.state;
}
