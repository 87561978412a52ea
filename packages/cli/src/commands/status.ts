import type { LpError } from '@lp/core/base';
import type { Command } from 'commander';
import { findSession, type SessionRef, sendIfRunning } from '../sessions/client.js';
import { addSessionFlags, report, type SessionFlags } from '../sessions/command.js';
import { listSessions } from '../sessions/store.js';

async function describe(ref: SessionRef, timeout: number) {
  const live = await sendIfRunning(ref, 'status', {}, { timeout, spare: true }).catch((error: LpError) => {
    if (error.code !== 'busy') throw error;
    return { data: { status: 'unresponsive' } };
  });
  const { session, pid, startedAt, mode, headed, reason } = ref.state;
  const { url, engine, status = ref.state.status } = (live?.data ?? {}) as Record<string, string | undefined>;
  return { session, status, pid: live && pid, startedAt, mode, headed, engine, url, reason, folder: ref.folder };
}

export function define(command: Command): void {
  command.option('--all', 'also list the sessions that have ended');
  addSessionFlags(command, 'time that a session has to answer (default 5)').action(
    (flags: SessionFlags & { all?: boolean }) =>
      report(flags, async () => {
        // A session that died unnoticed is listed this once.
        const all = flags.session ? [findSession(flags)] : listSessions(flags.workdir);
        const listed = all.filter(({ state }) => flags.all || flags.session || state.status !== 'exited');
        const sessions = await Promise.all(listed.map((ref) => describe(ref, flags.timeout ?? 5)));
        const width = Math.max(...sessions.map(({ session }) => session.length));
        const lines = sessions.map(({ session, status, reason, engine, url, mode }) =>
          [session.padEnd(width), status.padEnd(9), reason, engine, url, mode === 'read-only' && mode]
            .filter(Boolean)
            .join('  '),
        );
        return { text: lines.join('\n') || 'No session is open in this folder.', data: { sessions } };
      }),
  );
}
