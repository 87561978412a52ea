import { LpError } from '@lp/core/base';
import { addCommonFlags, seconds } from '@lp/core/frontend';
import type { Command } from 'commander';
import { BROWSER_PROVIDERS } from '../grids/names.js';
import { send, sendIfRunning } from './client.js';
import { addJsonFlag, report, type SessionFlags } from './command.js';
import type { BrowserFlags } from './protocol.js';
import { DEFAULT_IDLE_SECONDS, runningSession, startSession } from './start.js';
import { DEFAULT_SESSION } from './store.js';

export interface OpenFlags extends Omit<BrowserFlags, 'provider'>, SessionFlags {
  provider?: string;
  authProfile?: string;
  idleTimeout?: number;
}

/** The flags that say nothing about the session's browser. */
const PASSING_FLAGS = ['session', 'json', 'timeout', 'workdir'];

export const addOpenFlags = (command: Command): Command =>
  addCommonFlags(
    addJsonFlag(command)
      .option('-s, --session <name>', `the session's name (default: "${DEFAULT_SESSION}")`)
      .option(
        '--idle-timeout <seconds>',
        `end after this long unused (default ${DEFAULT_IDLE_SECONDS})`,
        seconds('--idle-timeout'),
      )
      .addOption(command.createOption('-p, --provider <name>', 'where the browser runs').choices(BROWSER_PROVIDERS))
      .addOption(command.createOption('--auth-profile <name>').hideHelp())
      .addOption(command.createOption('--write-access').conflicts('readOnly').hideHelp()),
    { timeout: 'opening the first page (default 60)' },
  );

/** Starts a session on `url`, or sends a running one there. */
export const openSession = (url: string | undefined, flags: OpenFlags): Promise<void> =>
  report(flags, async (options) => {
    const name = flags.session ?? DEFAULT_SESSION;
    const running = await runningSession(name, flags.workdir);
    if (running) {
      const { headed } = running.state;
      const asItIs = [...PASSING_FLAGS, headed ? 'headed' : 'headless'];
      if (Object.keys(flags).every((flag) => asItIs.includes(flag))) return send(running, 'open', { url }, options);
      throw new LpError('session', `The session "${name}" is already open, and its browser cannot take new flags.`, {
        hint: `End it with "lp close --session ${name}", or choose another name with --session.`,
      });
    }
    const provider = flags.provider ? [flags.provider] : undefined;
    const started = await startSession(name, { ...flags, provider, auth: flags.auth ?? flags.authProfile });
    try {
      return await send(started, 'open', { url }, options);
    } catch (error) {
      await sendIfRunning(started, 'close', { reason: 'its first page did not open' });
      throw error;
    }
  });
