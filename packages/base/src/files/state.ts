import { accessSync, constants, existsSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, parse, resolve } from 'node:path';
import { writeError } from './atomic.js';
import { makeFolder } from './folder.js';

function userFolder(): string {
  if (process.platform === 'win32') return join(process.env.LOCALAPPDATA ?? homedir(), 'lp');
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support', 'lp');
  return join(process.env.XDG_STATE_HOME ?? join(homedir(), '.local', 'state'), 'lp');
}

/** Where lp keeps state: `.lp` in the working folder, or a folder of the user's when that cannot be written to. */
export function stateRoot(workdir: string = process.cwd()): string {
  const folder = resolve(workdir);
  const local = join(folder, '.lp');
  // Desktop MCP hosts start their servers in the root folder.
  if (folder === parse(folder).root) return userFolder();
  try {
    accessSync(existsSync(local) ? local : folder, constants.W_OK);
    return local;
  } catch {
    return userFolder();
  }
}

/** Creates a folder under the state root, private to its owner and ignored by git, and returns its path. */
export function stateDir(workdir: string | undefined, ...parts: string[]): string {
  const root = stateRoot(workdir);
  const folder = join(root, ...parts);
  try {
    makeFolder(folder, 0o700);
    if (!existsSync(join(root, '.gitignore'))) writeFileSync(join(root, '.gitignore'), '*\n');
  } catch (cause) {
    throw writeError(folder, cause);
  }
  return folder;
}
