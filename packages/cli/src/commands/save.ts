import { list } from '@lp/core/frontend';
import type { Command } from 'commander';
import { addSessionFlags, forward, type SessionFlags } from '../sessions/command.js';

export function define(command: Command): void {
  command
    .argument('<profile>', 'the name that --auth takes later')
    .option('--sites <list>', 'keep only these sites and their subdomains (default: all)', list);
  addSessionFlags(command).action((profile: string, flags: SessionFlags & { sites?: string[] }) =>
    forward(flags, 'save', { profile, sites: flags.sites }),
  );
}
