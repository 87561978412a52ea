// `lp codegen`: a script from the log of a session, running or ended.

import { LpError, writeAtomic } from '@lp/core/base';
import { interruption } from '@lp/core/frontend';
import { isWrite } from '@lp/core/net';
import { gapsIn } from '@lp/pandascript/internal';
import { withDeadline } from '../../report/frame.js';
import { findSession, type SendOptions, sendIfRunning } from '../client.js';
import type { SessionFlags } from '../command.js';
import type { BrowserFlags, Result } from '../protocol.js';
import { fieldsWithData } from '../record/data.js';
import type { ActionEntry, NetworkEntry } from '../record/entries.js';
import { readLog } from '../store.js';
import { formatFor, nameOf, printPlan, variablesIn } from './print.js';
import { stepsFrom } from './steps.js';
import { describeWrites, validate } from './validate.js';

const VALIDATE_SECONDS = 300;

export interface CodegenFlags extends SessionFlags {
  out?: string;
  validate?: boolean;
  force?: boolean;
}

interface Recording {
  flags: BrowserFlags;
  /** The passwords that were typed, by the variable that stands for each. */
  variables: Record<string, string>;
}

export async function codegen({ out, ...given }: CodegenFlags, { onMessage, signal }: SendOptions): Promise<Result> {
  if (given.validate && !out)
    throw new LpError('usage', '--validate needs a file to run.', { hint: 'Add --out FILE.' });
  const format = out ? formatFor(out, given) : 'ts';
  const ref = findSession(given);
  const live = (await sendIfRunning(ref, 'recording', {}, { signal }))?.data as Recording | undefined;
  const { session, auth, viewport, mode, reason } = ref.state;
  const warn = (text: string) => onMessage?.('warning', text);
  const steps = stepsFrom(readLog<ActionEntry>(ref.folder, 'actions'), warn);
  if (steps.length === 0)
    throw new LpError('session', `The session "${session}" has no actions yet.`, {
      hint: 'Act with lp tool or lp exec first.',
    });
  if (!live) onMessage?.('note', `The session "${session}" has ended (${reason}), so this comes from its logs.`);

  const variables = variablesIn(steps);
  const code = printPlan(
    { name: out ? nameOf(out) : session, steps, variables, authProfile: auth, viewport },
    format,
    warn,
  );
  const data = { session, file: out, steps: steps.length, variables };
  if (variables.length > 0) onMessage?.('note', `Set these to run it: ${variables.join(', ')}`);
  if (auth && format !== 'ts')
    onMessage?.('note', `Run it with --auth ${auth}, as the session began with that profile.`);
  if (!out) return { text: code, data: { ...data, code } };
  await writeAtomic(out, code);
  const wrote = `Wrote ${steps.length} step${steps.length === 1 ? '' : 's'} to ${out}.`;
  if (!given.validate) return { text: wrote, data };
  const [gap] = gapsIn(code, out);
  if (gap) throw gap;

  const writes = readLog<NetworkEntry>(ref.folder, 'network')
    .filter(({ method, status }) => isWrite(method) && (status !== undefined || mode !== 'read-only'))
    .map(({ method, url }) => `${method} ${url}`);
  onMessage?.('note', `${wrote}\n${describeWrites(writes)}`);
  Object.assign(process.env, live?.variables);
  const flags = live?.flags ?? { auth, viewport, workdir: given.workdir, readOnly: mode === 'read-only' };
  const output = await validate({
    file: out,
    format,
    flags,
    signal: withDeadline(given.timeout ?? VALIDATE_SECONDS, interruption).signal,
  });
  const withData = fieldsWithData(output);
  const lost = new Set(
    steps.flatMap(({ found = [], args }) => (args.save ? [] : found)).filter((name) => !withData.includes(name)),
  );
  if (lost.size > 0)
    throw new LpError(
      'verification_failed',
      `${out} ran, but found nothing for ${[...lost].join(', ')}, where the session did.`,
      {
        hint: 'A step may be missing, or depend on state that a new browser lacks. Check the file.',
      },
    );
  return {
    text: `${out} passed, with this output:\n${JSON.stringify(output)}`,
    data: { ...data, validated: true, writes, output },
  };
}
