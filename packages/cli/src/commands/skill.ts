import { join } from 'node:path';
import { makeFolder, writeAtomic } from '@lp/core/base';
import type { Command } from 'commander';
import { addJsonFlag, report } from '../sessions/command.js';
import { SKILL } from '../sessions/skill.js';

/** Where coding agents look for a project's skills. */
const SKILL_FOLDERS = [join('.agents', 'skills'), join('.claude', 'skills')];

async function install(folder: string): Promise<string> {
  const path = join(folder, 'lp', 'SKILL.md');
  makeFolder(join(folder, 'lp'));
  await writeAtomic(path, SKILL);
  return path;
}

export function define(command: Command): void {
  addJsonFlag(command)
    .option('--install [folder]', `write it as lp/SKILL.md under this folder (default: ${SKILL_FOLDERS.join(' and ')})`)
    .action((flags: { install?: string | true; json?: boolean }) =>
      report(flags, async () => {
        if (!flags.install) return { text: SKILL, data: { skill: SKILL } };
        const files = await Promise.all((flags.install === true ? SKILL_FOLDERS : [flags.install]).map(install));
        return { text: files.map((file) => `Wrote ${file}`).join('\n'), data: { files } };
      }),
    );
}
