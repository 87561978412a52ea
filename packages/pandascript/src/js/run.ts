import { createRequire } from 'node:module';
import { MessageChannel, Worker } from 'node:worker_threads';
import { type ErrorCode, LpError, messageOf, toLpError } from '@lp/core/base';
import type { ToolContext } from '@lp/core/tools';
import { explained } from '../run/explain.js';
import type { Run } from '../run/run.js';
import { errorAt, syntaxErrorOf } from './check.js';
import { ScriptPages } from './pages.js';
import type { Answer, Message, Request, Start } from './protocol.js';

const HEAP_MB = 1024;

/** Lightpanda's names for these errors, which scripts may look for in a message. */
const ERROR_NAMES: Partial<Record<ErrorCode, string>> = {
  not_found: 'NodeNotFound',
  wait_failed: 'Timeout',
  usage: 'InvalidParams',
  bad_selector: 'InvalidParams',
  bad_schema: 'InvalidParams',
};

function messageFor(tool: string, { code, message }: LpError): string {
  if (code === 'no_page') return message;
  if (tool === 'goto') return `navigation ${code.endsWith('timeout') ? 'timed out' : 'failed'}: ${message}`;
  const name = tool === 'waitForSelector' && code === 'wait_failed' ? 'NodeNotFound' : ERROR_NAMES[code];
  return `${tool} failed: ${name ? `${name}: ` : ''}${message}`;
}

function report({ text, value }: Message & { type: 'return' }, run: Run): void {
  if (text === undefined) return;
  run.output(text);
  run.storeResult(value);
}

/** Runs a JavaScript script on a thread of its own, which blocks on each call while this one drives the browser. */
export async function runJs(source: string, file: string, context: ToolContext, run: Run): Promise<void> {
  const syntaxError = syntaxErrorOf(source, file);
  if (syntaxError) throw syntaxError;
  run.signal.throwIfAborted();

  const ended = new AbortController();
  const signal = AbortSignal.any([run.signal, ended.signal]);
  const pages = new ScriptPages(context, run, signal);
  const failures = new Map<number, { error: LpError; request: Request }>();
  const { port1: answers, port2 } = new MessageChannel();
  const wake = new Int32Array(new SharedArrayBuffer(4));
  const thread = new Worker(createRequire(import.meta.url).resolve('#dist/thread.js'), {
    workerData: { source, file, answers: port2, wake } satisfies Start,
    transferList: [port2],
    env: {},
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: HEAP_MB },
  });
  run.currentEngine = () => pages.latest?.engine;

  async function serve(request: Request): Promise<void> {
    const { id, tool, blocking } = request;
    const answer: Answer = await pages.call(request).then(
      (value) => ({ id, value }),
      (thrown) => {
        const error = toLpError(thrown);
        failures.set(id, { error, request });
        return { id, error: { message: messageFor(tool, error), code: error.code, hint: error.hint } };
      },
    );
    if (!blocking) return thread.postMessage(answer);
    answers.postMessage(answer);
    Atomics.store(wake, 0, 1);
    Atomics.notify(wake, 0);
  }

  async function uncaught({ id, message, line }: Message & { type: 'throw' }): Promise<LpError> {
    const failure = id === undefined ? undefined : failures.get(id);
    const hint = /is not defined$/.test(message)
      ? 'A script has only Page, console and the built-ins of JavaScript. Reach the DOM with page.evaluate.'
      : 'The script threw this, and nothing caught it.';
    const reason = failure
      ? await explained(failure.error, failure.request, pages.latest, context.secrets)
      : new LpError('script_failed', message, { hint });
    return errorAt(reason, source, file, line);
  }

  try {
    await new Promise<void>((resolve, reject) => {
      let isOver = false;
      signal.addEventListener('abort', () => reject(signal.reason));
      thread.on('message', (message: Message) => {
        if (isOver) return;
        if (message.type === 'call') return void serve(message);
        if (message.type === 'console')
          return message.stream === 'out' ? run.output(message.text) : run.note(message.text);
        isOver = true;
        if (message.type === 'return') resolve(report(message, run));
        else uncaught(message).then(reject, reject);
      });
      thread.on('error', (cause: NodeJS.ErrnoException) => {
        const message =
          cause.code === 'ERR_WORKER_OUT_OF_MEMORY' ? `It used more than ${HEAP_MB} MB.` : messageOf(cause);
        reject(
          new LpError('script_failed', `${file} was stopped. ${message}`, {
            hint: 'Look for a loop that never ends.',
            cause,
          }),
        );
      });
      thread.on('exit', () => {
        if (!isOver)
          reject(
            new LpError('script_failed', `${file} awaits a promise that can never settle.`, {
              hint: 'Only goto is asynchronous.',
            }),
          );
      });
    });
  } finally {
    ended.abort();
    answers.close();
    await thread.terminate();
    await pages.release();
  }
}
