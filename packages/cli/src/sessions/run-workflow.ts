// `lp run` for a workflow: in this process, or in a named session.
import { resolve } from 'node:path';
import type { Secrets } from '@lp/core/base';
import { LpError, parseJsonFile, readTextFile } from '@lp/core/base';
import { createLogger } from '@lp/core/frontend';
import { send, sendIfRunning } from './client.js';
import { runningSession, startSession } from './start.js';
import type { ParamFlags, WorkflowFlags } from './workflow-flags.js';

/** A workflow in a session gets this long when no --timeout is given. */
export const SESSION_RUN_SECONDS = 3600;

export interface WorkflowTarget {
  file: string;
  flags: WorkflowFlags;
  signal?: AbortSignal;
  /** Gets what the workflow logs. */
  print(text: string): void;
  /** Fills the placeholders in `--params`. */
  secrets?: Secrets;
  /** Gets the run's page on a grid's dashboard. */
  onTestUrl?(url: string | undefined): void;
}

export interface WorkflowOutcome {
  output: unknown;
  paused?: true;
}

export async function readParams({ params, paramsFile }: ParamFlags): Promise<unknown> {
  if (paramsFile) return parseJsonFile((await readTextFile(paramsFile, { what: 'params file' })).text, paramsFile);
  try {
    return JSON.parse(params ?? '{}');
  } catch {
    // The parser's message quotes the text, which may hold a credential.
    throw new LpError('usage', '--params is not valid JSON.', {
      hint: `Give an object, such as --params '{"query":"owl"}'.`,
    });
  }
}

async function runInSession(
  name: string,
  { file, flags, signal, print, secrets }: WorkflowTarget,
  input: unknown,
): Promise<WorkflowOutcome> {
  const log = createLogger(flags);
  let session = await runningSession(name, flags.workdir);
  // A session that an earlier run left is replaced, and one that the user opened is used as it is.
  if (session?.state.workflow) session = void (await sendIfRunning(session, 'close', {}));
  else if (session && flags.readOnly && session.state.mode !== 'read-only')
    throw new LpError('usage', `The session "${name}" is open without --read-only.`, {
      hint: 'Close it, or use another name.',
    });
  session ??= await startSession(name, flags, resolve(file));
  const variables = secrets?.placeholders().map((name) => secrets.get(name)) ?? [];
  const hidden = variables.flatMap((variable) => (variable?.secret ? [variable.value] : []));
  const args = { file: resolve(file), input, hidden, tsconfig: flags.tsconfig, stayOpen: flags.stayOpenOnSuccess };
  const { data } = await send(session, 'run', args, {
    timeout: flags.timeout ?? SESSION_RUN_SECONDS,
    signal,
    onMessage(type, text) {
      if (type === 'output') print(text);
      else if (type === 'warning') log.warn(text);
      else process.stderr.write(`${text}\n`);
    },
  });
  return data.status === 'paused' ? { output: undefined, paused: true } : { output: data.output };
}

export async function runWorkflowTarget(target: WorkflowTarget): Promise<WorkflowOutcome> {
  const flags = { ...target.flags, cdpEndpoint: target.flags.cdpEndpoint ?? target.flags.cdp };
  if (flags.engine === 'static' || flags.engine === 'dom')
    throw new LpError('usage', `A workflow drives Playwright, so it cannot run on the ${flags.engine} engine.`, {
      hint: 'Leave out --engine, or write the steps as a .lp or .js script.',
    });
  const input = JSON.parse(JSON.stringify(await readParams(flags)), (_key, value) =>
    typeof value === 'string' ? (target.secrets?.expand(value, { keepUnknown: true }) ?? value) : value,
  );
  const session = flags.session ?? (flags.stayOpenOnSuccess ? 'default' : undefined);
  if (session !== undefined) return runInSession(session, { ...target, flags }, input);
  const { runAlone } = await import('./execute.js');
  return { output: await runAlone({ ...target, flags }, input) };
}
